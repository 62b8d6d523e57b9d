"""Commands that examine builds and the machine."""

from typing import Annotated

import typer

from pqbench.cli.commands.options import AsJson, Operations, Schemes

app = typer.Typer()
Emulate = Annotated[
    bool, typer.Option("--emulate", help="Build our variants for 64-bit Arm, and run them in qemu.")
]


@app.command()
def count(
    variants: Annotated[
        list[str], typer.Argument(metavar="VARIANT...", help="Ours, peers or manifests' paths.")
    ],
    schemes: Schemes = None,
    operations: Operations = None,
    as_json: AsJson = False,
    emulate: Emulate = False,
) -> None:
    """Count the instructions, branches and memory operands of a call. By default on ML-KEM-768."""
    from pqbench.cli.count import count_variants

    raise typer.Exit(count_variants(variants, schemes or [], operations or [], as_json, emulate))


@app.command()
def check(
    variants: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[VARIANT]...", help="Ours, peers or manifests' paths. By default, all of ours."
        ),
    ] = None,
    schemes: Schemes = None,
    constant_time: Annotated[
        bool,
        typer.Option(
            "--constant-time", help="Also look for branches, addresses and divisions on secrets."
        ),
    ] = False,
    loops: Annotated[
        bool, typer.Option("--loops", help="Also list the loops that were vectorised, and why not.")
    ] = False,
    emulate: Emulate = False,
) -> None:
    """Build variants and check their answers. By default on every scheme."""
    if emulate:
        from pqbench.cli.emulated_check import check_emulated

        raise typer.Exit(check_emulated(variants or [], schemes or [], constant_time or loops))
    from pqbench.cli.check import check

    raise typer.Exit(check(variants or [], schemes or [], constant_time, loops))


@app.command()
def doctor() -> None:
    """What this machine can measure, and how noisily."""
    from pqbench.cli.doctor import doctor

    raise typer.Exit(doctor())
