"""A comparison as plain text."""

import textwrap

from rich.cells import cell_len

from pqbench.comparison.outcome import Comparison
from pqbench.comparison.output.tabulated import comparison_table
from pqbench.comparison.output.wording import gate_sentence, remarks
from pqbench.report.table import Cell, Section, Table, as_cell
from pqbench.report.text import to_plain

_WIDTH = 100


def to_terminal(comparison: Comparison) -> str:
    table = comparison_table(comparison)
    footnotes = [f"[{mark}] {note}" for mark, note in table.footnotes.items()]
    gate = [gate_sentence(comparison.gate)] if comparison.gate else []
    blocks = [
        _wrapped([table.caption], indent=""),
        _grid(table),
        _wrapped([*footnotes, *remarks(comparison)]),
        _wrapped(gate),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _grid(table: Table) -> str:
    """Never folded, so that a name can be searched for in a log."""

    def plain(cell: Cell) -> str:
        return to_plain(cell.text) + (f" [{table.marks(cell)}]" if cell.notes else "")

    def line(texts: list[str]) -> str:
        gaps = (" " * (width - cell_len(text)) for text, width in zip(texts, widths, strict=True))
        cells = zip(table.columns, texts, gaps, strict=True)
        return "  ".join(t + gap if column.left else gap + t for column, t, gap in cells).rstrip()

    headings = [column.heading for column in table.columns]
    texts = [headings, *(list(map(plain, row)) for row in table.cells)]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    lines = [line(headings), "─" * (sum(widths) + 2 * len(widths) - 2)]
    for row in table.rows:
        if isinstance(row, Section):
            lines += [""] * (len(lines) > 2) + [f"{to_plain(row.title)}:"]
        else:
            lines.append(line([plain(as_cell(entry)) for entry in row]))
    return "\n".join(lines)


def _wrapped(paragraphs: list[str], indent: str = "    ") -> str:
    wrapper = textwrap.TextWrapper(
        _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(wrapper.fill(to_plain(paragraph)) for paragraph in paragraphs)
