"""The published study's figures and its table, in the form that its readers know."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from pqbench.analysis import published
from pqbench.analysis.comparisons import between
from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis.claims.claim import TOLERANCE
from pqbench.report import drawing, grid, selection
from pqbench.report.chart import Chart, is_narrow, new_figure, side_by_side
from pqbench.report.selection import keyed, names, records, where
from pqbench.report.table import Table
from pqbench.report.text import MINUS, code, listing, literal, times
from pqbench.variants import BASELINE, UNOPTIMISED

_HISTOGRAMS = ("invntt", "gen_a", "noise")
_INTERVALS = "Black lines are 95% intervals, most of them too short to see."
# Points that are further than this factor from the diagonal are named.
_FAR = 2


def _by_hand(results: Results, operations: Sequence[str]) -> tuple[str, pd.DataFrame]:
    """Our counterpart of the study's vector code, and its speedups from the highest down."""
    pair = results.roster.as_published
    rows = where(between(results.comparisons, pair), operation=operations, scheme=published.SCHEMES)
    if not set(pair) <= set(results.roster.own):
        raise Unavailable(selection.why_not_compared(results, *pair))
    selection.require(rows, "the run measures none of the published study's operations")
    first = rows.groupby("operation")["speedup"].transform("first")
    return pair[1], rows.loc[first.sort_values(ascending=False, kind="stable").index]


def _bars(
    axes: Axes, rows: pd.DataFrame, order: list[str], place: tuple[float, float], colour: str
) -> None:
    """One bar in each operation's group. `place` is its offset and its width."""
    xs = drawing.positions(rows, "operation", order, place[0])
    axes.bar(xs, rows["speedup"] - 1, place[1], 1, color=colour, linewidth=0)
    axes.vlines(xs, rows["low"], rows["high"], color="black", linewidth=0.7)


def _folded(operations: Iterable[str]) -> list[str]:
    return [name.replace("indcpa_", "indcpa_\n") for name in operations]


def _label_groups(axes: Axes, operations: list[str], rotation: int) -> None:
    labels = operations if rotation else _folded(operations)
    slant: dict[str, Any] = (
        {"rotation": rotation, "ha": "right", "rotation_mode": "anchor"} if rotation else {}
    )
    axes.set_xticks(range(len(operations)), labels, family=drawing.CODE_FONT, size=7, **slant)
    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.yaxis.set_minor_locator(NullLocator())
    axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: drawing.ratio_tick(value)))
    axes.axhline(1, color=drawing.INK, linewidth=0.5)
    axes.grid(axis="y")


def _set_legend(chart: Chart, looks: dict[str, drawing.Look]) -> Chart:
    keys = [Patch(color=look.colour, linewidth=0) for look in looks.values()]
    drawing.legend(chart.figure, keys, list(looks))
    return chart


def distributions(results: Results) -> Chart:
    variant, _ = _by_hand(results, published.TABLE)
    timed = results.distributions[results.distributions["median"] > 0]
    timed = where(timed, variant=[BASELINE, variant], operation=_HISTOGRAMS)
    scheme = names(selection.require(timed, "the timer resolved none of these calls"), "scheme")[0]
    data = where(timed, scheme=scheme)
    operations = [name for name in _HISTOGRAMS if name in names(data, "operation")]
    colours = _colours([BASELINE, variant])
    figure, panels = side_by_side(len(operations), 1.65, sharey=True)
    for axes, operation in zip(panels, operations, strict=True):
        bins = results.shown(where(data, operation=operation), "left", "right", "median")
        for name, own in bins.groupby("variant"):
            widths, colour = own["right"] - own["left"], colours[str(name)]
            axes.bar(
                own["left"],
                100 * own["share"],
                widths,
                align="edge",
                color=colour,
                ec=colour,
                lw=0.3,
            )
            axes.axvline(own["median"].iloc[0], color="black", lw=0.5, ls=(0, (3, 2)))
        drawing.log_axis(axes, [*bins["left"], *bins["right"]], drawing.time_tick, 5)
        axes.set_yscale("log")
        axes.set_yticks([0.1, 1, 10, 100], ["0.1%", "1%", "10%", "100%"])
        axes.yaxis.set_minor_locator(NullLocator())
        axes.set_ylim(0.03, 100)
        drawing.code_title(axes, operation)
    panels[0].set_ylabel("Share of calls")
    figure.supxlabel(f"Time of one call ({results.shown_unit})")
    drawing.variant_legend(figure, list(colours), colours)
    caption = (
        f"Times of single calls in {literal(scheme)}, with the timer's overhead included. "
        "Both axes are logarithmic, and dashed lines mark medians."
    )
    return Chart(figure, caption, data)


