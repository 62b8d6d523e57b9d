"""Each machine's decomposition, side by side."""

import math

import pandas as pd
from matplotlib.axes import Axes

from pqbench.analysis.families import Family, leading
from pqbench.analysis.machines import Survey
from pqbench.report import drawing
from pqbench.report.chart import Chart, new_figure
from pqbench.report.selection import DIFFERENT, names, prefer, records, require, where
from pqbench.report.text import literal, times

_MOST_OPERATIONS = 9
_MOST_PANELS_IN_A_LINE = 4


def decomposition(family: Family, survey: Survey) -> Chart:
    reason = f"no run measures two variants of the ladder in {family.title}"
    data = require(where(survey.decomposition, family=family.name), reason)
    holders = data.groupby("scheme", sort=False)["machine"].nunique()
    scheme = leading(holders[holders == holders.max()].index)
    shown = where(data, scheme=scheme)
    labels, measured = names(shown, "machine"), names(shown, "operation")
    lines = math.ceil(len(labels) / _MOST_PANELS_IN_A_LINE)
    columns = math.ceil(len(labels) / lines)
    kernels = (name for name in family.main_operations if name not in family.in_groups("inner"))
    favourites = [*family.whole_calls, *kernels]
    chosen = prefer(measured, favourites, max(1, _MOST_OPERATIONS // lines))
    operations = [operation for operation in measured if operation in chosen]
    shown = where(shown, operation=operations)
    colours = drawing.variant_colours(names(shown, "candidate"))
    most_bars = shown.groupby("machine")["candidate"].nunique().max()

    figure = new_figure(0.8 + lines * (0.4 + len(operations) * (0.1 + 0.062 * most_bars)))
    panels = [figure.add_subplot(lines, columns, index + 1) for index in range(len(labels))]
    for start in range(0, len(panels), columns):
        drawing.label_rows(panels[start : start + columns], [*map(drawing.code_label, operations)])
    for axes, label in zip(panels, labels, strict=True):
        rows = where(shown, machine=label)
        _draw_ladder(axes, rows, operations, colours)
        drawing.speedup_axis(axes, shown, max(3, 14 // columns), (0.02, 0.09 * columns))
        axes.set_title(f"{label}, over {where(data, machine=label)['baseline'].iloc[0]}")
    drawing.variant_legend(figure, list(colours), colours)
    figure.supxlabel("Cumulative speedup (log scale)")
    caption = (
        f"Cumulative speedup in {literal(scheme)} on each machine, over the variant named above "
        "its panel, on one logarithmic scale. An operation has a bar for each variant; "
        "the number is that of the last. Black lines are 95% bootstrap intervals over processes."
        f"{drawing.on_hollow(shown, 'bar')} The CSV file has every operation and parameter set."
    )
    return Chart(figure, caption, data)


def _draw_ladder(
    axes: Axes, ladder: pd.DataFrame, operations: list[str], colours: dict[str, str]
) -> None:
    variants = names(ladder, "candidate")
    for variant, offset in zip(variants, drawing.offsets(len(variants)), strict=True):
        rows, colour = where(ladder, candidate=variant), colours[variant]
        ys = drawing.positions(rows, "operation", operations, offset)
        fills = [colour if verdict in DIFFERENT else "white" for verdict in rows["verdict"]]
        height = 0.64 / len(variants)
        axes.barh(ys, rows["speedup"] - 1, height, 1, color=fills, edgecolor=colour, lw=0.4)
        axes.hlines(ys, rows["low"], rows["high"], color="black", linewidth=0.8)
        if variant == variants[-1]:
            for row, y in zip(records(rows), ys, strict=True):
                # A number is taller than its bar, so it must clear the bar above too.
                beside = where(ladder, operation=row["operation"], candidate=variants[-2:])
                end = max(1, beside[["speedup", "high"]].max().max())
                drawing.value_label(axes, times(row["speedup"]), end, y)
