"""Arguments and help, and the options that several commands share.

Each command imports its work when it runs, so --help is quick.
"""

from typing import Annotated

import typer

Schemes = Annotated[
    list[str] | None, typer.Option("--scheme", metavar="S", help="Such as ML-KEM-768. Repeatable.")
]
Operations = Annotated[
    list[str] | None,
    typer.Option("--op", metavar="O", help="Such as ntt. Repeatable. By default, all."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print strict JSON.")]
