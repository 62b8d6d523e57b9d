"""Figures of speedups with their intervals."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.report import drawing, selection
from pqbench.report.chart import MOST_HEIGHT, Chart, is_narrow, new_figure
from pqbench.report.selection import DIFFERENT, names, records, where
from pqbench.report.text import code, listing, percent, span, times
from pqbench.variants import BASELINE, twin_of

_MOST_DECOMPOSED = 12


def decomposition(results: Results) -> Chart:
    ladder = [variant.name for variant in results.roster.platform.ladder]
    on_ladder = where(results.comparisons, baseline=ladder, candidate=ladder)
    baseline, data = selection.against_one_baseline(on_ladder, [ladder[0], BASELINE])
    measured = names(data, "operation")
    chosen = selection.prefer(measured, selection.family(results).main_operations, _MOST_DECOMPOSED)
    operations = [operation for operation in measured if operation in chosen]
    shown = where(data, operation=operations)
    schemes = names(shown, "scheme")
    variants = [variant for variant in ladder if variant in names(shown, "candidate")]
    colours = drawing.variant_colours(variants)

    figure, panels = drawing.row_panels(operations, len(schemes), 0.08 + 0.062 * len(variants))
    for axes, scheme in zip(panels, schemes, strict=True):
        for variant, offset in zip(variants, drawing.offsets(len(variants)), strict=True):
            rows = where(shown, scheme=scheme, candidate=variant)
            ys = drawing.positions(rows, "operation", operations, offset)
            _bars(axes, rows, ys, 0.8 / len(variants), colours[variant])
        # A number is taller than its bar, so it must clear the bar above too.
        _label_speedups(axes, rows, ys, where(shown, scheme=scheme, candidate=variants[-2:]))
        most_ticks = max(3, 18 // len(schemes))
        drawing.speedup_axis(axes, shown, most_ticks, (0.02, 0.08 * len(schemes)))
        axes.set_title(drawing.scheme_label(scheme))
    drawing.variant_legend(figure, variants, colours)
    figure.supxlabel(f"Cumulative speedup over {baseline} (log scale)")
    caption = (
        f"Cumulative speedup over {code(baseline)}, on a logarithmic axis. The bars of an "
        f"operation are, from the top, {listing(map(code, variants))}; the number is "
        "that of the last. Black lines are 95% bootstrap intervals over processes."
        f"{drawing.on_hollow(shown, 'bar')}"
    )
    if len(operations) < len(measured):
        caption += f" Of the {len(measured)} operations, {len(operations)} are drawn."
    return Chart(figure, caption, data)


def hand_simd(results: Results) -> Chart:
    variant, data = selection.hand_written(results)
    operations = names(data.sort_values("speedup", ascending=False, kind="stable"), "operation")
    looks = drawing.scheme_looks(names(data, "scheme"))
    figure, (axes,) = drawing.row_panels(operations, 1, 0.11 + 0.025 * len(looks))
    dots_by_scheme(axes, data, "operation", operations, looks)
    for y, operation in enumerate(operations):
        rows = where(data, operation=operation)
        text = span(rows["speedup"].min(), rows["speedup"].max())
        drawing.value_label(axes, text, rows[["speedup", "high"]].max().max(), y, size=8)
    most_ticks, room = (5, 0.45) if is_narrow() else (9, 0.17)
    drawing.speedup_axis(axes, data, most_ticks, (0.03, room))
    axes.set_xlabel(f"Speedup of {variant} over {BASELINE} (log scale)", size=9)
    drawing.scheme_legend(figure, looks, data)
    caption = (
        f"Speedup of hand-written {code(variant)} over portable {code(BASELINE)}, on a logarithmic "
        "axis, with operations in order of their highest speedup. Numbers give the range over "
        f"the parameter sets measured. {drawing.on_dots(data)}"
    )
    return Chart(figure, caption, data)


def whole_calls(results: Results) -> Chart:
    ours = [*results.roster.own, *results.roster.manifests]
    whole = selection.family(results).whole_calls
    calls = where(results.comparisons, operation=whole, baseline=ours, candidate=ours)
    baseline, data = selection.against_one_baseline(calls, [BASELINE])
    operations = names(data, "operation")
    variants = selection.without_twins(results, data, "candidate")
    looks = drawing.scheme_looks(names(data, "scheme"))
    starred = [
        row["candidate"]
        for row in records(data)
        if selection.needs_care(results, row, baseline, row["candidate"])
    ]
    row_height = 0.08 + 0.1 * len(looks)
    figure, panels = drawing.row_panels(variants, len(operations), row_height, starred=starred)
    for axes, operation in zip(panels, operations, strict=True):
        rows = where(data, operation=operation)
        dots_by_scheme(axes, rows, "candidate", variants, looks, labelled=True)
        drawing.speedup_axis(axes, data, 15 // len(operations), (0.06, 0.1 * len(operations)))
        drawing.code_title(axes, operation)
    figure.supxlabel(f"Speedup over {baseline} (log scale)")
    drawing.scheme_legend(figure, looks, data)
    caption = f"Speedup of whole calls over {code(baseline)}, on a logarithmic axis. "
    caption += drawing.on_dots(data)
    if starred:
        caption += f" {selection.STARRED}"
    return Chart(figure, caption, data)


def cross_parameter(results: Results) -> Chart:
    variant, compared = selection.hand_written(results)
    consistency = where(results.consistency, baseline=BASELINE, candidate=variant)
    if consistency.empty:
        raise Unavailable("no parameter-free operation was measured in two parameter sets")
    data = compared.merge(consistency[["operation", "spread", "differs"]], on="operation")
    schemes = names(data, "scheme")
    looks = drawing.scheme_looks(schemes)
    figure = new_figure(1)
    columns = 1 if is_narrow() else min(3, len(consistency))
    lines = math.ceil(len(consistency) / columns)
    figure.set_figheight(min(0.45 + lines * (0.65 + 0.17 * len(schemes)), MOST_HEIGHT))
    for index, row in enumerate(records(consistency)):
        axes = figure.add_subplot(lines, columns, index + 1)
        rows = where(data, operation=row["operation"])
        for y, scheme in enumerate(schemes):
            point = where(rows, scheme=scheme)
            drawing.dots(axes, point, [y] * len(point), looks[scheme])
        values = [*rows["speedup"], *rows["low"], *rows["high"]]
        drawing.log_axis(axes, values, drawing.ratio_tick, 4, (0.15, 0.15))
        axes.set_yticks(range(len(schemes)), drawing.short_scheme_labels(schemes))
        axes.set_ylim(len(schemes) - 0.5, -0.5)
        axes.grid(axis="x")
        axes.set_title(drawing.code_label(row["operation"]), family=drawing.CODE_FONT, loc="left")
        finding = f"spread {percent(row['spread'])}" + (", differs" if row["differs"] else "")
        axes.set_title(finding, loc="right", size=7.5)
    figure.supxlabel(f"Speedup of {variant} over {BASELINE}")
    drawing.scheme_legend(figure, looks, data)
    caption = (
        f"Speedup of {code(variant)} over {code(BASELINE)} for operations that do the same work "
        "in every parameter set. Each panel has its own logarithmic scale. The spread is the "
        "excess of the highest speedup over the lowest. "
        f"{drawing.on_dots(data)}"
    )
    if data["differs"].any():
        caption += " “Differs” marks a spread that a test finds beyond the threshold."
    return Chart(figure, caption, data)


def twins(results: Results) -> Chart:
    compared = results.comparisons
    controls = [name for name in names(compared, "candidate") if twin_of(name)]
    data = selection.require(where(compared, candidate=controls), selection.NO_TWINS)
    floors = selection.keyed(results.twins, "twin")
    operations = names(data, "operation")
    looks = drawing.scheme_looks(names(data, "scheme"))
    starred = names(data[data["unchecked"]], "operation")
    row_height = 0.09 + 0.025 * len(looks)
    figure, panels = drawing.row_panels(operations, len(controls), row_height, starred=starred)
    for axes, twin in zip(panels, controls, strict=True):
        floor = floors[twin,]["noise_floor"]
        axes.axvspan(1 - floor, 1 + floor, color="#F0E442", alpha=0.3, linewidth=0, zorder=0.2)
        dots_by_scheme(axes, where(data, candidate=twin), "operation", operations, looks)
        drawing.speedup_axis(axes, data, max(3, 10 // len(controls)))
        drawing.code_title(axes, twin, 60 // len(controls))
    figure.supxlabel("Apparent speedup of the twin over its original (log scale)")
    drawing.scheme_legend(figure, looks, data)
    caption = (
        "The control: each twin against the variant whose source and flags it shares. The band is "
        "the twin's noise floor, the 95th percentile of the distance from 1×. "
        f"{drawing.on_dots(data)}"
    )
    if data["verdict"].isin(DIFFERENT).any():
        caption += " A filled marker is a false alarm."
    if starred:
        caption += " A star marks answers that could not be checked."
    return Chart(figure, caption, data)


def dots_by_scheme(
    axes: Axes,
    data: pd.DataFrame,
    column: str,
    order: Sequence[str],
    looks: Mapping[str, drawing.Look],
    *,
    labelled: bool = False,
) -> None:
    for (scheme, look), offset in zip(looks.items(), drawing.offsets(len(looks)), strict=True):
        rows = where(data, scheme=scheme)
        ys = drawing.positions(rows, column, order, offset)
        drawing.dots(axes, rows, ys, look)
        if labelled:
            _label_speedups(axes, rows, ys, rows[:0])


def _bars(axes: Axes, rows: pd.DataFrame, ys: list[float], height: float, colour: str) -> None:
    fills = [colour if verdict in DIFFERENT else "white" for verdict in rows["verdict"]]
    axes.barh(ys, rows["speedup"] - 1, 0.8 * height, 1, color=fills, edgecolor=colour, lw=0.4)
    axes.hlines(ys, rows["low"], rows["high"], color="black", linewidth=0.8)


def _label_speedups(
    axes: Axes, rows: pd.DataFrame, ys: list[float], neighbours: pd.DataFrame
) -> None:
    for row, y in zip(records(rows), ys, strict=True):
        beside = where(neighbours, operation=row["operation"])["high"]
        # Right of the line at 1× too, which would strike through the number.
        x = float(np.nanmax([row["speedup"], row["high"], *beside, 1]))
        drawing.value_label(axes, times(row["speedup"]), x, y)