def _colours(variants: list[str]) -> dict[str, str]:
    """The last is the hand-written code, in its full colour even if it is unscheduled."""
    return drawing.variant_colours(variants) | {variants[-1]: "#009E73"}


def decomposition(results: Results) -> Chart:
    variant, _ = _by_hand(results, published.TABLE)
    variants = ["o3-novec", BASELINE, variant]
    data = where(results.comparisons, baseline=UNOPTIMISED, candidate=variants)
    data = where(data, operation=published.TABLE, scheme=published.SCHEMES)
    selection.require(data, selection.why_not_compared(results, UNOPTIMISED, variant))
    top = where(data, candidate=variant).sort_values(["speedup"], ascending=False)
    order = list(dict.fromkeys([*names(top, "operation"), *names(data, "operation")]))
    variants = [name for name in variants if name in names(data, "candidate")]
    schemes, colours = names(data, "scheme"), _colours(variants)
    figure, panels = side_by_side(len(schemes), 2.3, sharey=True)
    for axes, scheme in zip(panels, schemes, strict=True):
        for name, offset in zip(variants, drawing.offsets(len(variants)), strict=True):
            rows = where(data, scheme=scheme, candidate=name)
            _bars(axes, rows, order, (offset, 0.8 / len(variants)), colours[name])
        _label_groups(axes, order, 65)
        axes.set_title(scheme)
    panels[0].set_ylabel(f"Speedup over {UNOPTIMISED}")
    drawing.variant_legend(figure, variants, colours)
    caption = f"Cumulative speedup over unoptimised code, on a logarithmic axis. {_INTERVALS}"
    return Chart(figure, caption, data)


def speedups(results: Results) -> Chart:
    variant, data = _by_hand(results, published.TABLE)
    order, looks = names(data, "operation"), drawing.scheme_looks(names(data, "scheme"))
    figure, (axes,) = side_by_side(1, 1.9)
    for (scheme, look), offset in zip(looks.items(), drawing.offsets(len(looks)), strict=True):
        _bars(axes, where(data, scheme=scheme), order, (offset, 0.8 / len(looks)), look.colour)
    _label_groups(axes, order, 50 if is_narrow() else 0)
    axes.set_ylabel(f"Speedup over {BASELINE}")
    caption = (
        f"Speedup of hand-written code ({code(variant)}) over portable C ({code(BASELINE)}), on a "
        f"logarithmic axis. {_INTERVALS}"
    )
    return _set_legend(Chart(figure, caption, data), looks)


def speedup_table(results: Results) -> Table:
    variant, data = _by_hand(results, tuple(published.SPEEDUPS))
    data = data.merge(results.replication[["scheme", "operation", "published"]])
    cells: grid.CellMakers = {
        "Speedup": grid.noted_ratio,
        "95% CI": grid.bounds,
        "Study": lambda row: f"{row['published']}×",
    }
    caption = (
        f"Speedup of {code(variant)} over {code(BASELINE)}, with its interval (CI), beside the "
        "published speedup of other code on another processor."
    )
    return Table(caption, *grid.by_scheme(data, cells), data)


def deltas(results: Results) -> Chart:
    variant, data = _by_hand(results, published.TABLE)
    operations, schemes = names(data, "operation"), names(data, "scheme")
    values = data.pivot(index="scheme", columns="operation", values="cliffs_delta")
    values = values.loc[schemes, operations]
    figure = new_figure(0.5 + 0.17 * len(schemes))
    if is_narrow():
        values = values.T
        figure.set_figheight(0.45 + 0.17 * len(operations))
    axes = figure.subplots()
    edges = (np.arange(size + 1) - 0.5 for size in reversed(values.shape))
    axes.pcolormesh(*edges, values, cmap="RdBu", vmin=-1, vmax=1, ec="white", lw=0.5)
    for (y, x), delta in np.ndenumerate(values.to_numpy()):
        text, colour = f"{delta:+.3f}".replace("-", MINUS), "white" if abs(delta) > 0.6 else "black"
        axes.text(
            x, y, text * bool(np.isfinite(delta)), ha="center", va="center_baseline", c=colour
        )
    axes.set_xticks(
        range(values.shape[1]), _folded(values.columns), family=drawing.CODE_FONT, size=7
    )
    axes.set_yticks(range(values.shape[0]), values.index, family=drawing.CODE_FONT, size=7)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    caption = (
        f"Cliff's δ. At +1, every sample of {code(variant)} is below every sample of "
        f"{code(BASELINE)}; at 0, either is as likely to be the lower. A sample of a short "
        "operation is the mean of a batch of calls, so single calls can overlap more."
    )
    return Chart(figure, caption, data)


