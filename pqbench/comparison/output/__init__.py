"""A comparison in each of its forms."""

import json
import math
import os
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pqbench.comparison.outcome import Comparison
from pqbench.comparison.output.tabulated import comparison_table
from pqbench.comparison.output.terminal import to_terminal
from pqbench.comparison.output.wording import gate_sentence, printable, remarks
from pqbench.errors import InputError, unknown_name
from pqbench.files import write_atomically
from pqbench.report.index import Exhibit
from pqbench.report.latex import table_float
from pqbench.report.spreadsheet import to_csv
from pqbench.report.text import to_latex, to_markdown

_SUFFIXES = {
    ".txt": "table",
    ".json": "json",
    ".csv": "csv",
    ".md": "markdown",
    ".tex": "latex",
    ".html": "html",
}


class Report(Comparison):
    """What `pqbench.compare` returns."""

    @classmethod
    def of(cls, comparison: Comparison) -> "Report":
        return cls(**vars(comparison))

    def render(self, form: str = "table") -> str:
        """As table, json, csv, markdown, latex or html."""
        return _FORMS[require_form(form)](self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """In the form that the suffix names."""
        write_atomically(Path(path), self.render(form_of(Path(path))))

    def __repr__(self) -> str:
        return self.render()

    def _repr_markdown_(self) -> str:
        return self.render("markdown")


def require_form(form: str) -> str:
    name = _SUFFIXES.get(f".{form.lower()}", form.lower())
    if name not in _FORMS:
        raise unknown_name("format", form, _FORMS)
    return name


def form_of(path: Path) -> str:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"The name {path} tells no format. End it in {', '.join(_SUFFIXES)}.")
    return _SUFFIXES[path.suffix.lower()]


def strict(row: dict[Any, Any]) -> dict[Any, Any]:
    """With None for what is unknown."""

    def is_known(value: object) -> bool:
        return math.isfinite(value) if isinstance(value, float) else value != ""

    return {name: value if is_known(value) else None for name, value in row.items()}


def gate_fields(comparison: Comparison) -> dict[str, object] | None:
    gate = comparison.gate
    return {"passed": gate.passed} | asdict(gate) if gate else None


def _json(comparison: Comparison) -> str:
    labels = {"baseline": comparison.baseline, "candidate": comparison.candidate}
    skipped = [
        strict(skip._asdict())
        | {"variant": skip.variant or labels.get(skip.side), "reason": f"{skip.name} {skip.reason}"}
        for skip in comparison.skipped
    ]
    content = {
        "comparisons": list(map(strict, comparison.comparisons.to_dict("records"))),
        "skipped": skipped,
        "geomean": comparison.geomean,
        "warnings": comparison.warnings,
        "gate": gate_fields(comparison),
    }
    return json.dumps(strict(content), indent=2, allow_nan=False) + "\n"


def _csv(comparison: Comparison) -> str:
    def field(value: object) -> object:
        if isinstance(value, list):
            return list(map(printable, value))
        return printable(value) if isinstance(value, str) else value

    return to_csv(comparison.comparisons.map(field))


def _markdown(comparison: Comparison) -> str:
    gate = [f"**{to_markdown(gate_sentence(comparison.gate))}**"] if comparison.gate else []
    notes = "\n".join(f"- {to_markdown(remark)}" for remark in remarks(comparison))
    return "\n\n".join(filter(None, [*gate, comparison_table(comparison).markdown(), notes])) + "\n"


def _latex(comparison: Comparison) -> str:
    table = comparison_table(comparison)
    notes = [*remarks(comparison), *([gate_sentence(comparison.gate)] if comparison.gate else [])]
    *lines, end = table_float(Exhibit("comparison", "table", table.caption), table).splitlines()
    # Inside the float, so that they stay with the table.
    lines += [r"{\raggedright", *(rf"{to_latex(note)}\par" for note in notes), "}", end]
    return "\n".join(lines) + "\n"


def _html(comparison: Comparison) -> str:
    # Imported late: no other form needs matplotlib.
    from pqbench.comparison.output.page import to_page

    return to_page(comparison)


_FORMS: dict[str, Callable[[Comparison], str]] = {
    "table": to_terminal,
    "json": _json,
    "csv": _csv,
    "markdown": _markdown,
    "latex": _latex,
    "html": _html,
}
