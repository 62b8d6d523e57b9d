"""Words each function's own instructions, and how they differ between two sides."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from pqbench.terminal_table import format_table

Row = Mapping[Any, Any]


def describe_functions(rows: Sequence[Row], most: int | None = None) -> Iterator[str]:
    """A table for each operation: of one variant's functions, or of two variants' differences."""
    for (scheme, operation), group in groupby(rows, lambda row: (row["scheme"], row["operation"])):
        first, *others = group
        for other in others:
            yield f"\n{operation} of {scheme}: {_differences(first, other, most)}"
        if not others:
            counts = sorted(first["functions"].items(), key=lambda item: -item[1])[:most]
            lines = [
                [name, _number(n), f"{n / first['instructions']:.1%}", ""] for name, n in counts
            ]
            table = format_table(["function", "instructions", "share", ""], lines, left=1)
            yield f"\n{operation} of {scheme} in {first['variant']}\n{table}"


def _differences(baseline: Row, candidate: Row, most: int | None) -> str:
    before, after = baseline["functions"], candidate["functions"]
    changes = {name: after.get(name, 0) - before.get(name, 0) for name in before | after}
    changed = sorted(filter(changes.__getitem__, changes), key=lambda name: -abs(changes[name]))
    if not changed:
        return (
            f"every function executes as many instructions in {candidate['variant']} as in "
            f"{baseline['variant']}. If the times differ, look at the instructions' latency, the "
            "caches and the layout."
        )
    lines = [
        [name, *(_number(s.get(name, 0)) for s in (before, after)), _number(changes[name], "+"), ""]
        for name in changed[:most]
    ]
    total = _number(candidate["instructions"] - baseline["instructions"], "+")
    table = format_table(["function", "before", "after", "change", ""], lines, left=1)
    return f"{total} instructions from {baseline['variant']} to {candidate['variant']}\n{table}"


def _number(mean: float, sign: str = "") -> str:
    return f"{mean:{sign},.1f}".removesuffix(".0")
