"""The arguments of the commands that examine builds and the machine, or bring in others' code."""

from pathlib import Path
from typing import Annotated

import typer

from pqbench.cli.commands import AsJson, Operations, Revisions, Schemes, example

app = typer.Typer()
Emulate = Annotated[
    bool, typer.Option("--emulate", help="Build our variants for 64-bit Arm, and run them in qemu.")
]


@app.command(**example("count my-kem/ --revisions main . --op decaps --by-function"))
def count(
    variants: Annotated[
        list[str], typer.Argument(metavar="VARIANT...", help="Ours, peers or manifests' paths.")
    ],
    schemes: Schemes = None,
    operations: Operations = None,
    as_json: AsJson = False,
    emulate: Emulate = False,
    by_function: Annotated[
        bool,
        typer.Option("--by-function", help="Each function's own instructions, or their changes."),
    ] = False,
    revisions: Revisions = None,
) -> None:
    """Count what a call executes, by default in ML-KEM-768."""
    from pqbench.cli.count import count_variants

    raise typer.Exit(
        count_variants(
            variants, schemes or [], operations or [], as_json, emulate, by_function, revisions
        )
    )


@app.command(**example("check avx2 --constant-time"))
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


@app.command(**example("doctor"))
def doctor() -> None:
    """What this machine can measure, and how noisily."""
    from pqbench.cli.doctor import doctor

    raise typer.Exit(doctor())


@app.command(**example("init kyber/avx2"))
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Holds an implementation.")],
) -> None:
    """Draft and check a manifest, DIR/pqbench.yaml."""
    from pqbench.cli.implementations import init

    raise typer.Exit(init(folder))


peers = typer.Typer(
    help="Public implementations to measure against.",
    no_args_is_help=True,
    rich_markup_mode=None,
    **example("peers install"),
)
app.add_typer(peers, name="peers")


@peers.command("install", **example("peers install aws-lc liboqs"))
def install_peers(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help="By default, all.")
    ] = None,
) -> None:
    """Fetch, build and check peers."""
    from pqbench.cli.implementations import install_peers

    raise typer.Exit(install_peers(names or []))


@peers.command("list", **example("peers list"))
def list_peers() -> None:
    """Every peer, and whether it is installed."""
    from pqbench.cli.implementations import list_peers

    list_peers()
