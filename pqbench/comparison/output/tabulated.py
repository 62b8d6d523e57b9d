"""The table of a comparison, which every form but JSON and CSV shows."""

from typing import Any

from pqbench.comparison.outcome import Comparison, Group
from pqbench.comparison.output.wording import name, prose
from pqbench.comparison.readers.units import NANOSECONDS
from pqbench.report.table import Cell, Column, Row, Section, Table
from pqbench.report.text import interval, significant, times

UNNAMED = "values"
_COLUMNS = (
    Column("operation", left=True),
    *map(Column, ("baseline", "candidate", "speedup", "95% interval", "processes")),
    Column("verdict", left=True),
)


def comparison_table(comparison: Comparison) -> Table:
    groups, shared = comparison.groups, set(comparison.warnings)
    rows: list[Row] = []
    for group in groups:
        if title := group_title(group, comparison):
            rows.append(Section(title))
        rows += [_row(row, shared) for row in group.rows.to_dict("records")]
        if len(groups) > 1 and len(group.rows) > 1:
            rows.append(_mean("geometric mean", group.geomean))
    if groups:
        rows.append(_mean("geometric mean" + " of all" * (len(groups) > 1), comparison.geomean))
    caption = (
        f"{name(comparison.candidate)} against the baseline {name(comparison.baseline)}. "
        "A time is the geometric mean of the processes' centres, and a speedup above 1 means "
        "that the candidate is faster."
    )
    return Table(caption, _COLUMNS, rows, comparison.comparisons)


def group_title(group: Group, comparison: Comparison) -> str:
    """What the caption does not say already."""
    variants = ""
    if (group.baseline, group.candidate) != (comparison.baseline, comparison.candidate):
        variants = " against ".join(map(name, dict.fromkeys([group.candidate, group.baseline])))
    return ", ".join(filter(None, [prose(group.scheme), variants]))


def _row(row: dict[Any, Any], shared: set[str]) -> Row:
    counts = (row.get(f"{side}_processes", row["processes"]) for side in ("baseline", "candidate"))
    return [
        name(row["operation"]) if row["operation"] else UNNAMED,
        *_amounts(row["baseline_centre"], row["candidate_centre"], row["unit"]),
        times(row["speedup"]),
        interval(row["low"], row["high"]),
        " and ".join(f"{count:,}" for count in dict.fromkeys(counts)),
        Cell(row["verdict"], tuple(prose(note) for note in row["warnings"] if note not in shared)),
    ]


def _amounts(baseline: float, candidate: float, unit: str) -> list[str]:
    """Times go in the largest unit that keeps both above 1."""
    scale = 1.0
    if unit in NANOSECONDS and (least := min(baseline, candidate) * NANOSECONDS[unit]):
        shown = next((each for each, size in NANOSECONDS.items() if least >= size), "ps")
        scale, unit = NANOSECONDS[unit] / NANOSECONDS[shown], shown
    symbol = "µs" if unit == "us" else unit
    return [f"{significant(value * scale)} {symbol}".rstrip() for value in (baseline, candidate)]


def _mean(label: str, geomean: float) -> Row:
    return [label, "", "", times(geomean), "", "", ""]