def parameter_sets(results: Results) -> Chart:
    variant, data = _by_hand(results, published.ARITHMETIC)
    operations, schemes = names(data, "operation"), names(data, "scheme")
    if len(schemes) < 2:
        raise Unavailable("the run has one parameter set")
    looks, found = drawing.scheme_looks(schemes), keyed(data, "operation", "scheme")
    figure, panels = side_by_side(len(operations), 1.3)
    for axes, operation in zip(panels, operations, strict=True):
        for x, scheme in enumerate(schemes):
            if row := found.get((operation, scheme)):
                axes.bar(x, row["speedup"], 0.7, color=looks[scheme].colour)
                axes.vlines(x, row["low"], row["high"], color="black", linewidth=0.7)
                top = np.nanmax([row["speedup"], row["high"]])
                axes.annotate(
                    times(row["speedup"]),
                    (x, top),
                    (0, 2),
                    textcoords="offset points",
                    ha="center",
                    size=7,
                )
        axes.set_xticks(range(len(schemes)), drawing.short_scheme_labels(schemes))
        axes.set_yticks([])
        axes.spines["left"].set_visible(False)
        axes.margins(y=0.22)
        drawing.code_title(axes, operation)
    caption = (
        f"Speedup of {code(variant)} over {code(BASELINE)} on the study's arithmetic, in each "
        f"parameter set of ML-KEM. Each panel has its own scale, from zero. {_INTERVALS}"
    )
    return Chart(figure, caption, data)


def agreement(results: Results) -> Chart:
    """Published against measured."""
    sides = {
        "PQClean's adaptation": results.close_replication,
        "Our code": results.replication,
    }
    sides = {name: rows for name, rows in sides.items() if len(rows)}
    if not sides:
        raise Unavailable("the run has none of the published study's comparisons")
    data = pd.concat(sides.values())
    figure, panels = side_by_side(len(sides), 2.5, sharey=True)
    values = [1, *data["published"], *data["speedup"]]
    ends = np.array([min(values) / 1.3, max(values) * 1.3])
    looks = drawing.scheme_looks(names(data, "scheme"))
    for axes, (title, rows) in zip(panels, sides.items(), strict=True):
        axes.fill_between(ends, ends / TOLERANCE, ends * TOLERANCE, color="#e8e8e8", linewidth=0)
        axes.plot(ends, ends, color=drawing.INK, linewidth=0.5)
        for row in records(rows):
            look = looks[row["scheme"]]
            axes.scatter(
                row["published"],
                row["speedup"],
                s=11,
                c=look.colour,
                marker=look.marker,
                lw=0,
                zorder=3,
            )
        far = rows[(rows["ratio"] > _FAR) | (rows["ratio"] < 1 / _FAR)]
        for operation, points in far.groupby("operation"):
            place = points["published"].min(), points["speedup"].median()
            axes.annotate(
                str(operation),
                place,
                (-4, 0),
                textcoords="offset points",
                ha="right",
                va="center",
                size=7,
                family=drawing.CODE_FONT,
                in_layout=False,
            )
        axes.set(xscale="log", yscale="log", xlim=ends, ylim=ends, title=title)
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(LogLocator(subs=(1, 3)))
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter(FuncFormatter(lambda value, _: drawing.ratio_tick(value)))
    panels[0].set_ylabel("Speedup here")
    figure.supxlabel("Published speedup")
    drawing.scheme_legend(figure, looks, data[:0])
    pairs = listing(f"{code(b)} over {code(a)}" for a, b in selection.pairs(data))
    caption = (
        f"Speedups measured here ({pairs}) against the published ones, a point for each operation "
        f"and parameter set. On the diagonal they are equal; the band is a factor of "
        f"{TOLERANCE} either way."
    )
    return Chart(figure, caption, data)
