"""What a comparison says beside its table, as marked-up text."""

from collections import defaultdict
from collections.abc import Sequence

from pqbench.comparison.gate import Gate
from pqbench.comparison.outcome import Comparison
from pqbench.report.text import code, literal

_MOST_LISTED = 40


def printable(text: str) -> str:
    """A name from a file must not break a line, or steer a terminal."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def name(text: str) -> str:
    return code(printable(text))


def prose(text: str) -> str:
    return literal(printable(text))


def remarks(comparison: Comparison) -> list[str]:
    """What was not compared, and the warnings that hold for every row."""
    by_reason = defaultdict(list)
    for skip in comparison.skipped:
        by_reason[skip.side, skip.reason.rstrip(".")].append(skip.name)
    lines = []
    for (side, reason), names in by_reason.items():
        if reason == f"is only in the {side}":
            lines.append(f"Only in the {side}: {_listed(names)}.")
        else:
            whose = f"In the {side}, " if side else ""
            lines += [f"{whose}{name(each)} {prose(reason)}." for each in names]
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED:] = [f"The JSON lists {len(lines) - _MOST_LISTED:,} more."]
    return [*lines, *map(prose, comparison.warnings)]


def gate_sentence(gate: Gate) -> str:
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
        parts.append(f"Failed or refused: {_listed(gate.failures)}.")
    if gate.undecided:
        parts.append(f"For {gate.undecided:,}, the interval does not rule out {limit}.")
    if gate.untestable and gate.tested:
        parts.append(f"Another {gate.untestable:,} could not be tested.")
    if gate.missing:
        parts.append(f"The candidate lacks {gate.missing:,} that the baseline has.")
    return " ".join(parts)


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" * (len(names) > _MOST_LISTED)
    return ", ".join(map(name, names[:_MOST_LISTED])) + more
