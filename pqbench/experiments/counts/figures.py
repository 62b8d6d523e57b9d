"""Figures of what the variants execute, and of how that explains their speedups."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from pqbench.analysis.results import Results
from pqbench.experiments.counts import shown as counted
from pqbench.experiments.counts.analysis import PEER
from pqbench.records.counts import CLASSES, WIDTHS
from pqbench.report import drawing
from pqbench.report.chart import Chart, is_narrow, new_figure
from pqbench.report.selection import names, where
from pqbench.report.text import code, listing, literal
from pqbench.variants import UNOPTIMISED

_FEWER, _QUICKER = "#0072B2", "#E69F00"
_CALL_COLOURS = ("#88CCEE", "#332288", "#CC6677")
_MIX_COLOURS = {
    CLASSES: ("#332288", "#88CCEE", "#44AA99", "#DDCC77", "#CC6677", "#882255", "#BBBBBB"),
    WIDTHS: ("#FEE6CE", "#FDAE6B", "#E6550D", "#7F2704"),
}
_ABOVE: dict[str, Any] = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "borderaxespad": 0.1}


def _bands(
    labels: Mapping[str, Sequence[str]], columns: int, row_height: float
) -> tuple[Figure, list[list[Axes]]]:
    """A band of panels for each scheme, with its rows of labels."""
    heights = [len(rows) for rows in labels.values()]
    figure = new_figure(0.5 + 0.55 * len(heights) + row_height * sum(heights))
    grid = figure.subplots(len(heights), columns, squeeze=False, height_ratios=heights)
    for band, (scheme, rows) in zip(grid, labels.items(), strict=True):
        drawing.label_rows(band, rows)
        band[0].tick_params(axis="y", labelsize=7)
        band[0].set_ylabel(drawing.scheme_label(scheme))
    return figure, [list(band) for band in grid]


def _keys(colours: Sequence[str]) -> list[Patch]:
    return [Patch(color=colour, linewidth=0) for colour in colours]


def mechanism(results: Results) -> Chart:
    reason = "the run has no speedup of a whole call whose two sides were counted"
    blocks = counted.calls_by_scheme(results.mechanism, reason)
    blocks = {scheme: rows.assign(pair=_pair_labels(rows)) for scheme, rows in blocks.items()}
    pairs = {scheme: names(rows, "pair") for scheme, rows in blocks.items()}
    columns = max(rows["operation"].nunique() for rows in blocks.values())
    figure, bands = _bands(pairs, columns, 0.3)
    for band, (scheme, block) in zip(bands, blocks.items(), strict=True):
        values = block[["speedup", "low", "high", "fewer", "quicker"]].to_numpy().ravel()
        for axes, call in zip(band, names(block, "operation"), strict=False):
            rows = where(block, operation=call)
            for column, colour, offset in (("fewer", _FEWER, -0.25), ("quicker", _QUICKER, 0)):
                ys = drawing.positions(rows, "pair", pairs[scheme], offset)
                axes.barh(ys, rows[column] - 1, 0.24, left=1, color=colour)
            ys = drawing.positions(rows, "pair", pairs[scheme], 0.27)
            drawing.dots(axes, rows, ys, drawing.Look(drawing.INK, "o"))
            drawing.log_axis(axes, [1, *values], drawing.ratio_tick, 15 // columns)
            axes.axvline(1, color=drawing.INK, linewidth=0.5)
            drawing.code_title(axes, call)
    dot = bands[0][0].scatter([], [], s=10, color=drawing.INK)
    labels = ["fewer instructions", "less time per instruction", "their product, the speedup"]
    drawing.legend(figure, [*_keys([_FEWER, _QUICKER]), dot], labels)
    figure.supxlabel("Factor (log scale; right is a gain)")
    caption = (
        "Each speedup as two factors: the ratio of retired instructions, and the ratio of time "
        "per instruction. On this scale the two bars add up to the dot, which has its 95% "
        f"interval.{drawing.on_hollow(pd.concat(blocks.values()), 'dot')} The CSV file has every "
        "operation."
    )
    return Chart(figure, caption, results.mechanism)


def _pair_labels(rows: pd.DataFrame) -> list[str]:
    return [
        f"{drawing.code_label(candidate)}\nover "
        + ("the fastest peer" if kind == PEER else drawing.code_label(baseline))
        for kind, baseline, candidate in rows[["kind", "baseline", "candidate"]].to_numpy()
    ]


def executed(results: Results) -> Chart:
    titles = {
        "retired_instructions": "Instructions",
        "branches": "Branches",
        "memory_operands": "Memory operands",
    }
    caption = (
        "Retired instructions, branches and memory operands of one call, averaged over inputs."
    )
    return _bars(results, titles, caption, without=UNOPTIMISED)


def footprint(results: Results) -> Chart:
    titles = {"stack_bytes": "Peak stack in bytes", "code_bytes": "Executed code in bytes"}
    caption = (
        "The deepest stack of a call, and the size of the instructions that it executes on any of "
        "the inputs. Neither includes constants or the heap."
    )
    return _bars(results, titles, caption)


def _bars(results: Results, titles: Mapping[str, str], caption: str, without: str = "") -> Chart:
    blocks = counted.calls_by_scheme(results.counts)
    everyone = {scheme: counted.variants(results, rows) for scheme, rows in blocks.items()}
    shown = {s: [v for v in all_ if v != without] or all_ for s, all_ in everyone.items()}
    figure, bands = _bands(_labels(shown), len(titles), 0.2)
    for band, (scheme, block) in zip(bands, blocks.items(), strict=True):
        block = where(block, variant=shown[scheme])
        calls = names(block, "operation")
        for axes, (column, title) in zip(band, titles.items(), strict=True):
            for call, colour, offset in zip(
                calls, _CALL_COLOURS, drawing.offsets(len(calls)), strict=False
            ):
                rows = where(block, operation=call)
                ys = drawing.positions(rows, "variant", shown[scheme], offset)
                axes.barh(ys, rows[column], 0.8 / len(calls), color=colour)
            end = 1.03 * max(block[column].max(), 1)
            ticks = drawing.linear_ticks(0, end, (6 if is_narrow() else 12) // len(titles))
            axes.set_xticks(ticks, map(drawing.time_tick, ticks))
            axes.set(xlim=(0, end), xlabel=textwrap.fill(title, 13 if is_narrow() else 40))
        keys, font = _keys(_CALL_COLOURS[: len(calls)]), {"family": drawing.CODE_FONT}
        corner: dict[str, Any] = _ABOVE | {"loc": "lower right", "bbox_to_anchor": (1, 1)}
        legend = band[-1].legend(keys, [""] * len(calls), ncols=len(calls), prop=font, **corner)
        legend.set_in_layout(False)
        band[0].set_title(" ")
        for text, call in zip(legend.get_texts(), calls, strict=True):
            text.set_text(drawing.code_label(call))
    if shown != everyone:
        caption += f" {code(without)} would dwarf the rest, and is in the CSV file only."
    return Chart(figure, caption, results.counts[["scheme", "operation", "variant", *titles]])


def _labels(variants: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    return {scheme: list(map(drawing.code_label, some)) for scheme, some in variants.items()}


def mix(results: Results) -> Chart:
    blocks = {s: counted.main_call(b) for s, b in counted.calls_by_scheme(results.counts).items()}
    shown = {scheme: counted.variants(results, rows) for scheme, rows in blocks.items()}
    figure, bands = _bands(_labels(shown), len(_MIX_COLOURS), 0.16)
    for band, (scheme, block) in zip(bands, blocks.items(), strict=True):
        rows = where(block, variant=shown[scheme])
        ys = drawing.positions(rows, "variant", shown[scheme], 0)
        for axes, (columns, colours) in zip(band, _MIX_COLOURS.items(), strict=True):
            shares = rows[list(columns)].div(rows["retired_instructions"], axis=0)
            starts = shares.cumsum(axis=1) - shares
            for column, colour in zip(columns, colours, strict=True):
                axes.barh(ys, shares[column], 0.75, left=starts[column], color=colour)
            ticks = np.linspace(0, 1, 3 if is_narrow() else 5)
            axes.set_xticks(ticks, [f"{tick:.0%}" if tick else "0" for tick in ticks])
            axes.set_xlim(0, 1)
    drawn = pd.concat(where(rows, variant=shown[scheme]) for scheme, rows in blocks.items())
    present = {
        column.partition("_")[2]: colour
        for columns, colours in _MIX_COLOURS.items()
        for column, colour in zip(columns, colours, strict=True)
        if drawn[column].any()
    }
    labels = [f"{part}-bit" if part.isdigit() else part for part in present]
    drawing.legend(figure, _keys(list(present.values())), labels)
    calls = (f"{code(b['operation'].iloc[0])} of {literal(s)}" for s, b in blocks.items())
    caption = (
        f"The retired instructions of {listing(calls)}, by class (left) and by their widest "
        "register (right)."
    )
    columns = ("scheme", "operation", "variant", "retired_instructions", *CLASSES, *WIDTHS)
    return Chart(figure, caption, results.counts[list(columns)])
