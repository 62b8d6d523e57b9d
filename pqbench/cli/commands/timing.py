"""`pqbench measure`, `compare`, `history` and `tls`: their arguments and their output."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer

import pqbench
from pqbench.cli.commands import AsJson, Operations, Revisions, Schemes, example
from pqbench.terminal import say

if TYPE_CHECKING:
    from pqbench.comparison.report import Report
    from pqbench.records.provenance import Build
    from pqbench.stats.centres import Centre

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


def _option(metavar: str, help_: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_, show_default=False)


@app.command(**example("measure o3 avx2 --op encaps --precision 0.5"))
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
        int | None,
        typer.Option(metavar="N", min=1, help="Exactly so many processes. By default, 10 to 20."),
    ] = None,
    precision: Annotated[
        str | None,
        _option("PERCENT", "Go on until no 95% interval is wider than this, either way."),
    ] = None,
    max_time: Annotated[
        str | None, _option("SECONDS", "Stop sampling after this long; with --precision, 300.")
    ] = None,
    message_size: Annotated[
        int | None,
        typer.Option(
            metavar="BYTES",
            min=0,
            max=1 << 20,
            help="Of each message to sign or verify. By default, 32.",
        ),
    ] = None,
    cold: Annotated[
        bool, typer.Option("--cold", help="Flush code and data from the caches before each call.")
    ] = False,
    fixed_inputs: Annotated[
        bool, typer.Option("--fixed-inputs", help="Repeat one input. By default, inputs rotate.")
    ] = False,
    as_json: AsJson = False,
    revisions: Revisions = None,
    same_manifest: Annotated[
        bool, typer.Option("--same-manifest", help="Build both with the work tree's manifest.")
    ] = False,
    fail_if_slower: FailIfSlower = None,
    outputs: Outputs = None,
    save: Annotated[
        Path | None, _option("DIR", "Store the samples as a run, in a new folder.")
    ] = None,
) -> None:
    """Time variants against the first, by default on ML-KEM-768."""
    from pqbench.comparison.gate import require_percent
    from pqbench.comparison.measured import compare_measured
    from pqbench.comparison.report import check_outputs
    from pqbench.config import Config
    from pqbench.timing.conditions import Condition
    from pqbench.workflow import comparison
    from pqbench.yaml_file import validate

    if same_manifest and not revisions:
        raise typer.BadParameter("--same-manifest needs --revisions OLD NEW.")
    schemes, operations, outputs = schemes or [], operations or [], outputs or []
    given = {"processes": processes, "precision": precision, "max_time": max_time}
    limits = validate(Config, given, "option")
    if revisions:
        planned = comparison.plan_revisions(
            variants, schemes, operations, limits, revisions, same_manifest
        )
    else:
        planned = comparison.plan_variants(variants, schemes, operations, limits)
    if message_size is not None:
        planned = planned.with_message_size(message_size)
    require_percent(fail_if_slower)
    check_outputs(outputs, [each.path for each in planned.implementations if each.path])

    condition = Condition("cold" if cold else "warm", fixed_inputs)
    run = comparison.run_comparison(planned, condition, save)
    warnings = [*planned.warnings, *comparison.describe_condition(condition)]
    report = compare_measured(run, warnings, fail_if_slower, instruction_sets=as_json)
    if not as_json and any(build.origin != "own" or build.rebuilt for build in run.setup.builds):
        _print_builds(run.setup.builds)
    status = _show(report, "json" if as_json else "table", outputs, brief=as_json)
    if report.gate and report.gate.regressions:
        from pqbench.cli.count import explain_regressions

        explain_regressions(planned.implementations, report.comparisons.to_dict("records"))
    raise typer.Exit(1 if any(skip.failed for skip in run.skipped) else status)


@app.command(**example("compare old/ new/ --fail-if-slower 5"))
def compare(
    baseline: Annotated[
        str,
        typer.Argument(
            metavar="BASELINE",
            help="A stored run, a table, a benchmarking tool's output, or a folder of such files.",
        ),
    ],
    candidate: Annotated[str, typer.Argument(metavar="CANDIDATE", help="Likewise.")],
    fail_if_slower: FailIfSlower = None,
    as_json: AsJson = False,
    form: Annotated[
        str, _option("FORM", "Print a table, json, csv, markdown, latex or html.", "--format")
    ] = "",
    outputs: Outputs = None,
    baseline_variant: Annotated[
        str, _option("NAME", "Take one variant; or one benchmark, by its name or number.")
    ] = "",
    candidate_variant: Annotated[str, _option("NAME", "Likewise.")] = "",
    schemes: Schemes = None,
    operations: Operations = None,
    centre: Annotated[str, _option("middle|mean", "What sums up a process.")] = "",
    value_column: Annotated[str, _option("NAME", "The column of times.")] = "",
    operation_column: Annotated[str, _option("NAME", "The column that names what was timed.")] = "",
    process_column: Annotated[str, _option("NAME", "The column that tells processes apart.")] = "",
    unit: Annotated[str, _option("UNIT", "Of a table that names none, such as ns.", "--unit")] = "",
    decimal: Annotated[str, _option("point|comma", "The decimal mark of the tables.")] = "",
) -> None:
    """Compare saved timings, ours or other tools'."""
    from pqbench.comparison.report import check_outputs, require_form
    from pqbench.comparison.saved import as_path

    if as_json and form.lower() not in ("", "json"):
        raise typer.BadParameter("give either --json or --format. --output writes more forms.")
    form = "json" if as_json else require_form(form or "table")
    check_outputs(outputs or [], [as_path(baseline, "baseline"), as_path(candidate, "candidate")])
    report = pqbench.compare(
        baseline,
        candidate,
        fail_if_slower=fail_if_slower,
        baseline_variant=baseline_variant,
        candidate_variant=candidate_variant,
        schemes=schemes or [],
        operations=operations or [],
        centre=cast("Centre", centre) if centre else None,
        value_column=value_column,
        operation_column=operation_column,
        process_column=process_column,
        unit=unit,
        decimal=decimal,
    )
    raise typer.Exit(_show(report, form, outputs or []))


