"""Finding a table's header under its title."""

import csv
import re
from dataclasses import dataclass

from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.series import NotTimings
from pqbench.comparison.readers.table_columns import TimeColumn, other_columns, time_columns
from pqbench.errors import InputError

# Stands for the delimiter of a table of one column.
NO_DELIMITER = "\x1f"
_DELIMITERS = ("\t", ";", ",", "|", NO_DELIMITER, " ")
_MOST_LINES_ABOVE = 50
# Above bare numbers, with no header to show where they begin.
_LONGEST_TITLE = 5
_WITH_OPTION = ("value", "operation", "process")
_NUMBER_LIKE = re.compile(r"""["'\s]*(?:[-+−]?[.,]?\d|[-+]?(?:nan|inf|infinity|n/?a)\W*$)""", re.I)
_NUMBER = re.compile(r"""["'\s]*[-+−]?[.,]?\d[-+\d.,eE'’_"\s]*""")


@dataclass(frozen=True)
class Header:
    """Where a table's rows begin, what parts their cells, and which column holds what."""

    # How many lines come before the first row.
    lines: int
    delimiter: str
    cells: list[str]
    times: tuple[TimeColumn, ...]
    # The index of the column for the operation, the process and so on, where the table has one.
    columns: dict[str, int]
    unread: tuple[int, ...] = ()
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
            cells = split_line(line, delimiter)
            values = time_columns(cells, hints)
            if not values or line in earlier or (len(cells) == 1) != (delimiter == NO_DELIMITER):
                continue
            below = [split_line(text, delimiter) for _, text in lines[at + 1 : at + 4]]
            numeric = [_has_number(row, values) for row in below]
            if values[0].operation and not (any(numeric) or (len(values) > 1 and not below)):
                continue  # Any title with a unit in it would pass for such a heading.
            if other_columns(cells, hints):
                if any(numeric[:1]):
                    return make_header(number, delimiter, cells, hints)
                others.append((number, delimiter, cells))
            # Under a number, a lone heading is a stray word among the values.
            elif any(numeric) and not any(map(_NUMBER.fullmatch, earlier)):
                (above_numbers if numeric[0] else others).append((number, delimiter, cells))
    if possible := above_numbers or others:
        number, delimiter, cells = possible[0]
        return make_header(number, delimiter, cells, hints)
    return _without_header(lines, hints)


def _has_number(row: list[str], columns: list[TimeColumn]) -> bool:
    tried = columns if columns[0].operation else columns[:1]
    return any(each.index < len(row) and _NUMBER_LIKE.match(row[each.index]) for each in tried)


def make_header(line: int, delimiter: str, cells: list[str], hints: Hints) -> Header:
    """The header with these cells. Raises InputError if a column is missing or ambiguous."""
    times = time_columns(cells, hints)
    found = other_columns(cells, hints)
    if not all(each.operation for each in times):
        found = {"value": [each.index for each in times]} | found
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
    columns = {role: indices[0] for role, indices in found.items() if role != "value"}
    read = {*columns.values(), *(each.index for each in times)}
    unread = tuple(at for at, cell in enumerate(cells) if cell and at not in read)
    notes = (f"no times were read from {_listed([cells[at] for at in unread])}.",)
    return Header(line, delimiter, cells, tuple(times), columns, unread, notes if unread else ())


def _without_header(lines: list[tuple[int, str]], hints: Hints) -> Header:
    """One number a line, perhaps under a title."""
    rows = [(number, line) for number, line in lines if not line.lstrip().startswith("#")]
    numbers = [bool(_NUMBER.fullmatch(line)) for _, line in rows]
    if not rows:
        raise NotTimings("it is empty. Record it again.")
    if not numbers[0] and (2 * sum(numbers) < len(rows) or not any(numbers[:_LONGEST_TITLE])):
        raise _unknown([line for _, line in rows], hints)
    first = next(at for at, (_, line) in enumerate(rows) if _NUMBER_LIKE.match(line))
    if first and re.search(r"\w[,;\t]\w", rows[first - 1][1]):
        raise NotTimings(
            f"no column of {rows[first - 1][1][:80]!r} is named value, or by a unit. "
            "Name the column of times with --value-column."
        )
    titles = [f"line {number} ({line.strip()[:40]!r})" for number, line in rows[:first]]
    notes = (f"Read as a title, not as a value: {', '.join(titles)}.",) if titles else ()
    return Header(rows[first][0] - 1, NO_DELIMITER, [""], (TimeColumn(0),), {}, notes=notes)


def _unknown(lines: list[str], hints: Hints) -> NotTimings:
    """Advises --value-column only for what has a header above rows of the same width."""
    for line, *below in zip(lines, lines[1:], [*lines[2:], lines[-1]], strict=False):
        for delimiter in _DELIMITERS:
            cells, rows = (
                split_line(line, delimiter),
                [split_line(text, delimiter) for text in below],
            )
            if (
                len(cells) > 1
                and not any(map(_NUMBER_LIKE.match, cells))
                and all(len(row) == len(cells) and any(map(_NUMBER.fullmatch, row)) for row in rows)
            ):
                wanted = repr(hints.value_column) if hints.value_column else "value, or by a unit"
                return NotTimings(
                    f"none of its columns is named {wanted}. They are {_listed(cells)}. "
                    "Name the column of times with --value-column."
                )
    return NotTimings(
        f"its format is unknown. It begins {lines[0][:80]!r}. "
        "docs/compare.md lists the formats that can be read."
    )


def split_line(line: str, delimiter: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _listed(cells: list[str]) -> str:
    more = ", …" if len(cells) > 12 else ""
    return ", ".join(repr(cell[:40]) for cell in cells[:12]) + more
