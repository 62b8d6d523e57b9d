"""A table's rows, as columns of text, with the line that each row came from."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
from numpy.typing import NDArray

from pqbench.comparison.readers.table.header import Header
from pqbench.errors import InputError

# Few enough to stay in the cache, and to die before the garbage collector looks at them twice.
_ROWS_AT_ONCE = 4096
_CHARACTERS_AT_ONCE = 1 << 19
Lines = NDArray[np.int32]
Columns = dict[str, pa.Array]


@dataclass(frozen=True, eq=False)
class Rows:
    # The values are strings; the names are dictionaries of them.
    columns: dict[str, pa.ChunkedArray]
    lines: Lines


def read_rows(text: TextIO, header: Header) -> Rows:
    chunks: dict[str, list[pa.Array]] = {role: [] for role in header.columns}
    places = [np.empty(0, np.int32)]
    for columns, lines in _pieces(text, header):
        for role, column in columns.items():
            chunks[role].append(column if role == "value" else column.dictionary_encode())
        places.append(lines)
    types = dict.fromkeys(chunks, pa.dictionary(pa.int32(), pa.string())) | {"value": pa.string()}
    whole = {role: pa.chunked_array(parts, types[role]) for role, parts in chunks.items()}
    return Rows(whole, np.concatenate(places))


def _pieces(text: TextIO, header: Header) -> Iterator[tuple[Columns, Lines]]:
    """Arrow reads the regular blocks, several times faster. csv reads the others."""
    done = sum(1 for _ in islice(text, header.lines))
    while block := text.read(_CHARACTERS_AT_ONCE) + text.readline():
        count = block.count("\n") + (not block.endswith("\n"))
        if columns := _regular(block, count, header):
            yield columns, np.arange(done + 1, done + 1 + count, dtype=np.int32)
        else:
            # A quote may stay open past the end of the block.
            lines = chain(io.StringIO(block), iter(text.readline, ""))
            for rows, numbers, end in _any_rows(lines, count, done, header):
                yield _columns(*_tidied(rows, numbers, header), header)
                count = max(count, end - done)
        done += count


def _regular(block: str, count: int, header: Header) -> Columns | None:
    """If each line is one full row, whose value begins as a number does."""
    if header.delimiter == " " or ' "' in block or block.count('"') % 2:
        return None
    names = [str(index) for index in range(len(header.cells))]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(block.encode()),
            arrow_csv.ReadOptions(column_names=names, use_threads=False),
            arrow_csv.ParseOptions(delimiter=header.delimiter),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    columns = {
        role: pc.utf8_trim_whitespace(table.column(at).combine_chunks())
        for role, at in header.columns.items()
    }
    numeric = pc.all(pc.ascii_is_decimal(pc.utf8_slice_codeunits(columns["value"], 0, 1)))
    return columns if len(table) == count and numeric.as_py() else None


def _any_rows(
    text: Iterator[str], count: int, done: int, header: Header
) -> Iterator[tuple[list[list[str]], Lines, int]]:
    """The rows that begin in the next `count` lines, with their lines, and the last line read."""
    reader = csv.reader(text, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    while (before := reader.line_num) < count:
        try:
            rows = list(islice(reader, min(_ROWS_AT_ONCE, count - before)))
        except csv.Error as error:
            raise InputError(
                f"line {done + reader.line_num}: the table is broken ({error}). "
                "Check the quotes in this line, and any left open above it."
            ) from None
        heights = np.ones(len(rows), np.int32)
        if reader.line_num - before != len(rows):
            heights += np.array(["".join(row).count("\n") for row in rows], np.int32)
        starts = heights.cumsum(dtype=np.int32) - heights + (done + before + 1)
        yield rows, starts, done + reader.line_num


def _columns(rows: list[list[str]], lines: Lines, header: Header) -> tuple[Columns, Lines]:
    texts = {role: list(map(itemgetter(at), rows)) for role, at in header.columns.items()}
    return {r: pc.utf8_trim_whitespace(pa.array(t, pa.string())) for r, t in texts.items()}, lines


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
        is_rule = set(joined := "".join(cells)) <= set("-=:`") and len(joined) > 2
        # Further down a lone column, dashes stand for a value that is missing.
        is_rule &= width > 1 or lines[at] == header.lines + 1 or "-" not in joined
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
        return first.startswith("#") and not (first[1:2].isupper() or first == "#n/a")
    return first.startswith("#") and (len(cells) < width or first[1:2] in ("", " "))
