"""Commands that bring in others' code."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Holds an implementation.")],
) -> None:
    """Draft DIR/pqbench.yaml, a manifest, from the sources and symbols in DIR."""
    from pqbench.cli.init import init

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
    from pqbench.cli.peers import install_peers

    raise typer.Exit(install_peers(names or []))


@peers.command("list")
def list_peers() -> None:
    """Every peer, and whether it is installed."""
    from pqbench.cli.peers import list_peers

    list_peers()
