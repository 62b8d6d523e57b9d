"""What other compilers and flags do to each variant, and what the vectorisers did."""

import itertools

import pandas as pd

from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.experiments.vectoriser.analysis import reasons
from pqbench.records.loops import MISSED
from pqbench.report import drawing, grid, selection
from pqbench.report.chart import Chart, is_narrow
from pqbench.report.selection import NO_REBUILDS, Record, names, records, where
from pqbench.report.table import Cell, Column, Row, Section, Table
from pqbench.report.text import code, listing, literal, times
from pqbench.schemes import describe, middle_sets
from pqbench.variants import REBUILT, TWIN_SUFFIX

_MOST_PANELS = 5
_COLOURS = ("#332288", "#CC6677", "#117733", "#DDAA33", "#AA4499", "#44AA99")
_GROUPS = {
    "arithmetic": "Arithmetic",
    "coding": "Coding",
    "sampling": "Sampling",
    "whole": "Whole calls",
    "custom": "Functions",
}
_MEANS: grid.CellMakers = {
    "Mean": lambda row: times(row["geomean"]),
    "±%": lambda row: grid.half_width(row["geomean"], row["low"], row["high"]),
}
_OF_MEANS = "Means are geometric, over a group's operations, with half the 95% interval's width."
_MOST_BUILDS = 4


