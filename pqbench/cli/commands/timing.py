"""Commands that give a verdict on times."""

from typing import Annotated

import typer

from pqbench.cli.commands.options import AsJson, Operations, Schemes

app = typer.Typer()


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
) -> None:
    """Time variants against the first, and store nothing. By default on ML-KEM-768."""
    from pqbench.cli.measure import measure
    from pqbench.measure.job import Condition

    how = (processes, as_json, Condition("cold" if cold else "warm", fixed_inputs))
    raise typer.Exit(measure(variants, schemes or [], operations or [], *how))
