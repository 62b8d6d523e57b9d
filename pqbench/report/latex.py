"""Exhibits as LaTeX floats that need only graphicx, booktabs and longtable."""

import itertools
import math
from collections.abc import Sequence
from string import ascii_uppercase

from pqbench.report.index import Exhibit
from pqbench.report.table import Cell, Column, Row, Section, Table, as_cell, spans
from pqbench.report.text import to_latex

# In points, at \footnotesize in a 10 pt document.
_PAGE_WIDTH = 455
_PADDING = 3
_CHARACTER = 4.25
_NARROW = dict.fromkeys(" .,[]-il", 2.6) | dict.fromkeys("frst", 3.2) | dict.fromkeys("ce", 3.8)
_WIDE = dict.fromkeys("×±−%mw" + ascii_uppercase, 6.6)
# A float is scaled down to the page, by this much at most before its columns are split.
_MOST_SHRINKING = 1.2
# Widths are estimates, and a longtable cannot be scaled down.
_SLACK = 10
# A longtable that is too wide is set at \scriptsize: this much narrower, and with less padding.
_SMALL_TYPE, _SMALL_PADDING = 0.93, 2
_MOST_LINES_IN_A_FLOAT = 56
# A longtable of up to so many lines stays on one page, and a longer one begins with as many.
_LINES_TOGETHER = 10
# A longtable forgets the floats above it, and the next float would then run off the page.
_RESTORE_ROOM = r"\global\csname @colroom\endcsname\vsize"
_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"


def figure_float(exhibit: Exhibit) -> str:
    picture = rf"{_FIT}{{\includegraphics{{{exhibit.name}.pdf}}}}"
    return _lines(
        r"\begin{figure}[!htbp]", r"\centering", picture, _caption(exhibit), r"\end{figure}"
    )


def table_float(exhibit: Exhibit, table: Table) -> str:
    blocks = _blocks(table, _widths(table), _PAGE_WIDTH * _MOST_SHRINKING)
    if table.long or len(blocks) * _height(table) > _MOST_LINES_IN_A_FLOAT:
        return longtable(exhibit, table)
    tabulars = [
        _lines(
            rf"{_FIT}{{\begin{{tabular}}{_preamble(table, block)}",
            *_head(table, block),
            *(_row(table, row, block) for row in table.rows),
            r"\bottomrule",
            r"\end{tabular}}\par\smallskip",
        ).rstrip()
        for block in blocks
    ]
    return _lines(
        r"\begin{table}[!htbp]",
        r"\centering",
        _caption(exhibit),
        r"\smallskip",
        *_type_size(table),
        *tabulars,
        *_footnotes(table),
        r"\end{table}",
    )


def longtable(exhibit: Exhibit, table: Table) -> str:
    """The table where it stands in the text, broken across pages."""
    limit = _PAGE_WIDTH - _SLACK
    small = [(w - 2 * _PADDING) * _SMALL_TYPE + 2 * _SMALL_PADDING for w in _widths(table)]
    blocks, size = _blocks(table, _widths(table), limit), _type_size(table)
    if len(fewer := _blocks(table, small, limit)) < len(blocks):
        blocks, size = fewer, [r"\scriptsize", _padding(small, _SMALL_PADDING)]
    caption_lines = math.ceil(_text_width(exhibit.caption) / _PAGE_WIDTH) + 3
    lines = [r"\begingroup", *size, r"\setlength{\LTcapwidth}{\linewidth}"]
    for block in blocks:
        head, is_first = _head(table, block), block is blocks[0]
        lines.append(_room_for(min(_height(table), _LINES_TOGETHER) + is_first * caption_lines + 2))
        if not is_first:
            # Every longtable takes a number, and these are one table.
            lines.append(r"\addtocounter{table}{-1}")
        lines.append(rf"\begin{{longtable}}{_preamble(table, block)}")
        if is_first:
            lines += [_caption(exhibit) + r"\\", *head, r"\endfirsthead"]
        lines += [*head, r"\endhead", r"\bottomrule", r"\endfoot", r"\endlastfoot"]
        lines += [_row(table, row, block) for row in table.rows]
        lines += [r"\noalign{\nobreak}\bottomrule"]
        if block is blocks[-1] and table.footnotes:
            lines.append(_row_of_footnotes(table, len(block)))
        lines += [r"\end{longtable}", _RESTORE_ROOM]
    return _lines(*lines, r"\endgroup")


def _row_of_footnotes(table: Table, columns: int) -> str:
    """As a row, so that neither a float nor a page break comes between a table and its notes."""
    box = rf"\makebox[0pt]{{\parbox[t]{{\linewidth}}{{{''.join(_footnotes(table))}}}}}"
    return rf"\noalign{{\nobreak\smallskip}}\multicolumn{{{columns}}}{{@{{}}c@{{}}}}{{{box}}} \\"


def _room_for(lines: int) -> str:
    """Begins a new page unless this one has so many lines left."""
    left = r"\dimexpr\pagegoal-\pagetotal\relax"
    return rf"\par\penalty0 \ifdim{left}<{lines}\baselineskip\newpage\fi"


def _lines(*lines: str) -> str:
    return "\n".join(lines) + "\n"


def _caption(exhibit: Exhibit) -> str:
    return rf"\caption{{{to_latex(exhibit.caption)}}}\label{{{exhibit.label}}}"


