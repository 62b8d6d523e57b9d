"""Reading CSV, TSV or one number a line, as people save them."""

import io
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pqbench.comparison.readers.hints import DECIMAL_MARKS, Hints
from pqbench.comparison.readers.series import (
    Floats,
    Format,
    Name,
    Reading,
    Series,
    are_times,
    bad_time,
)
from pqbench.comparison.readers.source import HEAD
from pqbench.comparison.readers.table_header import Header, find_header
from pqbench.comparison.readers.units import factor, unit_named
from pqbench.errors import InputError

FORMAT = Format(
    "table",
    "Run the program 5 times or more, and number the runs in a column named process "
    "(or named by --process-column), or give a folder with a file for each.",
)
_ROWS_AT_ONCE = 100_000
_MOST_LINES_NAMED = 5
# A gap, a spreadsheet's error or a row of totals would count as one more process.
_NO_PROCESS = r"(?:|nan|#?n/a|na|null|none|#\S+[!?]|total|sum|mean|median|average)"
# What may separate thousands, for each decimal mark.
_THOUSANDS = {"point": "[, \u00a0\u202f\u2009'’_]", "comma": "[. \u00a0\u202f\u2009'’_]"}
Integers = NDArray[np.int32]
Mask = NDArray[np.bool_]
# Each row's index into the names of a column, and those names in order of appearance.
Labels = tuple[Integers, "pd.Index[str]"]


def read(text: str, hints: Hints) -> Reading:
    """The series of a table. Raises InputError, with the line, for a row that it cannot use."""
    header = find_header(text[:HEAD], hints)
    columns, lines = _read_columns(text, header)
    pa.default_memory_pool().release_unused()
    texts, notes = columns.pop("value"), list(header.notes)
    values = _read_numbers(texts, lines, header.delimiter, hints.decimal, notes)
    if header.cells == [""] and set(texts[0].as_py()) & set(", "):
        notes.append("Each line was read as one number. If it has two columns, add a header.")
    process = _processes(columns.pop("process", None), lines)
    labels = {role: _labels(column, role, lines, notes) for role, column in columns.items()}
    del texts, columns
    pa.default_memory_pool().release_unused()
    series = list(_series(values, process, labels, lines, header.unit or hints.unit))
    return Reading(series, notes=notes)


def _read_columns(text: str, header: Header) -> tuple[dict[str, pa.ChunkedArray], Integers]:
    """The cells of each column that has a role, as text, and the line where each row begins."""
    rows, lines = _lines_of_rows(text, header)
    if not lines.size:
        raise InputError(f"there are no rows under the header in line {header.lines}. Add some.")
    # One column more than the header has, to catch the rows that are too long.
    width = len(header.cells)
    names = list(map(str, range(width + 1)))
    rows_as_list = pa.LargeListArray.from_arrays([0, len(rows)], rows)
    body = pc.binary_join(rows_as_list, pa.scalar("\n", rows.type))[0].as_buffer()
    try:
        chunks = pd.read_csv(
            io.BytesIO(header.delimiter.join(names).encode() + b"\n" + memoryview(body)),
            sep=header.delimiter,
            usecols=names,
            index_col=False,
            dtype="string[pyarrow]",
            na_filter=False,
            skipinitialspace=True,
            chunksize=_ROWS_AT_ONCE,
        )
        table = pa.concat_tables(pa.table(chunk) for chunk in chunks)
    except pd.errors.ParserError:
        odd = np.flatnonzero(pc.count_substring(rows, '"').to_numpy() % 2)
        raise _open_quote(lines[odd[-1] if odd.size else -1]) from None
    if len(table) < len(rows):
        # Some cells hold line breaks. Each must end at a closing quote, not at another open one.
        breaks = sum(pc.count_substring(column, "\n").to_numpy() for column in table.columns)
        last = np.cumsum(breaks + 1) - 1
        closed = _matching(rows.take(last), rf'"\s*({re.escape(header.delimiter)}|$)')
        lines = lines[last - breaks]
        if (unclosed := (breaks > 0) & ~closed).any():
            raise _open_quote(lines[unclosed.argmax()])
    if (too_long := pc.not_equal(table.column(width), "").to_numpy()).any():
        raise InputError(
            f"line {lines[too_long.argmax()]}: the row has more fields than the header's {width}. "
            f"Put quotes around a name or number that holds {header.delimiter!r}."
        )
    return {
        role: pc.utf8_trim_whitespace(table.column(at)) for role, at in header.columns.items()
    }, lines


