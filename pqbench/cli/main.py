"""The `pqbench` command."""

from importlib.metadata import version
from typing import Annotated

import typer

from pqbench.cli.commands import checking, studies, timing
from pqbench.terminal import clear_errors

app = typer.Typer(
    help="Where does SIMD help post-quantum cryptography, and by how much, on this machine?",
    epilog="Exit status: 0 done, 1 a check or gate failed, 2 bad input or a fault of the machine.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (studies, timing, checking):
    app.add_typer(commands.app)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"pqbench {version('pqbench')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


def main() -> None:
    with clear_errors():
        app(prog_name="pqbench")