def _show(report: "Report", form: str, outputs: Sequence[Path], *, brief: bool = False) -> int:
    """Prints the report and saves it in `outputs`. Returns the exit status that its gate gives.

    `brief` prints the JSON of `measure`. What a form has no place for goes to standard error.
    """
    from pqbench.comparison.report import to_json
    from pqbench.comparison.wording import gate_sentence, notes
    from pqbench.report.text import to_plain

    try:
        sys.stdout.write(to_json(report, brief=True) if brief else report.render(form))
    finally:
        # Even if the reader of a pipe has left.
        for path in outputs:
            report.save(path)
    if brief or form == "csv":
        for note in notes(report):
            say(to_plain(note))
    if report.gate and form != "table":
        say(to_plain(gate_sentence(report.gate)))
    return int(report.gate is not None and not report.gate.passed)


def _print_builds(builds: Sequence["Build"]) -> None:
    from pqbench.cli.check import describe_builds

    for variant in dict.fromkeys(build.variant for build in builds):
        own = [build for build in builds if build.variant == variant]
        print(variant, *describe_builds(own, notes=False), sep="\n  ", end="\n\n")


@app.command(**example("history my-kem/ v1.0..HEAD --op decaps -o history.html"))
def history(
    manifest: Annotated[str, typer.Argument(metavar="MANIFEST", help="Or its folder, in git.")],
    commits: Annotated[str, typer.Argument(metavar="RANGE", help="Such as v1.0..HEAD.")],
    operations: Annotated[
        list[str] | None,
        _option("O", "Repeatable. By default, the whole calls.", "--op"),
    ] = None,
    as_json: AsJson = False,
    outputs: Annotated[
        list[Path] | None,
        _option("FILE", "Also write a .html, .csv, .json or .txt file.", "--output", "-o"),
    ] = None,
) -> None:
    """Find the commits that made the code faster or slower."""
    from pqbench.cli.history import history

    history(manifest, commits, operations or [], as_json, outputs or [])


@app.command(**example("tls --openssl /opt/openssl"))
def tls(
    openssl: Annotated[
        str | None,
        _option("PREFIX", "The folder with OpenSSL's include and lib. By default, the system's."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Time real TLS 1.3 handshakes with your OpenSSL."""
    from pqbench.cli.tls import tls

    tls(openssl, as_json=as_json)