def _lines_of_rows(text: str, header: Header) -> tuple[pa.Array, Integers]:
    """The lines below the header, and their numbers; less gaps, rules, comments and repeats."""
    # pandas would end a cell at a NUL, and so shorten a damaged number.
    whole = pa.array([text.replace("\0", "\ufffd")], pa.large_string())
    lines = pc.utf8_ltrim(pc.split_pattern(whole, "\n").values, "\ufeff ")
    gap = rf'(\s|\pZ|{re.escape(header.delimiter)}|"")*'
    skip = _matching(lines, rf'^({gap}|#{gap}|# .*|"# [^"]*"{gap})$')
    rules = _matching(lines, rf"^({gap}[-=:`]){{3,}}{gap}$")
    if len(header.cells) == 1:
        # Further down a lone column, dashes stand for a missing value, and #N/A for an error.
        rules[header.lines + 1 :] &= ~_matching(lines, "-")[header.lines + 1 :]
        skip |= _matching(lines, "^#") & ~_matching(lines, "^#([A-Z]|n/a)")
    else:
        is_short = pc.count_substring(lines, header.delimiter).to_numpy() < len(header.cells) - 1
        skip |= _matching(lines, "^#") & is_short
    if header.cells != [""]:
        skip |= np.asarray(pc.equal(lines, lines[header.lines - 1]))
    skip[: header.lines] = True
    keep = ~(skip | rules)
    return lines.filter(keep), np.flatnonzero(keep).astype(np.int32) + 1


def _matching(texts: pa.Array | pa.ChunkedArray, pattern: str) -> Mask:
    return np.array(pc.match_substring_regex(texts, pattern), np.bool_)


def _open_quote(line: int) -> InputError:
    return InputError(f"line {line}: a quote is left open. Check the quotes from this line on.")


def _read_numbers(
    texts: pa.ChunkedArray, lines: Integers, delimiter: str, decimal: str, notes: list[str]
) -> Floats:
    """The times in a column. One decimal mark holds for all: `decimal`, or the one that fits."""
    if not pc.all(pc.ascii_is_decimal(texts)).as_py():
        marks = [decimal] if decimal else DECIMAL_MARKS
        fits = {mark: _matching(texts, _number_pattern(mark)) for mark in marks}
        _require_times(np.any(list(fits.values()), axis=0), texts, lines)
        decimal = decimal or _decimal_mark(fits, texts, lines, delimiter, notes)
    plain = pc.replace_substring_regex(texts, _THOUSANDS[decimal or "point"], "")
    values = np.array(pc.replace_substring(plain, ",", ".").cast(pa.float64()), np.float64)
    _require_times(are_times(values), texts, lines)
    return values


def _number_pattern(decimal: str) -> str:
    """Stricter than pandas, which would take `1,5` for 15 with a separator of thousands."""
    mark, thousands = DECIMAL_MARKS[decimal], _THOUSANDS[decimal]
    whole = rf"\d+|[1-9]\d{{0,2}}({thousands}\d{{3}})+"
    if decimal == "point":
        whole += r"|[1-9]\d?(,\d\d)+,\d{3}"  # As in India: 12,34,567.
    return rf"^\+?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d{{1,3}})?$"


