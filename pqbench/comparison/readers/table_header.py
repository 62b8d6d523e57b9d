"""Finding a table's header under its title, and what each column holds."""

import csv
import re
from dataclasses import dataclass

from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.series import NotTimings
from pqbench.comparison.readers.units import UNNAMED, unit_in, unit_named, words_of
from pqbench.errors import InputError

# Stands for the delimiter of a table of one column.
NO_DELIMITER = "\x1f"
_DELIMITERS = ("\t", ";", ",", "|", NO_DELIMITER, " ")
_MOST_LINES_ABOVE = 50
# Above bare numbers, with no header to show where they begin.
_LONGEST_TITLE = 5
# A column named `run` or `round` may count calls within one process, so it is none of these.
_HEADINGS = {
    "operation": ("operation", "op", "benchmark", "function", "name"),
    "process": ("process", "process id", "pid"),
    "scheme": ("scheme", "algorithm"),
    "variant": ("variant", "implementation"),
    "unit": ("unit", "time unit"),
}
_WITH_OPTION = ("value", "operation", "process")
_TIME_WORDS = {"value", "time", "timing", "elapsed", "duration", "latency", "runtime"}
_FILLERS = {"cpu", "wall", "real", "clock", "tsc", "in", "per", "call", "op", "median", "mean"}
_NUMBER_LIKE = re.compile(r"""["'\s]*(?:[-+−]?[.,]?\d|[-+]?(?:nan|inf|infinity|n/?a)\W*$)""", re.I)
_NUMBER = re.compile(r"""["'\s]*[-+−]?[.,]?\d[-+\d.,eE'’_"\s]*""")


@dataclass(frozen=True)
class Header:
    """Where a table's rows begin, what parts their cells, and which column holds what."""

    # How many lines come before the first row.
    lines: int
    delimiter: str
    cells: list[str]
    # The index of the column for `value`, and for each key of _HEADINGS that the table has.
    columns: dict[str, int]
    unit: str = UNNAMED
    notes: tuple[str, ...] = ()


def find_header(head: str, hints: Hints) -> Header:
    """Finds the header in the first lines of a table; bare numbers get one without a heading.

    Raises NotTimings if there is neither, and InputError if a column is missing or ambiguous.
    """
    numbered = enumerate(head.split("\n"), 1)
    lines = [pair for pair in numbered if pair[1].strip(' \t,;"')][:_MOST_LINES_ABOVE]
    # A title may name a unit too, but has no second known heading, or no number right below it.
    above_numbers: list[tuple[int, str, list[str]]] = []
    others: list[tuple[int, str, list[str]]] = []
    for at, (number, line) in enumerate(lines):
        earlier = [text for _, text in lines[:at]]
        for delimiter in _DELIMITERS:
            cells = _split(line, delimiter)
            values = _value_columns(cells, hints)
            if not values or line in earlier or (len(cells) == 1) != (delimiter == NO_DELIMITER):
                continue
            below = [_split(text, delimiter)[values[0] :] for _, text in lines[at + 1 : at + 4]]
            numeric = [bool(row and _NUMBER_LIKE.match(row[0])) for row in below]
            if _other_columns(cells, hints):
                if any(numeric[:1]):
                    return _header(number, delimiter, cells, hints)
                others.append((number, delimiter, cells))
            # Under a number, a lone heading is a stray word among the values.
            elif any(numeric) and not any(map(_NUMBER.fullmatch, earlier)):
                (above_numbers if numeric[0] else others).append((number, delimiter, cells))
    if possible := above_numbers or others:
        number, delimiter, cells = possible[0]
        return _header(number, delimiter, cells, hints)
    return _without_header(lines, hints)


def _header(line: int, delimiter: str, cells: list[str], hints: Hints) -> Header:
    found = {"value": _value_columns(cells, hints)} | _other_columns(cells, hints)
    for role, named in (("operation", hints.operation_column), ("process", hints.process_column)):
        if named and role not in found:
            raise InputError(
                f"line {line}: there is no column {named!r} for --{role}-column. "
                f"The columns are {_listed(cells)}."
            )
    for role, indices in found.items():
        if len(indices) > 1:
            option = f", or choose with --{role}-column" if role in _WITH_OPTION else ""
            raise InputError(
                f"line {line}: the {role} could be in {_listed([cells[at] for at in indices])}. "
                f"Keep one of these columns{option}."
            )
    columns = {role: indices[0] for role, indices in found.items()}
    unread = [cell for at, cell in enumerate(cells) if cell and at not in columns.values()]
    notes = (f"Columns that were not read: {_listed(unread)}.",) if unread else ()
    return Header(line, delimiter, cells, columns, unit_in(cells[columns["value"]]), notes)


def _without_header(lines: list[tuple[int, str]], hints: Hints) -> Header:
    """One number a line, perhaps under a title."""
    rows = [(number, line) for number, line in lines if not line.lstrip().startswith("#")]
    numbers = [bool(_NUMBER.fullmatch(line)) for _, line in rows]
    if not rows:
        raise NotTimings("it is empty. Record it again.")
    if not numbers[0] and (2 * sum(numbers) < len(rows) or not any(numbers[:_LONGEST_TITLE])):
        wanted = repr(hints.value_column) if hints.value_column else "value, or by a unit"
        raise NotTimings(
            f"it is in no known format, and has no column named {wanted}. It begins "
            f"{rows[0][1][:80]!r}. If it is a table, name its column of times with --value-column."
        )
    first = next(at for at, (_, line) in enumerate(rows) if _NUMBER_LIKE.match(line))
    if first and re.search(r"\w[,;\t]\w", rows[first - 1][1]):
        raise NotTimings(
            f"no column of {rows[first - 1][1][:80]!r} is named value, or by a unit. "
            "Name the column of times with --value-column."
        )
    titles = [f"line {number} ({line.strip()[:40]!r})" for number, line in rows[:first]]
    notes = (f"Read as a title, not as a value: {', '.join(titles)}.",) if titles else ()
    return Header(rows[first][0] - 1, NO_DELIMITER, [""], {"value": 0}, notes=notes)


def _split(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _named(cells: list[str], heading: str) -> list[int]:
    """The columns with this heading, exactly or else in any letter case and punctuation."""
    exact = [at for at, cell in enumerate(cells) if cell == heading]
    wanted = words_of(heading)
    return exact or [at for at, cell in enumerate(cells) if wanted and words_of(cell) == wanted]


def _value_columns(cells: list[str], hints: Hints) -> list[int]:
    """The columns that may hold the times."""
    if hints.value_column:
        return _named(cells, hints.value_column)
    return _named(cells, "value") or [at for at, cell in enumerate(cells) if _holds_times(cell)]


def _holds_times(heading: str) -> bool:
    """Whether it heads times, as `cycles` and `Time (ms)` do, but not `stddev (ns)`."""
    words, unit = words_of(heading), unit_in(heading)
    others = {word.removesuffix("s") for word in words if not (unit and unit_named(word))}
    return bool(unit or others & _TIME_WORDS) and others <= _TIME_WORDS | _FILLERS


def _other_columns(cells: list[str], hints: Hints) -> dict[str, list[int]]:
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


def _listed(cells: list[str]) -> str:
    more = ", …" if len(cells) > 12 else ""
    return ", ".join(repr(cell[:40]) for cell in cells[:12]) + more
