"""Splitting the rows of a table into cells, and keeping the line of each for messages."""

import io
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pqbench.comparison.readers.numbers import Integers, matching
from pqbench.comparison.readers.series import NoRows
from pqbench.comparison.readers.table_header import Header
from pqbench.errors import InputError

_ROWS_AT_ONCE = 100_000


def read_cells(text: str, header: Header) -> tuple[list[pa.ChunkedArray], Integers]:
    """The cells of each column, as text, and the line where each row begins."""
    rows, lines = _lines_of_rows(text, header)
    if not lines.size:
        raise NoRows(f"there are no rows under the header in line {header.lines}. Record it again.")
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
        closed = matching(rows.take(last), rf'"\s*({re.escape(header.delimiter)}|$)')
        lines = lines[last - breaks]
        if (unclosed := (breaks > 0) & ~closed).any():
            raise _open_quote(lines[unclosed.argmax()])
    if (too_long := pc.not_equal(table.column(width), "").to_numpy()).any():
        raise InputError(
            f"line {lines[too_long.argmax()]}: the row has more fields than the header's {width}. "
            f"Put quotes around a name or number that holds {header.delimiter!r}."
        )
    return table.columns[:width], lines


def _lines_of_rows(text: str, header: Header) -> tuple[pa.Array, Integers]:
    """The lines below the header, and their numbers; less gaps, rules, comments and repeats."""
    # pandas would end a cell at a NUL, and so shorten a damaged number.
    whole = pa.array([text.replace("\0", "\ufffd")], pa.large_string())
    lines = pc.utf8_ltrim(pc.split_pattern(whole, "\n").values, "\ufeff ")
    gap = rf'(\s|\pZ|{re.escape(header.delimiter)}|"")*'
    skip = matching(lines, rf'^({gap}|#{gap}|# .*|"# [^"]*"{gap})$')
    rules = matching(lines, rf"^({gap}[-=:`]){{3,}}{gap}$")
    if len(header.cells) == 1:
        # Further down a lone column, dashes stand for a missing value, and #N/A for an error.
        rules[header.lines + 1 :] &= ~matching(lines, "-")[header.lines + 1 :]
        skip |= matching(lines, "^#") & ~matching(lines, "^#([A-Z]|n/a)")
    else:
        is_short = pc.count_substring(lines, header.delimiter).to_numpy() < len(header.cells) - 1
        skip |= matching(lines, "^#") & is_short
    if header.cells != [""]:
        skip |= np.asarray(pc.equal(lines, lines[header.lines - 1]))
    skip[: header.lines] = True
    keep = ~(skip | rules)
    return lines.filter(keep), np.flatnonzero(keep).astype(np.int32) + 1


def _open_quote(line: int) -> InputError:
    return InputError(f"line {line}: a quote is left open. Check the quotes from this line on.")
