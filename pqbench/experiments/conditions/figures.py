"""The table of cold caches and fixed inputs."""

from pqbench.analysis.results import Results
from pqbench.report import grid, selection
from pqbench.report.selection import DIFFERENT, Record, keyed, names, where
from pqbench.report.table import Column, Row, Section, Table
from pqbench.report.text import significant, times

_HEADINGS = {
    "fixed": "Fixed input",
    "after_call": "After a call",
    "cold_data": "Cold data",
    "cold": "All cold",
}
_CELLS = ("Ratio", "±%")


def conditions(results: Results) -> Table:
    data = selection.require(results.conditions, "the run timed warm calls only")
    shown = [name for name in _HEADINGS if name in names(data, "condition")]
    rows: list[Row] = []
    for scheme in names(data, "scheme"):
        rows.append(Section(grid.scheme_cell(scheme)))
        block = where(data, scheme=scheme)
        for cell in dict.fromkeys(zip(block["operation"], block["variant"], strict=True)):
            found = keyed(where(block, operation=cell[0], variant=cell[1]), "condition")
            single = found.get(("cold",))
            time = significant(single["control_time"] * results.scale) if single else grid.ABSENT
            changes = (text for name in shown for text in _change(found.get((name,))))
            rows.append([*map(grid.name_cell, cell), time, *changes])
    first, *groups = grid.grouped_columns([_HEADINGS[name] for name in shown], _CELLS)
    caption = (
        f"Time of a single warm call in {results.shown_unit}, and the time under each condition "
        "over that of its control, with the half-width of the paired 95% interval. One fixed input "
        "is set against rotating inputs, both in batches; the other conditions against the single "
        "warm call."
    )
    return Table(
        caption, [first, Column("Variant", left=True), Column("Time"), *groups], rows, data
    )


def _change(row: Record | None) -> list[str]:
    if row is None:
        return [grid.ABSENT] * len(_CELLS)
    text = times(row["slowdown"])
    width = grid.half_width(row["slowdown"], row["slowdown_low"], row["slowdown_high"])
    return [text if row["verdict"] in DIFFERENT else f"({text})", width]
