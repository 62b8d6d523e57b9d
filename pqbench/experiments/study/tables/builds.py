"""The table of what each binary is."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from pqbench.analysis.results import Results
from pqbench.records.provenance import Build
from pqbench.report import selection
from pqbench.report.grid import ABSENT
from pqbench.report.table import Cell, Column, Row, Table
from pqbench.report.text import code, literal

_FIELDS = (
    *("variant", "scheme", "origin", "version", "compiler", "flags", "native", "instruction_sets"),
    *("key_checks", "unchecked", "notes", "reused", "layout", "library_sha256", "skipped"),
)
# Relative widths. A column that no variant fills is left out.
_WIDTHS = {
    "Variant": 18,
    "Code": 24,
    "Built with": 28,
    "Instructions": 21,
    "Key checks": 19,
    "Unchecked": 19,
}


def builds(results: Results) -> Table:
    reasons = {skip.variant: skip.reason for skip in reversed(results.skipped)}
    built = [build for build in results.setup.builds if build.variant not in reasons]
    fields = [_fields(build) for build in built]
    fields += [{"variant": variant, "skipped": reason} for variant, reason in reasons.items()]
    data = selection.require(pd.DataFrame(fields, columns=_FIELDS), "nothing was built")
    compilers = list(dict.fromkeys(build.compiler for build in built))
    lines = [
        {"Variant": code(variant), "Code": f"Skipped: {literal(reasons[variant])}"}
        if variant in reasons
        else _line([build for build in built if build.variant == variant], compilers[0])
        for variant in selection.in_plan_order(results, selection.names(data, "variant"))
    ]
    headings = [heading for heading in _WIDTHS if any(line.get(heading) for line in lines)]
    total = sum(_WIDTHS[heading] for heading in headings)
    columns = [Column(h, width=round(_WIDTHS[h] / total, 3)) for h in headings]
    rows: list[Row] = [[line.get(heading) or ABSENT for heading in headings] for line in lines]
    caption = "What each binary is. The run's record has every command line in full."
    if compilers and compilers[0]:
        unless = "" if len(compilers) == 1 else " where no other is named"
        caption += f" The compiler is {literal(compilers[0])}{unless}."
    legend = {
        "Instructions": "Instruction sets are those present in the machine code, used or not.",
        "Key checks": "Key checks are the calls that were seen to refuse a bad key.",
        "Unchecked": "Unchecked operations ran, but the gate could not judge their answers.",
    }
    caption += "".join(f" {text}" for heading, text in legend.items() if heading in headings)
    return Table(caption, columns, rows, data)


def _fields(build: Build) -> dict[str, object]:
    notes = [f"{operation}: {note}" for operation, note in build.notes.items()]
    joined = {"flags": " ".join(build.flags), "reused": list(build.reused), "notes": notes}
    return build.model_dump() | joined


def _line(of_variant: Sequence[Build], usual_compiler: str) -> dict[str, Cell | str]:
    """One variant, over its parameter sets."""

    def each(field: str) -> list[str]:
        return list(dict.fromkeys(item for build in of_variant for item in getattr(build, field)))

    about = _distinct(text for build in of_variant for text in (build.description, build.version))
    description = literal(about)
    if reused := each("reused"):
        description += f"; reuses the portable {selection.listed(map(code, reused))}"
    compilers = (
        literal(build.compiler or "an unknown compiler")
        for build in of_variant
        if build.compiler != usual_compiler
    )
    flags = (code(" ".join(build.flags)) for build in of_variant if build.flags)
    return {
        "Variant": code(of_variant[0].variant),
        "Code": Cell(description, _notes(of_variant)),
        "Built with": _distinct([*compilers, *flags]),
        "Instructions": literal(", ".join(each("instruction_sets"))),
        "Key checks": ", ".join(map(code, each("key_checks"))),
        "Unchecked": ", ".join(map(code, each("unchecked"))),
    }


def _notes(of_variant: Sequence[Build]) -> tuple[str, ...]:
    """Each note once, after the operations that it is about."""
    about: dict[str, dict[str, None]] = defaultdict(dict)
    for build in of_variant:
        for operation, note in build.notes.items():
            about[note.strip().rstrip(".")][operation] = None
    return tuple(f"{', '.join(map(code, ops))}: {literal(note)}." for note, ops in about.items())


def _distinct(texts: Iterable[str]) -> str:
    return "; ".join(filter(None, dict.fromkeys(texts)))
