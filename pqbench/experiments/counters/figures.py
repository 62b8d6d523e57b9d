"""Bar charts of hardware events and of energy, where the machine could measure them."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pqbench.analysis.families import family_of
from pqbench.analysis.results import Results
from pqbench.report import drawing, selection
from pqbench.report.chart import Chart
from pqbench.report.selection import names, where
from pqbench.report.text import code, listing, literal, significant
from pqbench.variants import BASELINE, KNOWN, REBUILT

_TITLES = {
    "cycles": "Core cycles",
    "instructions": "Instructions",
    "ipc": "Instructions per cycle",
    "branches": "Branches",
    "branch_misses": "Branch misses",
    "l1d_misses": "L1 data misses",
    "l1i_misses": "L1 instruction misses",
    "l2_misses": "L2 misses",
    "llc_misses": "Last-level misses",
}
# These span orders of magnitude, unless one is lost in its control.
_LOGARITHMIC = ("cycles", "instructions", "branches")
_OPERATIONS = ("ntt", "invntt", "basemul", "frommsg", "gen_a", "noise", "keccak")
_VARIANTS = (BASELINE, *(name for name in REBUILT if KNOWN[name].hand_written))
_MOST_OPERATIONS, _MOST_VARIANTS = 10, 5
_INTERVALS = "Black lines are 95% bootstrap intervals over processes."


def _counters(events: Sequence[str], subject: str, results: Results) -> Chart:
    data = where(results.counters, event=events)
    selection.require(data, f"the run has no hardware counts of {subject}")
    shown, bars = _choose(results, data)
    panels = {
        _TITLES[event]: (rows, event in _LOGARITHMIC and _positive(rows))
        for event in events
        if len(rows := where(shown, event=event))
    }
    caption = (
        f"Hardware counts of {subject} for one call of {bars}. The harness's own events are "
        f"subtracted. {_INTERVALS}"
    )
    if logarithmic := [title.lower() for title, (_, log) in panels.items() if log]:
        caption += f" The scale of {listing(logarithmic)} is logarithmic."
    if absent := [code(event) for event in events if _TITLES[event] not in panels]:
        caption += f" Not measured: {listing(absent)}."
    return Chart(_draw(results, shown, panels), caption, data)


core = partial(_counters, ("cycles", "instructions", "ipc"), "cycles and instructions")
branches = partial(_counters, ("branches", "branch_misses"), "branches")
caches = partial(_counters, ("l1d_misses", "l1i_misses", "l2_misses", "llc_misses"), "cache misses")


def energy(results: Results) -> Chart:
    data = selection.require(results.energy, "the run has no readings of energy")
    shown, bars = _choose(results, data)
    package = where(shown, zone="package")
    quantities = {
        "Package (microjoules)": (package, ("joules", "low", "high"), 1e6),
        "DRAM (microjoules)": (where(shown, zone="dram"), ("joules", "low", "high"), 1e6),
        "Energy-delay product (nJ s)": (package, ("edp", "edp_low", "edp_high"), 1e9),
    }
    panels = {
        title: (rows.assign(value=rows[v] * by, low=rows[lo] * by, high=rows[hi] * by), False)
        for title, (rows, (v, lo, hi), by) in quantities.items()
        if len(rows)
    }
    caption = (
        f"Energy above idle, by RAPL, for one call of {bars}. The energy-delay product is the "
        f"package's energy times the call's time. {_INTERVALS}"
    )
    return Chart(_draw(results, shown, panels), caption, data)


def _choose(results: Results, data: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """The rows to draw, and the words for them."""
    scheme = selection.lead_scheme(data)
    rows = where(data, scheme=scheme)
    variants = selection.featured(results, rows)
    variants = selection.prefer(variants, _VARIANTS, _MOST_VARIANTS)
    favourites = (*family_of(scheme).whole_calls, *_OPERATIONS)
    rows = where(rows, variant=variants)
    operations = selection.prefer(names(rows, "operation"), favourites, _MOST_OPERATIONS)
    order = listing(map(code, selection.in_plan_order(results, variants)))
    words = f"{literal(scheme)}; the bars of an operation are, from the top, {order}"
    return where(rows, operation=operations), words


def _draw(
    results: Results, shown: pd.DataFrame, panels: dict[str, tuple[pd.DataFrame, bool]]
) -> Figure:
    operations = names(shown, "operation")
    variants = selection.in_plan_order(results, names(shown, "variant"))
    colours = drawing.variant_colours(results.roster.variants)
    figure, all_axes = drawing.row_panels(operations, len(panels), 0.06 + 0.085 * len(variants))
    figure.set_figheight(figure.get_figheight() - 0.3)
    for axes, (title, (panel, logarithmic)) in zip(all_axes, panels.items(), strict=True):
        for variant, offset in zip(variants, drawing.offsets(len(variants)), strict=True):
            rows = where(panel, variant=variant)
            ys = drawing.positions(rows, "operation", operations, offset)
            axes.barh(ys, rows["value"], 0.8 / len(variants), color=colours[variant], linewidth=0)
            axes.hlines(ys, rows["low"], rows["high"], color=drawing.INK, linewidth=0.6)
            ends = rows[["value", "high"]].max(axis=1).clip(lower=0)
            for value, end, y in zip(rows["value"], ends, ys, strict=True):
                drawing.value_label(axes, _label(value), end, y, 5.5)
        _scale(axes, panel, logarithmic, 12 // len(panels))
        axes.set_title(title)
    drawing.variant_legend(figure, variants, colours)
    return figure


def _positive(rows: pd.DataFrame) -> bool:
    return not (rows[["value", "low"]] <= 0).to_numpy().any()


def _label(value: float) -> str:
    return significant(value) if abs(value) >= 0.1 else significant(value, 1)


def _scale(axes: Axes, rows: pd.DataFrame, logarithmic: bool, most_ticks: int) -> None:
    values = pd.concat([rows["value"], rows["low"], rows["high"]]).dropna()
    if logarithmic:
        drawing.log_axis(
            axes, [values.min() / 2, *values], drawing.time_tick, most_ticks, (0, 0.25)
        )
        return
    low, high = min(values.min(), 0), max(values.max(), 0) or 1
    high += 0.3 * (high - low)
    ticks = drawing.linear_ticks(low, high, most_ticks)
    axes.set_xticks(ticks, map(drawing.time_tick, ticks))
    axes.set_xlim(low, high)
