"""The figure of a call whose input decides its work, such as signing."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from pqbench.analysis.results import Results
from pqbench.report import drawing, selection
from pqbench.report.chart import Chart, new_figure
from pqbench.report.selection import names, where
from pqbench.report.text import code, literal
from pqbench.schemes import describe

_MOST_VARIANTS = 5


def strata(results: Results) -> Chart:
    data = selection.require(results.strata, "the run has no call whose attempts are known")
    scheme = selection.lead_scheme(data)
    operation = names(where(data, scheme=scheme), "operation")[0]
    rows = where(data, scheme=scheme, operation=operation)
    variants = selection.contenders(results, rows)[:_MOST_VARIANTS]
    colours = drawing.variant_colours(variants)
    counted = describe(scheme, operation).stratum
    bins = where(results.distributions, scheme=scheme, operation=operation, variant=variants)

    figure = new_figure(2.5)
    shares, times, tail = figure.subplots(1, 3)
    first = where(rows, variant=variants[0])
    shares.bar(first["stratum"], first["share"], color="#999999", linewidth=0)
    for variant in variants:
        own, colour = where(rows, variant=variant), colours[variant]
        times.plot(own["stratum"], own["median"], "o", color=colour, markersize=1.6)
        times.vlines(own["stratum"], own["p05"], own["p95"], color=colour, linewidth=0.6)
        _survival(tail, where(bins, variant=variant), colour)
    for axes in (shares, times):
        axes.set_xlabel(counted.capitalize())
        axes.set_xlim(left=0)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    drawing.log_axis(tail, [*bins["left"], *bins["right"]], drawing.time_tick, 4)
    tail.set_xlabel(f"Time ({results.unit})")
    for axes, title in ((shares, "Share of calls"), (tail, "Share that takes longer")):
        _log_y(axes, title, FuncFormatter(lambda share, _: f"{100 * share:g}%"), (1,))
    ticks = FuncFormatter(lambda time, _: drawing.time_tick(time))
    _log_y(times, f"Time ({results.unit})", ticks, (1, 3))
    drawing.variant_legend(figure, variants, colours)
    caption = (
        f"Single calls of {code(operation)} in {literal(scheme)}, pooled over processes. Left: how "
        f"many {counted} the {first['samples'].sum():,} calls took. Middle: the median time for "
        f"each number of {counted}, with a line from the 5th to the 95th percentile. Right: the "
        "tail, as the share of calls that take longer than a given time. Shares and times are on "
        "logarithmic scales. The CSV file has every variant and parameter set."
    )
    return Chart(figure, caption, data)


def _survival(axes: Axes, bins: pd.DataFrame, colour: str) -> None:
    beyond = bins["share"].to_numpy()[::-1].cumsum()[::-1]
    axes.step(bins["left"], beyond, where="pre", color=colour, linewidth=0.9)


def _log_y(axes: Axes, title: str, ticks: FuncFormatter, mantissas: tuple[int, ...]) -> None:
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=mantissas))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(ticks)
    axes.grid(axis="y")
    axes.set_title(title)
