"""The arguments of the commands that examine builds and the machine, or bring in others' code."""

from pathlib import Path
from typing import Annotated

import typer

from pqbench.cli.commands import AsJson, Operations, Schemes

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
    from pqbench.cli.check import check, check_emulated

    if emulate:
        raise typer.Exit(check_emulated(variants or [], schemes or [], constant_time or loops))
    raise typer.Exit(check(variants or [], schemes or [], constant_time, loops))


@app.command()
def doctor() -> None:
    """What this machine can measure, and how noisily."""
    from pqbench.cli.doctor import doctor

    raise typer.Exit(doctor())


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Holds an implementation.")],
) -> None:
    """Draft DIR/pqbench.yaml, a manifest, from the sources and symbols in DIR."""
    from pqbench.cli.implementations import init

    raise typer.Exit(init(folder))


peers = typer.Typer(
    help="Public implementations to measure against.", no_args_is_help=True, rich_markup_mode=None
)
app.add_typer(peers, name="peers")


@peers.command("install")
def install_peers(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="By default, all.")
    ] = None,
) -> None:
    """Fetch and build peers into the cache, and check their answers."""
    from pqbench.cli.implementations import install_peers

    raise typer.Exit(install_peers(names or []))


@peers.command("list")
def list_peers() -> None:
    """Every peer, and whether it is installed."""
    from pqbench.cli.implementations import list_peers

    list_peers()
