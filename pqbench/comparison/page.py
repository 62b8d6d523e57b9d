"""A comparison as one HTML page that needs no other file, with plots of its speedups."""

import base64
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pqbench.comparison.result import Centres, Comparison
from pqbench.comparison.wording import UNNAMED, comparison_table, gate_sentence, group_title, notes
from pqbench.report.chart import house_style, new_figure, to_svg
from pqbench.report.drawing import (
    INK,
    Look,
    code_label,
    dots,
    label_rows,
    log_axis,
    ratio_tick,
    speedup_axis,
    variant_legend,
)
from pqbench.report.text import to_html
from pqbench.resources import PAPER_TEMPLATES

_COLOURS = {"baseline": "#0072B2", "candidate": "#D55E00"}
_ROW_HEIGHT = 0.22
_ROWS_IN_A_PLOT = 30
_MOST_PLOTS = 12
# A command line or a template's name must not push the verdicts out of sight.
_LONG_NAMES = (
    "td code { display: inline-block; width: max-content; max-width: 16em; "
    "white-space: pre-wrap; overflow-wrap: anywhere; }"
)
_KEY = (
    "Each speedup has its 95% interval, unless it is untestable. "
    "A marker is filled if the verdict is faster or slower."
)


def to_page(comparison: Comparison) -> str:
    """The gate, the table, the notes and the plots, as an HTML document."""
    table = comparison_table(comparison)
    gate = comparison.gate
    lines = [
        "<!DOCTYPE html>",
        '<html lang="en">',
        '<head><meta charset="utf-8"><link rel="icon" href="data:,">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        "<title>Comparison of timings</title>",
        f"<style>\n{(PAPER_TEMPLATES / 'report/report.css').read_text(encoding='utf-8')}",
        f"{_LONG_NAMES}</style></head>",
        "<body><header><h1>Comparison of timings</h1></header><main>",
        *([f"<p><strong>{to_html(gate_sentence(gate))}</strong></p>"] if gate else []),
        f"<figure><figcaption>{to_html(table.caption)}</figcaption>",
        f'<div class="scroll">{table.html()}</div></figure>',
        *(f"<p>{to_html(note)}</p>" for note in notes(comparison)),
        *_figures(comparison),
        "</main></body></html>",
    ]
    return "\n".join(lines) + "\n"


def _figures(comparison: Comparison) -> Iterator[str]:
    plots = [
        (group_title(group, comparison), rows.iloc[start : start + _ROWS_IN_A_PLOT])
        for group in comparison.groups
        for rows in [group.rows.dropna(subset="speedup")]
        for start in range(0, len(rows), _ROWS_IN_A_PLOT)
    ]
    if plots:
        yield f"<h2>Plots</h2><p>{_KEY}</p>"
    for title, rows in plots[:_MOST_PLOTS]:
        centres = [comparison.centres[index] for index in rows.index if comparison.centres]
        with house_style("comparison"):
            picture = base64.b64encode(to_svg(_plot(rows, centres))).decode()
        yield (
            f"<figure><figcaption>{to_html(title)}</figcaption>"
            f'<img alt="The speedups of the table" src="data:image/svg+xml;base64,{picture}">'
            "</figure>"
        )
    if len(plots) > _MOST_PLOTS:
        yield (
            f"<p>These are the first {_MOST_PLOTS} of {len(plots):,} plots. For the others, "
            "choose a variant, a scheme or some operations.</p>"
        )


def _plot(rows: pd.DataFrame, centres: Sequence[Centres]) -> Figure:
    """Each speedup, and beside it the processes that it rests on if `centres` has them."""
    figure = new_figure(0.9 + _ROW_HEIGHT * len(rows))
    panels = list(figure.subplots(1, 2 if centres else 1, squeeze=False)[0])
    label_rows(panels, [code_label(name or UNNAMED) for name in rows["operation"]])
    # The interval of two processes can be wide enough to flatten every other row.
    tested = rows["verdict"] != "untestable"
    shown = rows.assign(
        **{end: rows[end].where(tested, rows["speedup"]) for end in ("low", "high")}
    )
    dots(panels[0], shown, range(len(rows)), Look(INK, "o"))
    speedup_axis(panels[0], shown, 5)
    panels[0].set_xlabel("Speedup")
    if centres:
        _processes(panels[1], list(rows["baseline_centre"]), centres)
        variant_legend(figure, list(_COLOURS), _COLOURS)
    return figure


def _processes(axes: Axes, references: list[float], centres: Sequence[Centres]) -> None:
    drawn = [1.0]
    for side, (colour, offset) in enumerate(zip(_COLOURS.values(), (-0.18, 0.18), strict=True)):
        xs = [pair[side] / reference for pair, reference in zip(centres, references, strict=True)]
        ys = np.repeat(np.arange(len(xs)) + offset, [each.size for each in xs])
        axes.scatter(np.concatenate(xs), ys, s=18, marker="|", color=colour, linewidths=0.6)
        drawn += np.concatenate(xs).tolist()
    log_axis(axes, drawn, ratio_tick, 5)
    axes.set_xlabel("Each process's time, over the baseline's")
