"""What a comparison shows a reader, as marked-up text: its table, its notes and its gate.

Every form but JSON and CSV is made from these, so that no two can disagree.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pqbench.comparison.gate import Gate
from pqbench.comparison.readers.units import NANOSECONDS
from pqbench.comparison.result import SIDES, Comparison, Group
from pqbench.report.table import Cell, Column, Row, Section, Table
from pqbench.report.text import code, interval, literal, significant, times

UNNAMED = "values"
_MOST_LISTED = 40
_COLUMNS = (
    Column("operation", left=True),
    Column("baseline"),
    Column("candidate"),
    Column("speedup"),
    Column("95% interval"),
    Column("processes"),
    Column("verdict", left=True),
)


def comparison_table(comparison: Comparison) -> Table:
    """The table of speedups, with a section for each group and a row's warnings as footnotes."""
    groups, shared = comparison.groups, set(comparison.warnings)
    clock_hz, columns = comparison.clock_hz, list(_COLUMNS)
    rows: list[Row] = []
    for group in groups:
        if title := group_title(group, comparison):
            rows.append(Section(title))
        rows += [_row(row, shared, clock_hz) for row in group.rows.to_dict("records")]
        if comparison.shows_means and len(groups) > 1 and len(group.rows) > 1:
            rows.append(_mean_row("geometric mean", group.geomean))
    if comparison.shows_means and groups:
        label = "geometric mean of all" if len(groups) > 1 else "geometric mean"
        rows.append(_mean_row(label, comparison.geomean))
    caption = (
        f"{_name(comparison.candidate)} against {_name(comparison.baseline)}, the baseline. "
        "A time is the geometric mean of the processes' centres, and a speedup above 1 means "
        "that the candidate is faster."
    )
    if clock_hz > 0 and groups:
        columns[3:3] = Column("both in µs"), Column("calls a second")
        is_counted = comparison.comparisons["cycles_source"].iloc[0] == "counter"
        source = "from the core's counter" if is_counted else "calibrated by a probe of the clock"
        caption += (
            f" Times are in cycles, {source}, and in µs at {significant(clock_hz / 1e9)} GHz."
        )
    return Table(caption, columns, rows, comparison.comparisons)


def group_title(group: Group, comparison: Comparison) -> str:
    """The group's scheme, and its variants unless the caption names them. It may be empty."""
    variants = ""
    if (group.baseline, group.candidate) != (comparison.baseline, comparison.candidate):
        variants = " against ".join(map(_name, dict.fromkeys([group.candidate, group.baseline])))
    return ", ".join(filter(None, [_prose(group.scheme), variants]))


def _row(row: dict[Any, Any], shared: set[str], clock_hz: float) -> Row:
    # Only saved sides can differ in their number of processes.
    counts = (row.get(f"{side}_processes", row["processes"]) for side in SIDES)
    warnings = tuple(_prose(warning) for warning in row["warnings"] if warning not in shared)
    amounts = _amounts(row["baseline_centre"], row["candidate_centre"], row["unit"])
    if clock_hz > 0:
        cycles = [row[f"{side}_cycles"] for side in SIDES]
        microseconds = " and ".join(significant(1e6 * each / clock_hz) for each in cycles)
        rates = " and ".join(significant(clock_hz / each) for each in cycles)
        amounts = [*map(significant, cycles), microseconds, rates]
    return [
        _name(row["operation"]) if row["operation"] else UNNAMED,
        *amounts,
        times(row["speedup"]),
        interval(row["low"], row["high"]),
        " and ".join(f"{count:,}" for count in dict.fromkeys(counts)),
        Cell(row["verdict"], warnings),
    ]


def _amounts(baseline: float, candidate: float, unit: str) -> list[str]:
    """Both with their unit. Times go in the largest one that keeps both above 1."""
    scale = 1.0
    if unit in NANOSECONDS and (least := min(baseline, candidate) * NANOSECONDS[unit]):
        shown = next((each for each, size in NANOSECONDS.items() if least >= size), "ps")
        scale, unit = NANOSECONDS[unit] / NANOSECONDS[shown], shown
    symbol = "µs" if unit == "us" else unit
    return [f"{significant(value * scale)} {symbol}".rstrip() for value in (baseline, candidate)]


def _mean_row(label: str, geomean: float) -> Row:
    return [label, "", "", times(geomean), "", "", ""]


def notes(comparison: Comparison) -> list[str]:
    """The sentences under the table: what was not compared, and the warnings for every row."""
    by_reason = defaultdict(list)
    for skip in comparison.skipped:
        by_reason[skip.side, skip.reason.rstrip(".")].append(skip.name)
    lines = []
    for (side, reason), names in by_reason.items():
        if not side:
            lines += [f"Skipped {_name(name)}: {_prose(reason)}." for name in names]
        elif reason == f"is only in the {side}":
            lines.append(f"Only in the {side}: {_listed(names)}.")
        else:
            lines += [f"In the {side}, {_name(name)} {_prose(reason)}." for name in names]
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED:] = [f"The JSON lists {len(lines) - _MOST_LISTED:,} more."]
    return [*lines, *map(_prose, comparison.warnings)]


def gate_sentence(gate: Gate) -> str:
    """Whether the gate passed, why, and what it could not judge."""
    limit, tested = f"{gate.percent:g}%", f"{gate.tested:,} tested"
    parts = [f"The gate {'passed' if gate.passed else 'failed'}."]
    if gate.regressions:
        parts.append(
            f"More than {limit} slower, in {len(gate.regressions):,} of {tested}: "
            f"{_listed(gate.regressions)}."
        )
    elif gate.tested:
        parts.append(f"Of {tested}, none is shown to be more than {limit} slower.")
    else:
        parts.append("Nothing could be tested.")
    if gate.failures:
        parts.append(f"Failed, refused or damaged: {_listed(gate.failures)}.")
    if gate.undecided:
        parts.append(f"For {gate.undecided:,}, the interval does not rule out {limit}.")
    if gate.untestable and gate.tested:
        parts.append(f"Another {gate.untestable:,} could not be tested.")
    if gate.missing:
        parts.append(f"The candidate lacks {gate.missing:,} that the baseline has.")
    return " ".join(parts)


def printable(text: str) -> str:
    """Escapes control characters: a name from a file must not break a line, or steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _name(text: str) -> str:
    return code(printable(text))


def _prose(text: str) -> str:
    return literal(printable(text.replace("\n", " ")))


def first_few(names: Sequence[str], most: int) -> str:
    """The first `most` names, and how many more there are."""
    listed, more = ", ".join(names[:most]), len(names) - most
    return f"{listed} and {more:,} more" if more > 0 else listed


def _listed(names: Sequence[str]) -> str:
    return first_few([_name(name) for name in names], _MOST_LISTED)
