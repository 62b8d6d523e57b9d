"""A table's rows, as columns of text, with the line that each row came from."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from operator import itemgetter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pqbench.errors import InputError
from pqbench.timings.table.header import Header

# Few enough to stay in the cache, and to die before the garbage collector looks at them twice.
_ROWS_AT_ONCE = 4096
Lines = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Rows:
    # The values are strings; the names are dictionaries of them.
    columns: dict[str, pa.ChunkedArray]
    lines: Lines


def read_rows(text: Iterator[str], header: Header) -> Rows:
    chunks: dict[str, list[pa.Array]] = {role: [] for role in header.columns}
    places = [np.empty(0, np.int32)]
    for rows, lines in _blocks(islice(text, header.lines, None), header):
        columns = _columns(rows, header) if set(map(len, rows)) == {len(header.cells)} else None
        if columns is None or not _all_begin_as_numbers(columns["value"]):
            rows, lines = _tidied(rows, lines, header)
            columns = _columns(rows, header)
        for role, column in columns.items():
            chunks[role].append(column if role == "value" else column.dictionary_encode())
        places.append(lines)
    types = dict.fromkeys(chunks, pa.dictionary(pa.int32(), pa.string())) | {"value": pa.string()}
    whole = {role: pa.chunked_array(parts, types[role]) for role, parts in chunks.items()}
    return Rows(whole, np.concatenate(places))


def _blocks(text: Iterator[str], header: Header) -> Iterator[tuple[list[list[str]], Lines]]:
    reader = csv.reader(text, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while True:
        before = reader.line_num
        try:
            rows = list(islice(reader, _ROWS_AT_ONCE))
        except csv.Error as error:
            raise InputError(
                f"line {header.lines + reader.line_num}: the table is broken ({error}). "
                "Check the quotes in this line, and any left open above it."
            ) from None
        if not rows:
            return
        heights = np.ones(len(rows), np.int32)
        if reader.line_num - before != len(rows):
            heights += np.array(["".join(row).count("\n") for row in rows], np.int32)
        yield rows, heights.cumsum(dtype=np.int32) - heights + (header.lines + before + 1)


def _columns(rows: list[list[str]], header: Header) -> dict[str, pa.Array]:
    return {
        role: pc.utf8_trim_whitespace(pa.array(list(map(itemgetter(at), rows)), pa.string()))
        for role, at in header.columns.items()
    }


def _all_begin_as_numbers(values: pa.Array) -> bool:
    return bool(pc.all(pc.ascii_is_decimal(pc.utf8_slice_codeunits(values, 0, 1))).as_py())


def _tidied(rows: list[list[str]], lines: Lines, header: Header) -> tuple[list[list[str]], Lines]:
    """Without empty rows, comments and repeats of the header; and none too short to index."""
    width, value = len(header.cells), header.columns["value"]
    needed, kept = max(header.columns.values()) + 1, []
    for at, row in enumerate(rows):
        if len(row) == width and row[value][:1].isdigit():
            kept.append(at)
            continue
        cells = [cell.strip().lstrip("\ufeff") for cell in row]
        # A rule under the header is as empty as a row of delimiters.
        is_rule = set(joined := "".join(cells)) <= set("-=:") and len(joined) > 2
        if not joined or is_rule or cells == header.cells or _is_comment(cells, width):
            continue
        if any(cells[width:]):
            raise InputError(
                f"line {lines[at]}: the row has {len(cells)} fields, and the header {width}. "
                f"Put quotes around a name or number that holds {header.delimiter!r}."
            )
        row += [""] * (needed - len(row))
        kept.append(at)
    return [rows[at] for at in kept], lines[kept]


def _is_comment(cells: list[str], width: int) -> bool:
    """#N/A and #DIV/0! are a spreadsheet's errors, and must be reported."""
    first = cells[0]
    if width == 1:
        return first.startswith("#") and not first[1:2].isupper()
    return first.startswith("#") and (len(cells) < width or first[1:2] in ("", " "))
