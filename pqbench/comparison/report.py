"""The one printer of comparisons: as a table, JSON, CSV, Markdown, LaTeX or HTML."""

import json
import math
import os
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pqbench.comparison.result import COMMON_COLUMNS, MEASURED_COLUMNS, Comparison, Skip
from pqbench.comparison.wording import comparison_table, gate_sentence, notes, printable
from pqbench.errors import InputError, unknown_name
from pqbench.files import write_atomically
from pqbench.report.index import Exhibit
from pqbench.report.latex import table_float
from pqbench.report.table import Cell, Section, Table, as_cell, to_csv
from pqbench.report.text import to_latex, to_markdown, to_plain
from pqbench.terminal_table import format_table, terminal_width

_PROSE_WIDTH = 100
_SUFFIXES = {
    ".txt": "table",
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
}


class Report(Comparison):
    """A comparison that can be printed and saved: what `pqbench.compare` returns."""

    def render(self, form: str = "table") -> str:
        """Returns the text in a `form`: table, json, csv, markdown, latex or html.

        Raises ValueError for any other form.
        """
        return _FORMS[require_form(form)](self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file `path`, in the form that its suffix names.

        Raises ValueError unless that is .txt, .json, .csv, .md, .tex or .html.
        """
        write_atomically(Path(path), self.render(_form_of(Path(path))))

    def __repr__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def require_form(form: str) -> str:
    """The name of the form that a user gave by its name or suffix. Raises InputError if none."""
    name = _SUFFIXES.get(f".{form.lower()}", form.lower())
    if name not in _FORMS:
        raise unknown_name("format", form, _FORMS)
    return name


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """Raises InputError if a report cannot be saved in `outputs`, or would spoil the `inputs`."""
    for output in outputs:
        _form_of(output)
        if output.is_dir():
            raise InputError(f"The output {output} is a folder. Name a file.")
        for given in filter(Path.exists, inputs):
            if output.exists() and output.samefile(given):
                raise InputError(f"The output {output} would overwrite an input. Name another.")
            if output.resolve().is_relative_to(given.resolve()):
                raise InputError(
                    f"The output {output} would be among the timings in {given}. Name another."
                )


def _form_of(path: Path) -> str:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"The name {path} tells no format. End it in {', '.join(_SUFFIXES)}.")
    return _SUFFIXES[path.suffix.lower()]


def to_json(comparison: Comparison, *, brief: bool = False) -> str:
    """Strict JSON, with null for what is unknown. `brief` keeps the keys of `measure --json`."""
    rows, gate = comparison.comparisons, comparison.gate
    if brief:
        rows = rows.filter([*COMMON_COLUMNS, *MEASURED_COLUMNS])
    content: dict[str, object] = {
        "comparisons": [_with_nulls(row) for row in rows.to_dict("records")],
        "skipped": [_skip_fields(skip, comparison, brief) for skip in comparison.skipped],
    }
    if not brief:
        content |= {"geomean": comparison.geomean, "warnings": comparison.warnings, "gate": None}
    if gate:
        content["gate"] = {"passed": gate.passed} | asdict(gate)
    return json.dumps(_with_nulls(content), indent=2, allow_nan=False) + "\n"


def _with_nulls(fields: dict[Any, Any]) -> dict[Any, Any]:
    def is_known(value: object) -> bool:
        return math.isfinite(value) if isinstance(value, float) else value != ""

    return {name: value if is_known(value) else None for name, value in fields.items()}


def _skip_fields(skip: Skip, comparison: Comparison, brief: bool) -> dict[str, object]:
    if brief:
        return {"variant": skip.variant, "reason": skip.reason}
    labels = {"baseline": comparison.baseline, "candidate": comparison.candidate}
    return _with_nulls(skip._asdict()) | {
        "variant": skip.variant or labels.get(skip.side),
        "reason": f"{skip.name} {skip.reason}" if skip.side else skip.reason,
    }


def _text(comparison: Comparison) -> str:
    table = comparison_table(comparison)
    footnotes = [f"[{mark}] {note}" for mark, note in table.footnotes.items()]
    blocks = [
        _wrapped([table.caption], indent=""),
        *(_text_sections(table) or ["Nothing could be compared."]),
        _wrapped([*footnotes, *notes(comparison)]),
        _wrapped([gate_sentence(comparison.gate)] if comparison.gate else []),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _text_sections(table: Table) -> list[str]:
    """Each section as a table of its own, under its title."""

    def plain(cell: Cell) -> str:
        return to_plain(cell.text) + (f" [{table.marks(cell)}]" if cell.notes else "")

    sections: list[tuple[str, list[list[str]]]] = [("", [])]
    for row in table.rows:
        if isinstance(row, Section):
            sections.append((f"{to_plain(row.title)}:\n", []))
        else:
            sections[-1][1].append([plain(as_cell(entry)) for entry in row])
    headings = [column.heading for column in table.columns]
    return [title + format_table(headings, rows, left=1) for title, rows in sections if rows]


def _wrapped(paragraphs: list[str], indent: str = "    ") -> str:
    width = min(_PROSE_WIDTH, terminal_width())
    wrapper = textwrap.TextWrapper(
        width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return "\n".join(wrapper.fill(to_plain(paragraph)) for paragraph in paragraphs)


def _csv(comparison: Comparison) -> str:
    def field(value: object) -> object:
        if isinstance(value, list):
            return list(map(printable, value))
        return printable(value) if isinstance(value, str) else value

    return to_csv(comparison.comparisons.map(field))


def _markdown(comparison: Comparison) -> str:
    gate = [f"**{to_markdown(gate_sentence(comparison.gate))}**"] if comparison.gate else []
    items = "\n".join(f"- {to_markdown(note)}" for note in notes(comparison))
    return "\n\n".join(filter(None, [*gate, comparison_table(comparison).markdown(), items])) + "\n"


def _latex(comparison: Comparison) -> str:
    table = comparison_table(comparison)
    gate = [gate_sentence(comparison.gate)] if comparison.gate else []
    paragraphs = [rf"{to_latex(note)}\par" for note in [*notes(comparison), *gate]]
    *lines, end = table_float(Exhibit("comparison", "table", table.caption), table).splitlines()
    # Inside the float, so that they stay with the table.
    return "\n".join([*lines, r"{\raggedright", *paragraphs, "}", end]) + "\n"


def _html(comparison: Comparison) -> str:
    # Imported late: no other form needs matplotlib.
    from pqbench.comparison.page import to_page

    return to_page(comparison)


_FORMS: dict[str, Callable[[Comparison], str]] = {
    "table": _text,
    "json": to_json,
    "csv": _csv,
    "markdown": _markdown,
    "latex": _latex,
    "html": _html,
}
