"""Commands that give a verdict on times."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pqbench.cli.commands.options import AsJson, Operations, Schemes

app = typer.Typer()

FailIfSlower = Annotated[
    float | None,
    typer.Option(
        metavar="PERCENT",
        help="Exit with 1 if the data show something slower by more, or nothing can be tested.",
    ),
]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Also write a .md, .html, .tex, .csv, .json or .txt file. Repeatable.",
    ),
]


def _word(metavar: str, help_: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_, show_default=False)


@app.command()
def measure(
    variants: Annotated[
        list[str],
        typer.Argument(
            metavar="VARIANT VARIANT...",
            help="Ours, peers or manifests' paths, also as o3@clang-19 or o3+-Os. "
            "The first is the baseline.",
        ),
    ],
    schemes: Schemes = None,
    operations: Operations = None,
    processes: Annotated[
        int, typer.Option(min=1, help="Fresh processes. More give narrower intervals.")
    ] = 20,
    cold: Annotated[
        bool, typer.Option("--cold", help="Flush code and data from the caches before each call.")
    ] = False,
    fixed_inputs: Annotated[
        bool, typer.Option("--fixed-inputs", help="Repeat one input. By default, inputs rotate.")
    ] = False,
    as_json: AsJson = False,
    revisions: Annotated[
        tuple[str, str] | None,
        typer.Option(
            metavar="OLD NEW",
            help="Race one manifest at two git revisions. A dot is the work tree as it stands.",
        ),
    ] = None,
    same_manifest: Annotated[
        bool, typer.Option("--same-manifest", help="Build both with the work tree's manifest.")
    ] = False,
    fail_if_slower: FailIfSlower = None,
    outputs: Outputs = None,
) -> None:
    """Time variants against the first, and store nothing. By default on ML-KEM-768."""
    from pqbench.cli.measure import make_plan, measure, plan_revisions
    from pqbench.timing.job import Condition

    if same_manifest and not revisions:
        raise typer.BadParameter("--same-manifest needs --revisions OLD NEW.")
    what = (variants, schemes or [], operations or [], processes)
    race = plan_revisions(*what, revisions, same_manifest) if revisions else make_plan(*what)
    condition = Condition("cold" if cold else "warm", fixed_inputs)
    raise typer.Exit(measure(race, as_json, condition, fail_if_slower, outputs or []))


@app.command()
def compare(
    baseline: Annotated[
        str,
        typer.Argument(
            metavar="BASELINE",
            help="A stored run; a CSV, TSV or list of numbers; a file of Google Benchmark, "
            "hyperfine, criterion, pyperf, SUPERCOP, pq-crystals or liboqs; or a folder of "
            "repeated runs.",
        ),
    ],
    candidate: Annotated[str, typer.Argument(metavar="CANDIDATE", help="Likewise.")],
    fail_if_slower: FailIfSlower = None,
    as_json: AsJson = False,
    form: Annotated[
        str, _word("FORM", "Print a table, json, csv, markdown, latex or html.", "--format")
    ] = "",
    outputs: Outputs = None,
    baseline_variant: Annotated[
        str, _word("NAME", "Take one variant; or one benchmark, by its name or number.")
    ] = "",
    candidate_variant: Annotated[str, _word("NAME", "Likewise.")] = "",
    schemes: Schemes = None,
    operations: Operations = None,
    centre: Annotated[str, _word("middle|mean", "What sums up a process.")] = "",
    value_column: Annotated[str, _word("NAME", "The column of times.")] = "",
    operation_column: Annotated[str, _word("NAME", "The column that names what was timed.")] = "",
    process_column: Annotated[str, _word("NAME", "The column that tells processes apart.")] = "",
    unit: Annotated[str, _word("UNIT", "Of a table that names none, such as ns.", "--unit")] = "",
    decimal: Annotated[str, _word("point|comma", "The decimal mark of the tables.")] = "",
) -> None:
    """Compare saved timings: stored runs, tables, and other tools' files."""
    from pqbench.cli.compare import compare

    if as_json and form.lower() not in ("", "json"):
        raise typer.BadParameter("give either --json or --format. --output writes more forms.")
    status = compare(
        baseline,
        candidate,
        "json" if as_json else form or "table",
        outputs or [],
        fail_if_slower=fail_if_slower,
        baseline_variant=baseline_variant,
        candidate_variant=candidate_variant,
        schemes=schemes or [],
        operations=operations or [],
        centre=centre or None,
        value_column=value_column,
        operation_column=operation_column,
        process_column=process_column,
        unit=unit,
        decimal=decimal,
    )
    raise typer.Exit(status)
