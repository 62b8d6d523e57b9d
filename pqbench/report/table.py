"""A table of marked-up text, defined once, and its forms in HTML, Markdown and CSV."""

import itertools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

import pandas as pd

from pqbench.report.text import MINUS, to_html, to_markdown

# Not the end of a name, as in mine-2.
_NUMBER = re.compile(r"(?<![\w.,-])([+-]?\d+(?:,\d{3})*(?:\.\d+)?%?)")
_RATIO_IN_PARENTHESES = re.compile(r"\([\d.,]+×\)")
_ON_PARENTHESES = "A ratio in parentheses is not established as a difference."
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Column:
    heading: str
    left: bool = False
    # A heading above this column and its neighbours of the same group.
    group: str = ""
    # For text that wraps: the share of the page's width. Then every column needs one.
    width: float | None = None


@dataclass(frozen=True)
class Cell:
    text: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Section:
    """A heading across the table."""

    title: str


Row = Section | Sequence[Cell | str]


def as_cell(entry: Cell | str) -> Cell:
    return entry if isinstance(entry, Cell) else Cell(entry)


def spans(columns: Sequence[Column]) -> list[tuple[str, int]]:
    """Each run of columns with the same group, and its length."""
    runs = itertools.groupby(column.group for column in columns)
    return [(group, len(list(members))) for group, members in runs]


@dataclass(frozen=True, eq=False)
class Table:
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    # The unrounded numbers, for the CSV file.
    data: pd.DataFrame
    # May break across pages, however short it is.
    long: bool = False

    @property
    def full_caption(self) -> str:
        """The caption, and what parentheses mean if any ratio is in them."""
        has_any = any(_RATIO_IN_PARENTHESES.match(c.text) for row in self.cells for c in row)
        return f"{self.caption} {_ON_PARENTHESES}" if has_any else self.caption

    @cached_property
    def cells(self) -> list[list[Cell]]:
        return [list(map(as_cell, row)) for row in self.rows if not isinstance(row, Section)]

    @cached_property
    def _notes_by_wording(self) -> dict[tuple[str, ...], list[str]]:
        alike = defaultdict(list)
        for cell in itertools.chain(*self.cells):
            for note in cell.notes:
                alike[_wording(note)].append(note)
        return alike

    @property
    def footnotes(self) -> dict[str, str]:
        """Each footnote by its mark. Notes that differ only in numbers share one."""
        alike = self._notes_by_wording.values()
        return {_mark(index): _with_ranges(notes) for index, notes in enumerate(alike)}

    def marks(self, cell: Cell) -> str:
        wordings = list(self._notes_by_wording)
        return ",".join(map(_mark, sorted({wordings.index(_wording(n)) for n in cell.notes})))

    def markdown(self) -> str:
        """GitHub's dialect, which has one row of headings and no spans."""
        headings = [": ".join(filter(None, (c.group, c.heading))) for c in self.columns]
        lines = [
            list(map(to_markdown, headings)),
            [":--" if column.left or column.width else "--:" for column in self.columns],
            *map(self._markdown_row, self.rows),
        ]
        grid = "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
        notes = (f"<sup>{mark}</sup> {to_markdown(note)}" for mark, note in self.footnotes.items())
        parts = [to_markdown(self.full_caption), grid, "<br>\n".join(notes)]
        return "\n\n".join(filter(None, parts))

    def _markdown_row(self, row: Row) -> list[str]:
        if isinstance(row, Section):
            return [f"**{to_markdown(row.title)}**"]
        return [to_markdown(cell.text) + self._raised_marks(cell) for cell in map(as_cell, row)]

    def _raised_marks(self, cell: Cell) -> str:
        return f"<sup>{self.marks(cell)}</sup>" if cell.notes else ""

    def html(self) -> str:
        lines = ["<table>", "<thead>"]
        if any(column.group for column in self.columns):
            lines.append(_tr([_th(group, "colgroup", n) for group, n in spans(self.columns)]))
        headings = [f"<th{_align(c)}>{to_html(c.heading)}</th>" for c in self.columns]
        lines += [_tr(headings), "</thead>", "<tbody>", *map(self._html_row, self.rows), "</tbody>"]
        if self.footnotes:
            notes = (f"<sup>{mark}</sup> {to_html(note)}" for mark, note in self.footnotes.items())
            cell = f'<td colspan="{len(self.columns)}">{"<br>".join(notes)}</td>'
            lines.append(f"<tfoot>{_tr([cell])}</tfoot>")
        return "\n".join([*lines, "</table>"])

    def _html_row(self, row: Row) -> str:
        if isinstance(row, Section):
            return _tr([_th(row.title, "rowgroup", len(self.columns))])
        cells = []
        for column, cell in zip(self.columns, map(as_cell, row), strict=True):
            marks = self._raised_marks(cell)
            cells.append(f"<td{_align(column)}>{to_html(cell.text)}{marks}</td>")
        return _tr(cells)


def _mark(index: int) -> str:
    repeats, letter = divmod(index, len(ascii_lowercase))
    return ascii_lowercase[letter] * (repeats + 1)


def _wording(note: str) -> tuple[str, ...]:
    return tuple(_NUMBER.split(note)[::2])


def _with_ranges(notes: Sequence[str]) -> str:
    """The notes' common wording, with each number as the range that it takes."""
    pieces = list(zip(*map(_NUMBER.split, notes), strict=True))
    merged = [alternatives[0] for alternatives in pieces]
    for at in range(1, len(pieces), 2):
        numbers = sorted(pieces[at], key=lambda text: float(text.rstrip("%").replace(",", "")))
        merged[at] = " to ".join(dict.fromkeys([numbers[0], numbers[-1]])).replace("-", MINUS)
    return "".join(merged)


def _tr(cells: list[str]) -> str:
    return f"<tr>{''.join(cells)}</tr>"


def _th(text: str, scope: str, width: int) -> str:
    side = "left" if scope == "rowgroup" else "center"
    return f'<th scope="{scope}" colspan="{width}" style="text-align:{side}">{to_html(text)}</th>'


def _align(column: Column) -> str:
    if column.width:
        return ' style="text-align:left"'
    return f' style="text-align:{"left" if column.left else "right"};white-space:nowrap"'


def to_csv(data: pd.DataFrame) -> str:
    return data.map(_field).to_csv(index=False, lineterminator="\n")


def _field(value: object) -> object:
    if isinstance(value, float):
        # The last bits of a logarithm differ between machines; ten digits do not.
        return float(f"{value:.10g}")
    if isinstance(value, list | tuple):
        value = " | ".join(map(str, value))
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
