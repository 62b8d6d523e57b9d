"""Arguments and help, and the options that several commands share.

Each command imports its work when it runs, so --help is quick.
"""

from typing import Annotated, Any

import typer

Schemes = Annotated[
    list[str] | None, typer.Option("--scheme", metavar="S", help="Such as ML-KEM-768. Repeatable.")
]
Operations = Annotated[
    list[str] | None,
    typer.Option("--op", metavar="O", help="Such as ntt. Repeatable. By default, all."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print strict JSON.")]
Revisions = Annotated[
    tuple[str, str] | None,
    typer.Option(
        metavar="OLD NEW",
        help="Compare one manifest at two git revisions. A dot is the work tree as it stands.",
    ),
]


def example(arguments: str) -> dict[str, Any]:
    """The settings of a command whose help ends in this example."""
    # The mark keeps the line from being folded.
    return {"epilog": f"\b\nExample:\n  pqbench {arguments}"}
