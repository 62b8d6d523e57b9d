"""The figure of what another compiler, or more flags, do to each variant."""

import itertools

from pqbench.analysis.results import Results
from pqbench.experiments.study.figures.speedups import MARKS
from pqbench.report import drawing, selection
from pqbench.report.chart import Chart
from pqbench.report.selection import NO_REBUILDS, names, where
from pqbench.report.text import code, literal
from pqbench.variants import REBUILT, TWIN_SUFFIX

_MOST_PANELS = 5
_COLOURS = ("#332288", "#CC6677", "#117733", "#DDAA33", "#AA4499", "#44AA99")


def compilers(results: Results) -> Chart:
    data = where(results.rebuilds, finding="")
    real = selection.require(data[data["change"] != TWIN_SUFFIX], NO_REBUILDS)
    scheme = selection.lead_scheme(real)
    rows = where(real, scheme=scheme)
    favourites = [*REBUILT, *(step.baseline for step in results.roster.platform.findings)]
    chosen = selection.prefer(names(rows, "baseline"), favourites, _MOST_PANELS)
    bases, changes = selection.in_plan_order(results, chosen), names(rows, "change")
    changes = changes[: len(_COLOURS)]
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
        f"{selection.listed(map(code, changes))}, over the same variant as the rest of this paper "
        f"has it. Each panel has its own scale. {MARKS}"
    )
    if len(shown) < len(data):
        caption += " The CSV file has the other builds and schemes too."
    return Chart(figure, caption, data)