def _type_size(table: Table) -> list[str]:
    # Columns that wrap have a share of the page each, whatever they hold.
    widths = [0.0] if table.columns[0].width else _widths(table)
    return [r"\footnotesize", _padding(widths, _PADDING)]


def _padding(widths: Sequence[float], least: int) -> str:
    """Spreads columns, whose widths include the `least` padding, as far as the page has room."""
    spare = int((_PAGE_WIDTH - _SLACK - sum(widths)) // (2 * len(widths)))
    return rf"\setlength{{\tabcolsep}}{{{min(least + max(0, spare), 2 * _PADDING)}pt}}"


def _preamble(table: Table, block: Sequence[int]) -> str:
    columns = [table.columns[index] for index in block]
    return "{@{}" + "".join("l" if c.left or c.width else "r" for c in columns) + "@{}}"


def _head(table: Table, block: Sequence[int]) -> list[str]:
    columns = [table.columns[index] for index in block]
    lines = [r"\toprule"]
    if any(column.group for column in columns):
        headings, rules, first = [], [], 1
        for group, count in spans(columns):
            last = first + count - 1
            side = "c@{}" if last == len(columns) else "c"
            headings.append(rf"\multicolumn{{{count}}}{{{side}}}{{{to_latex(group)}}}")
            if group:
                rules.append(rf"\cmidrule(l){{{first}-{last}}}")
            first = last + 1
        lines += [" & ".join(headings) + r" \\", "".join(rules)]
    return [
        *lines,
        " & ".join(_cell(table, c, Cell(c.heading)) for c in columns) + r" \\",
        r"\midrule",
    ]


def _row(table: Table, row: Row, block: Sequence[int]) -> str:
    first = row is table.rows[0]
    if isinstance(row, Section):
        title = rf"\multicolumn{{{len(block)}}}{{@{{}}l}}{{\itshape {to_latex(row.title)}}} \\*"
        return title if first else rf"\addlinespace {title}"
    cells = [_cell(table, table.columns[index], as_cell(row[index])) for index in block]
    gap = r"\addlinespace[2pt] " if table.columns[0].width and not first else ""
    return gap + " & ".join(cells) + r" \\"


def _cell(table: Table, column: Column, cell: Cell) -> str:
    room = (column.width or 1) * _PAGE_WIDTH - 4 * _PADDING
    text = to_latex(cell.text, longest_word=int(room / _CHARACTER))
    if cell.notes:
        marks = rf"\textsuperscript{{{table.marks(cell)}}}"
        # In a column of numbers the mark goes first, so that the digits stay aligned.
        text = text + marks if column.left or column.width else rf"{marks}\,{text}"
    if column.width:
        width = rf"\dimexpr{column.width}\linewidth-2\tabcolsep\relax"
        return rf"\parbox[t]{{{width}}}{{\raggedright\strut {text}\strut}}"
    return text


def _footnotes(table: Table) -> list[str]:
    notes = [
        rf"\textsuperscript{{{m}}}\,{to_latex(note)}\par" for m, note in table.footnotes.items()
    ]
    return [r"{\raggedright", *notes, "}"] if notes else []


def _text_width(text: str) -> float:
    pieces = text.split("`")
    prose = sum((_NARROW | _WIDE).get(letter, _CHARACTER) for letter in "".join(pieces[::2]))
    # The fonts end with Latin, and any other letter is spelt as (U+4E2D).
    spelt = (1 if letter < "\u0300" else 8 for letter in "".join(pieces[1::2]))
    return prose + _CHARACTER * sum(spelt)


def _column_width(table: Table, index: int) -> float:
    cells = [row[index] for row in table.cells]
    texts = [table.columns[index].heading, *(cell.text + table.marks(cell) for cell in cells)]
    return max(map(_text_width, texts)) + 2 * _PADDING


def _groups(table: Table) -> list[list[int]]:
    """The columns of each group, by index."""
    grouped = (index for index, column in enumerate(table.columns) if column.group)
    return [list(run) for _, run in itertools.groupby(grouped, lambda i: table.columns[i].group)]


def _widths(table: Table) -> list[float]:
    """Of each column. The last of a group grows until the group's heading fits."""
    widths = [_column_width(table, index) for index in range(len(table.columns))]
    for group in _groups(table):
        heading = _text_width(table.columns[group[0]].group) + 2 * _PADDING
        widths[group[-1]] += max(0, heading - sum(widths[index] for index in group))
    return widths


def _blocks(table: Table, widths: Sequence[float], limit: float) -> list[list[int]]:
    """The columns, by index, in as few even blocks as fit; each repeats the ungrouped columns."""
    keys = [index for index, column in enumerate(table.columns) if not column.group]
    groups = _groups(table)
    blocks = [keys]
    for count in range(1, len(groups) + 1):
        size = math.ceil(len(groups) / count)
        starts = range(0, len(groups), size)
        blocks = [sorted(itertools.chain(keys, *groups[at : at + size])) for at in starts]
        if all(sum(widths[index] for index in block) <= limit for block in blocks):
            break
    return blocks


def _height(table: Table) -> int:
    """In lines, roughly."""

    def lines(column: Column, cell: Cell) -> int:
        room = column.width * _PAGE_WIDTH * 0.85 if column.width else math.inf
        return max(1, math.ceil(_text_width(cell.text) / room))

    sections = len(table.rows) - len(table.cells)
    return 3 + sections + sum(max(map(lines, table.columns, row)) for row in table.cells)