def _decimal_mark(
    fits: dict[str, Mask], texts: pa.ChunkedArray, lines: Integers, delimiter: str, notes: list[str]
) -> str:
    """The mark that `fits` every number; if both do, the one that docs/compare.md tabulates."""

    def example(at: np.intp) -> str:
        return f"{texts[int(at)].as_py()!r} in line {lines[at]}"

    possible = [mark for mark, fit in fits.items() if fit.all()]
    if not possible:
        raise InputError(
            f"{example(fits['comma'].argmin())} has a decimal point, and "
            f"{example(fits['point'].argmin())} a decimal comma. Write all numbers one way."
        )
    if len(possible) == 1 or not (marked := _matching(texts, "[.,]")).any():
        return possible[0]
    # Every mark has three digits after it.
    first = example(marked.argmax())
    commas, points = (pc.any(pc.match_substring(texts, mark)).as_py() for mark in ",.")
    if not commas and (delimiter == "," or (delimiter != ";" and marked.all())):
        return "point"
    if not points and delimiter == ",":
        notes.append(f"The comma of {first} separates thousands, unless --decimal says otherwise.")
        return "point"
    if not points and delimiter == ";" and marked.all():
        notes.append(f"The comma of {first} is a decimal mark, unless --decimal says otherwise.")
        return "comma"
    raise InputError(
        f"{first} is ambiguous: its mark may be decimal, or separate thousands. "
        "Name the decimal mark with --decimal point or --decimal comma."
    )


def _require_times(good: Mask, texts: pa.ChunkedArray, lines: Integers) -> None:
    if good.all():
        return
    first, *rest = np.flatnonzero(~good)[: _MOST_LINES_NAMED + 1].tolist()
    others = ", ".join(f"line {lines[at]}" for at in rest)
    total = f" There are {np.count_nonzero(~good):,} such values; the next: {others}."
    raise bad_time(f"line {lines[first]}", texts[first].as_py(), total if rest else "")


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
    lower = names.str.lower()
    wrong = np.flatnonzero(lower.str.fullmatch(_NO_PROCESS) if role == "process" else lower == "")
    if wrong.size and (len(names) > 1 or role == "operation"):
        line, name = lines[(codes == wrong[0]).argmax()], names[int(wrong[0])]
        what = f"{name!r} names no process" if name else f"the {role} is missing"
        raise InputError(f"line {line}: {what}. Fill it in, or remove the row.")
    folded, distinct = pd.factorize(lower.str.normalize("NFC"))
    if len(distinct) < len(names):
        notes.append(f"In the column {role}, names that differ only in letter case count as one.")
    return folded.astype(np.int32)[codes], names[np.unique(folded, return_index=True)[1]]


def _series(
    values: Floats, process: Integers, labels: dict[str, Labels], lines: Integers, unit: str
) -> Iterator[Series]:
    """A series for each scheme, operation and variant, with its values in order of process."""
    parts = [role for role in Name._fields if role in labels]
    cell = np.zeros(values.size, np.int64)
    for role in parts:
        cell = pd.factorize(cell * len(labels[role][1]) + labels[role][0])[0]
    order = np.argsort((cell << 32) + process, kind="stable")
    for at in np.split(order, np.bincount(cell).cumsum()[:-1]):
        first_row = {role: names[codes[at[0]]] for role, (codes, names) in labels.items()}
        name = Name(**{role: first_row[role] for role in parts})
        ends = np.append(np.flatnonzero(np.diff(process[at])) + 1, at.size)
        own, own_unit = values[at], unit
        if "unit" in labels:
            codes, words = labels["unit"]
            own_unit = _to_one_unit(own, codes[at], list(words), lines[at]) or unit
        yield Series(name, FORMAT, own_unit, own, np.diff(ends, prepend=0))


def _to_one_unit(values: Floats, codes: Integers, words: list[str], lines: Integers) -> str:
    """Converts the values in place, to the unit of the first."""
    target = unit_named(words[codes[0]]) or ""
    for code in pd.unique(codes):
        chosen, unit = codes == code, unit_named(words[code])
        place = f"line {lines[chosen.argmax()]}"
        if words[code] and unit is None:
            raise InputError(
                f"{place}: {words[code][:40]!r} is no unit of time. Use s, ms, us, ns, cycles "
                "or ticks."
            )
        if (scale := factor(unit or "", target)) is None:
            raise InputError(f"{place}: {unit} cannot be mixed with {target}. Keep one of them.")
        values[chosen] *= scale
    return target
