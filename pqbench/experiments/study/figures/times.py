"""Figures of time itself: how single calls are distributed, and where a whole call goes."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from pqbench.analysis.results import Results
from pqbench.report import drawing, selection
from pqbench.report.chart import Chart, is_narrow
from pqbench.report.selection import names, records, where
from pqbench.report.text import MINUS, code, listing, literal, percent

# The three whose distributions the published study shows.
_HISTOGRAMS = ("invntt", "gen_a", "noise")
_REMAINDER = "remainder"
# With more, their numbers would overlap on a full page.
_MOST_BARS = 4
# A full row is a share of 1, and its floor this many powers of ten less.
_DECADES = 4
_ROW_FLOOR, _ROW_HEIGHT = 0.45, 0.88


def distributions(results: Results) -> Chart:
    timed = results.distributions[results.distributions["median"] > 0]
    selection.require(timed, "the run has no single call that the timer could resolve")
    scheme = selection.lead_scheme(timed)
    measured = names(where(timed, scheme=scheme), "operation")
    operations = selection.prefer(measured, _HISTOGRAMS, len(_HISTOGRAMS))
    data = where(timed, scheme=scheme, operation=operations)
    variants = selection.without_peers(results, data)
    data = where(data, variant=variants)
    colours = drawing.variant_colours(results.setup.plan.variants)

    cells = records(data.drop_duplicates(["operation", "variant"]))
    starred = [c["variant"] for c in cells if selection.needs_care(results, c, c["variant"])]
    figure, panels = drawing.row_panels(
        variants, len(operations), 0.3, banded=False, starred=starred
    )
    for axes, operation in zip(panels, operations, strict=True):
        bins = results.shown(where(data, operation=operation), "left", "right", "median")
        edges = [*bins["left"], *bins["right"]]
        drawing.log_axis(axes, edges, drawing.time_tick, 9 // len(operations))
        for variant in names(bins, "variant"):
            floor = variants.index(variant) + _ROW_FLOOR
            _histogram(axes, where(bins, variant=variant), floor, colours[variant])
        drawing.code_title(axes, operation)
    figure.supxlabel(f"Time of one call ({results.shown_unit}, log scale)")
    caption = (
        f"Times of single calls in {literal(scheme)}, pooled over processes, with the timer's "
        "overhead included. A bar's height is its share of the calls, on a logarithmic scale "
        f"from {percent(10**-_DECADES, 2)} to 100% in each row, so that rare slow calls stay "
        "visible. Dashed lines mark medians. No bin is narrower than the timer's step."
    )
    if starred:
        caption += f" {selection.STARRED}"
    return Chart(figure, caption, data)


def _histogram(axes: Axes, bins: pd.DataFrame, floor: float, colour: str) -> None:
    heights = _ROW_HEIGHT * np.clip(1 + np.log10(bins["share"]) / _DECADES, 0.02, 1)
    # A bin may begin at zero, which a logarithmic axis lacks.
    lefts = bins["left"].clip(lower=axes.get_xlim()[0])
    xs = np.column_stack([lefts, lefts, bins["right"], bins["right"]])
    ys = floor - np.outer(heights, [0, 1, 1, 0])
    bars = PolyCollection(list(np.dstack([xs, ys])), color=colour, linewidth=0.3)
    axes.add_collection(bars, autolim=False)
    axes.axhline(floor, color="#bbbbbb", linewidth=0.4, zorder=0.8)
    median = bins["median"].iloc[0]
    axes.vlines(median, floor, floor - _ROW_HEIGHT, color="black", lw=0.5, ls=(0, (3, 2)))


def breakdown(results: Results) -> Chart:
    reason = "no whole call was measured together with its parts"
    roster = results.roster
    data = selection.require(where(results.breakdown, variant=roster.own), reason)
    scheme = selection.lead_scheme(data)
    featured = selection.featured(results, where(data, scheme=scheme))
    featured = [name for name in featured if name not in dict(roster.sha3_pairs)] or featured
    overlapping = [name for name in featured if roster.is_scheduled(name)]
    replaced = [name for name in overlapping if roster.unscheduled(name) != name]
    variants = [name for name in featured if name not in replaced][:_MOST_BARS]
    shown = where(data, scheme=scheme, variant=variants)
    calls = names(shown, "call")
    timed = names(where(results.centres, operation=names(shown, "part")), "operation")
    parts = [*timed, _REMAINDER]
    colours = drawing.variant_colours(results.setup.plan.variants)
    lowest, highest = min(0, shown["share"].min()), shown["share"].max()
    low, high = lowest - 0.02 * (highest - lowest), highest + 0.25 * (highest - lowest)
    ticks = drawing.linear_ticks(low, high, math.ceil(12 / len(calls)))

    figure, panels = drawing.row_panels(parts, len(calls), 0.04 + 0.1 * len(variants))
    for axes, call in zip(panels, calls, strict=True):
        for variant, offset in zip(variants, drawing.offsets(len(variants), 0.88), strict=True):
            rows = where(shown, call=call, variant=variant)
            ys = drawing.positions(rows, "part", parts, offset)
            axes.barh(ys, rows["share"], 0.78 / len(variants), color=colours[variant])
            # Panels above each other leave their bars too thin for numbers.
            for row, y in () if is_narrow() else zip(records(rows), ys, strict=True):
                drawing.value_label(axes, percent(row["share"]), max(row["share"], 0), y)
        axes.axvline(0, color=drawing.INK, linewidth=0.5)
        axes.axhline(len(parts) - 1.5, color=drawing.INK, linewidth=0.4)
        axes.set_xticks(ticks, [f"{100 * tick:g}%".replace("-", MINUS) for tick in ticks])
        axes.set_xlim(low, high)
        drawing.code_title(axes, call)
    panels[0].get_yticklabels()[-1].set_fontfamily("serif")
    drawing.variant_legend(figure, variants, colours)
    figure.supxlabel("Share of the variant's own time for the whole call")
    caption = (
        f"Where the time of a whole {literal(scheme)} call goes. Each part is timed alone and "
        "multiplied by the number of times that the call does its work; bars, from the top: "
        f"{listing(map(code, variants))}. The remainder is the whole minus "
        "the parts shown: it holds all work that was not timed alone, and is negative where the "
        "parts take longer alone than together. A blank is no part of that call. "
        "Shares are point estimates, with no interval. The CSV file has every breakdown."
    )
    if overlapping:
        caption += (
            f" With lane scheduling ({listing(map(code, overlapping))}) the parts run at "
            "the same time, and the remainder is mostly that gain."
        )
    if replaced:
        caption += " The same kernels are therefore drawn unscheduled."
    return Chart(figure, caption, data)
