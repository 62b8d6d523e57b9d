"""CSV, TSV or one number a line, as people save them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.series import Floats, Format, Name, Reading, Series
from pqbench.comparison.readers.source import Source
from pqbench.comparison.readers.table.header import find_header
from pqbench.comparison.readers.table.numbers import read_numbers
from pqbench.comparison.readers.table.rows import Rows, read_rows
from pqbench.comparison.readers.units import factor, unit_named
from pqbench.errors import InputError

FORMAT = Format(
    "table",
    "Run the program 5 times or more, and number the runs in a column named process "
    "(or named by --process-column), or give a folder with a file for each.",
)
# A gap, a spreadsheet's error or a row of totals would count as one more process.
_NO_PROCESS = r"(?:|nan|#?n/a|na|null|none|#\S+[!?]|total|sum|mean|median|average)"
Codes = NDArray[np.int32]
Labels = tuple[Codes, "pd.Index[str]"]


def read(source: Source, hints: Hints) -> Reading:
    header = find_header(source.head, hints)
    rows = read_rows(source.lines(), header)
    source.content = b""
    if not rows.lines.size:
        raise InputError(f"there are no rows under the header in line {header.lines}. Add some.")
    texts = rows.columns.pop("value")
    values, notes = read_numbers(texts, rows.lines, header.delimiter, hints.decimal)
    if header.cells == [""] and set(texts[0].as_py()) & set(", "):
        notes.append("Each line was read as one number. If it has two columns, add a header.")
    del texts
    process = _processes(rows)
    labels = {role: _labels(rows, role, notes) for role in list(rows.columns)}
    pa.default_memory_pool().release_unused()
    series = list(_series(values, process, labels, rows, header.unit or hints.unit))
    return Reading(series, notes=[*header.notes, *notes])


def _processes(rows: Rows) -> Codes:
    if "process" not in rows.columns:
        return np.zeros(rows.lines.size, np.int32)
    chunks = rows.columns["process"].chunks
    try:
        # There may be millions, which as names would cost more than all the rest.
        numbers = [c.dictionary.cast(pa.int32()).take(c.indices).to_numpy() for c in chunks]
    except pa.ArrowInvalid:
        return _labels(rows, "process", [])[0]
    del rows.columns["process"]
    return np.concatenate(numbers)


def _labels(rows: Rows, role: str, notes: list[str]) -> Labels:
    """Each row's number among the column's names, which are in order of appearance."""
    column = rows.columns.pop(role).unify_dictionaries()
    codes = np.concatenate([chunk.indices.to_numpy() for chunk in column.chunks])
    names = pd.Index(column.chunk(0).dictionary.to_pandas())
    lower = names.str.lower()
    wrong = np.flatnonzero(lower.str.fullmatch(_NO_PROCESS) if role == "process" else lower == "")
    if wrong.size and (len(names) > 1 or role == "operation"):
        line, name = rows.lines[(codes == wrong[0]).argmax()], names[int(wrong[0])]
        what = f"{name!r} names no process" if name else f"the {role} is missing"
        raise InputError(f"line {line}: {what}. Fill it in, or remove the row.")
    folded, _ = pd.factorize(lower if role == "process" else lower.str.normalize("NFC"))
    if folded[-1] + 1 == len(names):
        return codes, names
    notes.append(f"In the column {role}, names that differ only in letter case count as one.")
    return folded.astype(np.int32)[codes], names[np.unique(folded, return_index=True)[1]]


def _series(
    values: Floats, process: Codes, labels: dict[str, Labels], rows: Rows, unit: str
) -> Iterator[Series]:
    parts = [role for role in Name._fields if role in labels]
    cell = np.zeros(values.size, np.int64)
    for role in parts:
        cell = pd.factorize(cell * len(labels[role][1]) + labels[role][0])[0]
    order = np.argsort((cell << 32) + process, kind="stable")
    for at in np.split(order, np.bincount(cell).cumsum()[:-1]):
        name = Name(**{role: labels[role][1][labels[role][0][at[0]]] for role in parts})
        ends = np.append(np.flatnonzero(np.diff(process[at])) + 1, at.size)
        own, own_unit = values[at], unit
        if "unit" in labels:
            codes, words = labels["unit"]
            own_unit = _to_one_unit(own, codes[at], list(words), rows.lines[at]) or unit
        yield Series(name, FORMAT, own_unit, own, np.diff(ends, prepend=0))


def _to_one_unit(values: Floats, codes: Codes, words: list[str], lines: Codes) -> str:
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
