"""What the columns of a table hold, by their headings."""

import re
from dataclasses import dataclass

from pqbench.comparison.readers.counters import COUNTER_WORDS
from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.series import Summary
from pqbench.comparison.readers.units import (
    UNNAMED,
    is_rate,
    unit_in,
    unit_named,
    unit_of_inverse,
    words_of,
)

# A column named `run` or `round` may count calls within one process, so it is none of these.
_HEADINGS = {
    "operation": ("operation", "op", "benchmark", "function", "name"),
    "process": ("process", "process id", "pid"),
    "scheme": ("scheme", "algorithm", "algo", "alg"),
    "variant": ("variant", "implementation"),
    "unit": ("unit", "time unit"),
}
_TIME_WORDS = {"value", "time", "timing", "elapsed", "duration", "latency", "runtime"}
_FILLERS = {"cpu", "wall", "real", "clock", "tsc", "in", "per", "call", "op", "median", "mean"}
_SUMMARIES: dict[str, Summary] = {
    "median": "median",
    "mean": "mean",
    "avg": "mean",
    "average": "mean",
}
# Figures that are in a unit of time, and are not the time that an operation takes.
_OTHER_FIGURES = re.compile(
    r"min(imum)?|max(imum)?|st[dv]\w*|sd|sem|dev(iation)?|var(iance)?|err(or)?|ci\d*|iqr|mad|[pq]\d+"
    r"|low(er)?|high|upper|total|sum|start|end|stop|begin|(time)?stamp|epoch|timeout|limit"
)
_WORDS_OF_A_RATE = {"per", "op", "ops", "operations", "calls", "throughput", "rate"}


@dataclass(frozen=True)
class TimeColumn:
    """A column of times, or of rates."""

    index: int
    unit: str = UNNAMED
    # What its heading names, in a table with a column for each operation.
    operation: str = ""
    summary: Summary = ""
    # Its heading, if it holds rates.
    rate: str = ""


def time_columns(cells: list[str], hints: Hints) -> list[TimeColumn]:
    """The columns that may hold the times. Several are ambiguous, unless each has an operation."""
    if hints.value_column:
        return [_column(at, cells[at]) for at in _named(cells, hints.value_column)]
    plain = _named(cells, "value") or [at for at, cell in enumerate(cells) if _holds_times(cell)]
    if plain:
        return [_column(at, cells[at]) for at in plain]
    timed = [(at, cell) for at, cell in enumerate(cells) if unit_in(cell)]
    rates = [(at, cell) for at, cell in enumerate(cells) if is_rate(cell) and unit_of_inverse(cell)]
    return _of_each_operation(timed) or _of_each_operation(rates)


def _column(index: int, heading: str) -> TimeColumn:
    if is_rate(heading):
        return TimeColumn(index, unit_of_inverse(heading), rate=heading)
    return TimeColumn(index, unit_in(heading))


def _of_each_operation(headings: list[tuple[int, str]]) -> list[TimeColumn]:
    """Columns such as `KeyGen_ms` and `Sign [cycles] (mean)`: the first for each operation."""
    found: dict[str, TimeColumn] = {}
    for at, heading in headings:
        words, column = words_of(heading), _column(at, heading)
        if any(map(_OTHER_FIGURES.fullmatch, words)):
            continue
        summary: Summary = next((_SUMMARIES[word] for word in words if word in _SUMMARIES), "")
        operation = _operation_in(heading)
        found.setdefault(operation, TimeColumn(at, column.unit, operation, summary, column.rate))
    return list(found.values())


def _operation_in(heading: str) -> str:
    """The heading, less the words that say how the time is given."""
    kept = heading
    for word in words_of(heading):
        if unit_named(word) or word in {*_TIME_WORDS, *_SUMMARIES, *_WORDS_OF_A_RATE, "in"}:
            edge = r"(?<![^\W_])|(?<=[a-z])(?=[A-Z])"
            kept = re.sub(rf"(?:{edge})(?i:{re.escape(word)})(?![a-z])", " ", kept)
    return " ".join(re.sub(r"[\[(][\s/]*[\])]", " ", kept).split()).strip(" _-/.,:")


def may_tell_work_apart(heading: str) -> bool:
    """False for a column that counts repeats, or holds another measurement."""
    words = {word.removesuffix("s") for word in words_of(heading)} | set(words_of(heading))
    is_figure = unit_in(heading) or is_rate(heading) or any(map(_OTHER_FIGURES.fullmatch, words))
    return bool(words) and not is_figure and words.isdisjoint(COUNTER_WORDS | _TIME_WORDS)


def _named(cells: list[str], heading: str) -> list[int]:
    """The columns with this heading, exactly or else in any letter case and punctuation."""
    exact = [at for at, cell in enumerate(cells) if cell == heading]
    wanted = words_of(heading)
    return exact or [at for at, cell in enumerate(cells) if wanted and words_of(cell) == wanted]


def _holds_times(heading: str) -> bool:
    """Whether it heads times, as `cycles` and `Time (ms)` do, but not `stddev (ns)`."""
    words, unit = words_of(heading), unit_in(heading)
    others = {word.removesuffix("s") for word in words if not (unit and unit_named(word))}
    return bool(unit or others & _TIME_WORDS) and others <= _TIME_WORDS | _FILLERS


def other_columns(cells: list[str], hints: Hints) -> dict[str, list[int]]:
    """For each role of `_HEADINGS` that the table has, the columns that may play it."""
    named = {"operation": hints.operation_column, "process": hints.process_column}
    chosen = {role: _named(cells, heading) for role, heading in named.items() if heading}
    taken = {at for indices in chosen.values() for at in indices}
    words = [" ".join(words_of(cell)) for cell in cells]
    for role in _HEADINGS.keys() - chosen.keys():
        matches = (
            [at for at, cell in enumerate(words) if cell in (h, f"{h}s") and at not in taken]
            for h in _HEADINGS[role]
        )
        chosen[role] = next(filter(None, matches), [])
    return {role: chosen[role] for role in _HEADINGS if chosen[role]}
