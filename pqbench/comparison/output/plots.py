"""The plot of a group of comparisons: each speedup, beside the processes that it rests on."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from pqbench.comparison.output.tabulated import UNNAMED
from pqbench.report.chart import new_figure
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

Centres = tuple[NDArray[np.float64], NDArray[np.float64]]
_COLOURS = {"baseline": "#0072B2", "candidate": "#D55E00"}
_ROW_HEIGHT = 0.22


def plot(rows: pd.DataFrame, centres: Sequence[Centres]) -> Figure:
    """Every row has a speedup. Without `centres` there is one panel."""
    figure = new_figure(0.9 + _ROW_HEIGHT * len(rows))
    panels = list(figure.subplots(1, 1 + bool(centres), squeeze=False)[0])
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
