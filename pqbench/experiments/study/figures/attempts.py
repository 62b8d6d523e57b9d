"""The figure and the table of a call whose input decides its work, such as signing."""

import math
from collections.abc import Callable

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from pqbench.analysis.cells import mean_rate
from pqbench.analysis.results import Results
from pqbench.report import drawing, grid, selection
from pqbench.report.chart import Chart, side_by_side
from pqbench.report.selection import keyed, names, where
from pqbench.report.table import Column, Row, Section, Table
from pqbench.report.text import code, literal, significant
from pqbench.schemes import describe

_MOST_VARIANTS = 5
_LINE = {"fixed": "Fixed", "each": "Each"}
_SPREAD = {"mean": "Mean", "median": "Median", "p99": "99th pct.", "longest": "Longest"}


def strata(results: Results) -> Chart:
    data = selection.require(results.strata, "the run has no call whose attempts are known")
    scheme = selection.lead_scheme(data)
    operation = names(where(data, scheme=scheme), "operation")[0]
    rows = results.shown(where(data, scheme=scheme, operation=operation), "p05", "median", "p95")
    variants = selection.contenders(results, rows)[:_MOST_VARIANTS]
    colours = drawing.variant_colours(variants)
    counted = describe(scheme, operation).stratum
    bins = where(results.distributions, scheme=scheme, operation=operation, variant=variants)
    bins = results.shown(bins, "left", "right")

    figure, (shares, times, tail) = side_by_side(3, 2.1)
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
    tail.set_xlabel(f"Time ({results.shown_unit})")
    for axes, title in ((shares, "Share of calls"), (tail, "Share that takes longer")):
        _log_y(axes, title, FuncFormatter(lambda share, _: f"{100 * share:g}%"), (1,))
    ticks = FuncFormatter(lambda time, _: drawing.time_tick(time))
    _log_y(times, f"Time ({results.shown_unit})", ticks, (1, 3))
    drawing.variant_legend(figure, variants, colours)
    caption = (
        f"Single calls of {code(operation)} in {literal(scheme)}, pooled over processes. First: "
        f"how many {counted} the {first['samples'].sum():,} calls took. Second: the median time "
        f"for each number of {counted}, with a line from the 5th to the 95th percentile. Third: "
        "the tail, as the share of calls that take longer than a given time. Shares and times are "
        "on logarithmic scales."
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


def tails(results: Results) -> Table:
    data = selection.require(results.tails, "the run has no call whose work depends on its input")
    operation = describe(data["scheme"].iloc[0], data["operation"].iloc[0])
    microseconds = 1e6 / mean_rate(results.processes)
    rows: list[Row] = []
    for scheme in names(data, "scheme"):
        block = where(data, scheme=scheme, operation=operation.name)
        found = keyed(block, "variant")
        rows.append(Section(f"{grid.scheme_cell(scheme)}, {block['samples'].min():,} calls each"))
        for variant in selection.contenders(results, block):
            row = found[variant,]
            counts = [_known(row["mean_stratum"]), _known(row["highest_stratum"], "{:.0f}".format)]
            times = (_known(row[column] * microseconds) for column in _LINE | _SPREAD)
            rows.append([grid.name_cell(variant), *counts, *times])
    groups = {
        operation.stratum.capitalize(): ("Mean", "Most"),
        "Cost in µs": tuple(_LINE.values()),
        "Time of a call in µs": tuple(_SPREAD.values()),
    }
    columns = [Column(heading, group=group) for group in groups for heading in groups[group]]
    caption = (
        f"The cost of {operation.description}, pooled over processes. A line through the median "
        f"times gives the fixed cost, and that of each of the {operation.stratum}. These are point "
        "estimates, and the longest call may include an interrupt. The CSV file has every "
        f"variant, in {results.unit}."
    )
    if any(grid.ABSENT in row for row in rows if not isinstance(row, Section)):
        caption += f" A dash stands where the {operation.stratum} are unknown."
    return Table(caption, [Column("Variant", left=True), *columns], rows, data)


def _known(value: float, write: Callable[[float], str] = significant) -> str:
    return grid.ABSENT if math.isnan(value) else write(value)
