"""Writes docs/commands.md from the commands' own help."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from pqbench.cli.main import app
from pqbench.files import write_atomically

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
_HEAD = """# Commands

<!-- scripts/update_commands.py writes this page. -->

{status}
Progress goes to standard error. `pqbench --version` prints the version."""


def reference() -> str:
    """The text of the page."""
    root: Any = typer.main.get_command(app)
    return "\n\n".join([_HEAD.format(status=root.epilog), *_sections(root, "pqbench")]) + "\n"


def _sections(group: Any, prefix: str) -> Iterator[str]:
    for name, command in group.commands.items():
        words = f"{prefix} {name}"
        if hasattr(command, "commands"):
            yield from _sections(command, words)
            continue
        yield f"## {words}\n\n{command.help}\n\n    {command.epilog.splitlines()[-1].strip()}"
        if rows := [_row(parameter) for parameter in command.params]:
            yield "\n".join(["| Argument | Meaning |", "|---|---|", *rows])


def _row(parameter: Any) -> str:
    names = [", ".join(parameter.opts)] if parameter.param_type_name == "option" else []
    usage = " ".join(filter(None, [*names, parameter.metavar])).replace("|", r"\|")
    return f"| `{usage}` | {parameter.help} |"


if __name__ == "__main__":
    write_atomically(PAGE, reference())
