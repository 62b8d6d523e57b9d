"""Reading CSV, TSV or one number a line, as people save them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.numbers import Integers, matching, read_numbers
from pqbench.comparison.readers.series import (
    Floats,
    Format,
    Name,
    Omission,
    Reading,
    Series,
    inverted,
    merged,
    under_title,
)
from pqbench.comparison.readers.source import HEAD
from pqbench.comparison.readers.table_cells import read_cells
from pqbench.comparison.readers.table_columns import TimeColumn, may_tell_work_apart
from pqbench.comparison.readers.table_header import Header, find_header
from pqbench.comparison.readers.table_sections import find_sections
from pqbench.comparison.readers.units import factor, is_rate, unit_named, unit_of_inverse
from pqbench.errors import InputError

FORMAT = Format(
    "table",
    "Run the program 5 times or more, and number the runs in a column named process "
    "(or named by --process-column), or give a folder with a file for each.",
)
# A gap, a spreadsheet's error or a row of totals would count as one more process.
_NO_PROCESS = r"(?:|nan|#?n/a|na|null|none|#\S+[!?]|total|sum|mean|median|average)"
# With a column for each operation, this is what a scheme has under one that it lacks.
_NO_TIME = r"(?i)^(|-+|–|—|#?n/?a|nan)$"
# pqm4 adds this to a scheme's name, and the two sides need not agree on it.
_EXECUTIONS = r" \(\d+ executions\)$"
# An unread column with more values than this, in its first rows, holds measurements.
_MOST_LABELS, _FIRST_ROWS = 256, 10_000
# Each row's index into the names of a column, and those names in order of appearance.
Labels = tuple[Integers, "pd.Index[str]"]


def read(text: str, hints: Hints) -> Reading:
    """The series of a table. Raises InputError, with the line, for a row that it cannot use."""
    whole = Reading([])
    for section in find_sections(text, find_header(text[:HEAD], hints), hints):
        if section.header is None:
            whole.omitted.append(Omission(Name(variant=section.place), "has no column of times"))
            continue
        series = _read_section(section.text, section.header, hints, whole.notes)
        whole.series += [under_title(each, section.title) for each in series]
    return Reading(merged(whole.series), whole.omitted, list(dict.fromkeys(whole.notes)))


def _read_section(text: str, header: Header, hints: Hints, notes: list[str]) -> Iterator[Series]:
    cells, lines = read_cells(text, header)
    pa.default_memory_pool().release_unused()
    notes += header.notes
    columns = {role: pc.utf8_trim_whitespace(cells[at]) for role, at in header.columns.items()}
    times = {each: pc.utf8_trim_whitespace(cells[each.index]) for each in header.times}
    if header.cells == [""] and set(cells[0][0].as_py().strip()) & set(", "):
        notes.append("Each line was read as one number. If it has two columns, add a header.")
    unread = _unread_labels(cells, header)
    process = _processes(columns.pop("process", None), lines)
    labels = {role: _labels(column, role, lines, notes) for role, column in columns.items()}
    del cells, columns
    groups = _rows_by_name(process, labels)
    for column in header.times:
        texts, wanted = times.pop(column), groups
        if column.operation:
            absent, lacking = matching(texts, _NO_TIME), np.zeros(lines.size, np.bool_)
            wanted = {name: rows for name, rows in groups.items() if not absent[rows].all()}
            for name in groups.keys() - wanted.keys():
                lacking[groups[name]] = True
            if wanted:
                texts = pc.if_else(lacking, texts[int(lacking.argmin())], texts)
        if not wanted:
            continue
        values = read_numbers(texts, lines, header.delimiter, hints.decimal, notes)
        del texts
        pa.default_memory_pool().release_unused()
        for name, rows in wanted.items():
            ends = np.append(np.flatnonzero(np.diff(process[rows])) + 1, rows.size)
            series = Series(
                name._replace(operation=f"{name.operation} {column.operation}".strip()),
                FORMAT,
                column.unit or hints.unit,
                values[rows],
                np.diff(ends, prepend=0),
                column.summary,
                place=partial(_line_of, lines[rows]),
                unfinished=_in_last_line(text, lines[rows], lines[-1]),
                labels={heading: each[rows] for heading, each in unread.items()},
            )
            yield _as_times(series, column, labels.get("unit"), rows)


def _line_of(lines: Integers, index: int) -> str:
    return f"line {lines[index]}"


def _in_last_line(text: str, lines: Integers, last: int) -> tuple[int, ...]:
    """The index of the value in a last line that has no line break."""
    found = np.flatnonzero(lines == last).tolist()
    return tuple(found) if found and not text.endswith("\n") else ()


def _unread_labels(cells: list[pa.ChunkedArray], header: Header) -> dict[str, pd.Categorical]:
    """The unread columns that may say what was timed, as a security level does."""
    found = {}
    for at in header.unread:
        heading, first = header.cells[at], cells[at][:_FIRST_ROWS]
        if may_tell_work_apart(heading) and len(first.unique()) <= _MOST_LABELS:
            encoded = pc.utf8_trim_whitespace(cells[at]).dictionary_encode().combine_chunks()
            names = pd.Index(encoded.dictionary.to_pylist(), dtype=object)
            found[heading] = pd.Categorical.from_codes(encoded.indices.to_numpy(), names)
    return found


def _processes(column: pa.ChunkedArray | None, lines: Integers) -> Integers:
    """A number for each row's process. Without the column, the file is one process."""
    if column is None:
        return np.zeros(lines.size, np.int32)
    try:
        # There may be millions, which as names would cost more than all the rest.
        return np.asarray(column.cast(pa.int32()))
    except pa.ArrowInvalid:
        return _labels(column, "process", lines, [])[0]


