"""Tables for a terminal, which break no word or number however narrow it is."""

import io
import shutil
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

_GAP = 3
# A last column of sentences may be wrapped to this width, or to its longest word.
_NARROWEST_PROSE = 30


def terminal_width() -> int:
    """In columns. Output to a file has no limit, so that a log can be searched for a row."""
    return shutil.get_terminal_size((sys.maxsize, 0)).columns


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]], *, left: int) -> None:
    print(format_table(headers, rows, left=left))


def format_table(headers: Sequence[str], rows: Iterable[Sequence[str]], *, left: int) -> str:
    """The first `left` columns name a row, and the last is text; the others are numbers.

    A table that is too wide goes on in further blocks, each of which repeats the names.
    """
    lines = [headers, *([*row, *[""] * (len(headers) - len(row))] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    words = (word for line in lines for word in line[-1].split())
    widths[-1] = min(widths[-1], max([_NARROWEST_PROSE, *map(cell_len, words)]))
    blocks = _blocks(widths, left, terminal_width())
    # The narrowest limit that needs no further block makes the blocks about equally wide.
    evened = (_blocks(widths, left, limit) for limit in range(sum(widths) + _GAP * len(widths)))
    blocks = next((each for each in evened if len(each) == len(blocks)), blocks)
    return "\n\n".join(_render(lines, columns, widths, left) for columns in blocks)


def _blocks(widths: Sequence[int], left: int, limit: int) -> list[list[int]]:
    """The columns of each block."""
    blocks = [list(range(left))]
    for column in range(left, len(widths)):
        if len(blocks[-1]) > left and _width([*blocks[-1], column], widths) > limit:
            blocks.append(list(range(left)))
        blocks[-1].append(column)
    return blocks


def _width(columns: Sequence[int], widths: Sequence[int]) -> int:
    return sum(widths[column] + _GAP for column in columns) - _GAP


def _render(
    lines: Sequence[Sequence[str]], columns: Sequence[int], widths: Sequence[int], left: int
) -> str:
    table, last = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False), len(widths) - 1
    for column in columns:
        table.add_column(
            Text(lines[0][column]),
            justify="left" if column < left or column == last else "right",
            no_wrap=column != last,
        )
    for line in lines[1:]:
        table.add_row(*(Text(line[column]) for column in columns))
    text, width = io.StringIO(), max(terminal_width(), _width(columns, widths))
    Console(file=text, width=width, color_system=None, force_jupyter=False).print(table, crop=False)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())