def compilers(results: Results) -> Chart:
    data = where(results.rebuilds, finding="")
    real = selection.require(data[data["change"] != TWIN_SUFFIX], NO_REBUILDS)
    scheme = selection.lead_scheme(real)
    rows = where(real, scheme=scheme)
    favourites = [*REBUILT, *(step.baseline for step in results.roster.platform.findings)]
    most = 2 if is_narrow() else _MOST_PANELS
    chosen = selection.prefer(names(rows, "baseline"), favourites, most)
    bases = selection.in_plan_order(results, chosen)
    changes = names(where(rows, baseline=bases), "change")[: len(_COLOURS)]
    shown = where(rows, baseline=bases, change=changes)
    operations = names(shown, "operation")
    looks = dict(zip(changes, map(drawing.Look, _COLOURS, itertools.cycle("os^D")), strict=False))
    figure, panels = drawing.row_panels(operations, len(bases), 0.11 + 0.03 * len(changes))
    for axes, base in zip(panels, bases, strict=True):
        for change, offset in zip(changes, drawing.offsets(len(changes)), strict=True):
            cells = where(shown, baseline=base, change=change)
            ys = drawing.positions(cells, "operation", operations, offset)
            drawing.dots(axes, cells, ys, looks[change])
        drawing.speedup_axis(axes, where(shown, baseline=base), max(3, 12 // len(bases)))
        drawing.code_title(axes, base, 14)
    drawing.variant_legend(figure, changes, {change: looks[change].colour for change in changes})
    figure.supxlabel("Speedup over the usual build (log scale; right is faster)")
    caption = (
        f"Speedup of each variant of {literal(scheme)} when it is built as "
        f"{listing(map(code, changes))}, over the same variant as the rest of this paper "
        f"has it. Each panel has its own scale. {drawing.on_dots(shown)}"
    )
    if len(shown) < len(data):
        caption += " The CSV file has the other builds and schemes too."
    return Chart(figure, caption, data)


def means(results: Results) -> Table:
    data = selection.require(where(results.rebuild_means, finding=""), NO_REBUILDS)
    groups = _groups(data)
    rows: list[Row] = []
    for scheme in names(data, "scheme"):
        block = where(data, scheme=scheme)
        lines = grid.named_rows(block, "candidate", "group", list(groups), _MEANS)
        rows.append(Section(grid.scheme_cell(scheme)))
        rows += [
            [*line, _widest(results, scheme, name)]
            for line, name in zip(lines, names(block, "candidate"), strict=True)
        ]
    columns = grid.grouped_columns(list(groups.values()), list(_MEANS), "Build")
    caption = (
        f"Speedup of each variant under another compiler ({code('@')}) or with more flags "
        f"({code('+')}), over its usual build. {_OF_MEANS} “Vectors” is the newest vector "
        "instruction set in the machine code."
    )
    return Table(caption, [*columns, Column("Vectors", left=True)], rows, data)


def findings(results: Results) -> Table:
    means = results.rebuild_means
    reason = "the run rebuilds no two variants that one of its main steps joins"
    data = selection.require(means[means["finding"] != ""], reason)
    groups = _groups(data)
    rows: list[Row] = []
    for scheme in middle_sets(names(data, "scheme")):
        for finding in names(where(data, scheme=scheme), "finding"):
            block = where(data, scheme=scheme, finding=finding)
            block = block.assign(pair=block["baseline"] + "\0" + block["candidate"])
            rows.append(Section(f"{grid.scheme_cell(scheme)}: {finding}"))
            rows += grid.named_rows(block, "pair", "group", list(groups), _MEANS, _step_cell)
    columns = grid.grouped_columns(list(groups.values()), list(_MEANS), "Step")
    caption = f"The main steps, with both sides built in the same way. {_OF_MEANS}"
    return Table(caption, columns, rows, data)


def _groups(means: pd.DataFrame) -> dict[str, str]:
    present = names(means, "group")
    return {group: title for group, title in _GROUPS.items() if group in present} or {"all": "All"}


def _step_cell(pair: str) -> str:
    return " to ".join(map(grid.name_cell, pair.split("\0")))


def _widest(results: Results, scheme: str, variant: str) -> str:
    found = results.roster.build(scheme, variant).instruction_sets
    newest = ("AVX-512", "AVX2", "AVX", "SSE4.2", "SSE4.1", "SSSE3", "SSE2", "SVE", "NEON")
    return next((name for name in newest if name in found), "none")


def loops(results: Results) -> Table:
    counts = results.loop_counts
    if counts.empty:
        unmeasured = where(results.unmeasured, supplement="vectoriser")
        gaps = [literal(reason.rstrip(".")) for reason in unmeasured["reason"]]
        raise Unavailable(gaps[0] if gaps else "the run holds no report of a vectoriser")
    cells = zip(counts["scheme"], counts["operation"], strict=True)
    kernels = counts[
        [describe(*cell).group not in ("inner", "whole", "prepared") for cell in cells]
    ]
    shown = kernels if len(kernels) else counts
    ours = [build.variant for build in results.setup.builds if build.origin == "own"]
    variants = selection.prefer(names(shown, "variant"), ours, _MOST_BUILDS)
    refused = where(results.loops, outcome=MISSED)

    def missed(row: Record) -> Cell:
        cell = where(refused, **{name: row[name] for name in ("scheme", "variant", "operation")})
        notes = tuple(f"“{literal(reason)}”" for reason in reasons(cell["detail"]))
        return Cell(str(row["missed"]), notes)

    makers: grid.CellMakers = {
        "V": lambda row: str(row["vectorised"]),
        "B": lambda row: str(row["blocks"]),
        "U": lambda row: str(row["unrolled"]),
        "N": missed,
    }
    rows: list[Row] = []
    shown = where(shown, variant=variants)
    for scheme in middle_sets(names(shown, "scheme")):
        rows.append(Section(grid.scheme_cell(scheme)))
        rows += grid.operation_rows(where(shown, scheme=scheme), "variant", variants, makers)
    caption = (
        "What the compilers say of the loops that each kernel can reach: vectorised, in at least "
        "one copy (V); unrolled or replaced, so that no loop is left (U); or not vectorised (N), "
        "with their reasons as footnotes. B counts the lines at which straight-line code was "
        "vectorised. Outer loops are left out. The CSV file lists every loop of every operation "
        f"and build, with its place in the source.{_other_code(records(shown))}"
    )
    columns = grid.grouped_columns(list(map(grid.name_cell, variants)), list(makers))
    return Table(caption, columns, rows, results.loops)


def _other_code(counts: list[Record]) -> str:
    changed = dict.fromkeys(code(row["variant"]) for row in counts if not row["same_code"])
    return f" Asking changed the machine code of {listing(changed)}." if changed else ""