def _labels(column: pa.ChunkedArray, role: str, lines: Integers, notes: list[str]) -> Labels:
    """Numbers the names in a column, whatever their letter case. A missing one is an error."""
    encoded = column.dictionary_encode().combine_chunks()
    codes, names = encoded.indices.to_numpy(), pd.Index(encoded.dictionary.to_pandas())
    if role == "scheme":
        names = names.str.replace(_EXECUTIONS, "", regex=True)
    lower = names.str.lower()
    wrong = np.flatnonzero(lower.str.fullmatch(_NO_PROCESS) if role == "process" else lower == "")
    if wrong.size and (len(names) > 1 or role == "operation"):
        line, name = lines[(codes == wrong[0]).argmax()], names[int(wrong[0])]
        what = f"{name!r} names no process" if name else f"the {role} is missing"
        raise InputError(f"line {line}: {what}. Fill it in, or remove the row.")
    folded, distinct = pd.factorize(lower.str.normalize("NFC"))
    if len(distinct) < names.nunique():
        notes.append(f"In the column {role}, names that differ only in letter case count as one.")
    return folded.astype(np.int32)[codes], names[np.unique(folded, return_index=True)[1]]


def _rows_by_name(process: Integers, labels: dict[str, Labels]) -> dict[Name, Integers]:
    """The rows of each scheme, operation and variant, in order of process."""
    parts = [role for role in Name._fields if role in labels]
    cell = np.zeros(process.size, np.int64)
    for role in parts:
        cell = pd.factorize(cell * len(labels[role][1]) + labels[role][0])[0]
    order = np.argsort((cell << 32) + process, kind="stable").astype(np.int32)
    return {
        Name(**{role: labels[role][1][labels[role][0][rows[0]]] for role in parts}): rows
        for rows in np.split(order, np.bincount(cell).cumsum()[:-1])
    }


def _as_times(series: Series, column: TimeColumn, units: Labels | None, rows: Integers) -> Series:
    """The series as times in one unit: that of its first row, if the table has a column of them."""
    if column.rate:
        return inverted(series, column.rate)
    if units is None:
        return series
    codes, words = units[0][rows], list(units[1])
    values: Floats = series.values
    target = None
    for code in pd.unique(codes):
        chosen, word = codes == code, words[code]
        place, unit = series.place(int(chosen.argmax())), unit_named(word)
        if is_rate(word) and chosen.all():
            return inverted(replace(series, unit=unit_of_inverse(word)), word)
        if word and unit is None:
            raise InputError(
                f"{place}: {word[:40]!r} is no unit of time. Use s, ms, us, ns, cycles or ticks."
            )
        target = (unit or "") if target is None else target
        if (scale := factor(unit or "", target)) is None:
            raise InputError(f"{place}: {unit} cannot be mixed with {target}. Keep one of them.")
        values[chosen] *= scale
    return replace(series, unit=target or series.unit)
