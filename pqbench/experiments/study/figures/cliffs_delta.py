"""The heat map of Cliff's δ."""

import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh

from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.report import drawing, selection
from pqbench.report.chart import Chart, is_narrow
from pqbench.report.selection import DIFFERENT, names, records, where
from pqbench.report.text import MINUS, literal
from pqbench.variants import BASELINE

# Few enough colours that the colour bar stays a vector drawing.
_COLOURS = colormaps["RdBu"].resampled(21)
# Points of font size, times columns, that fit across the page.
_SIZE_BY_COLUMNS = 117
_MOST_COLUMNS = 15


def heat_map(results: Results) -> Chart:
    compared = results.comparisons
    pairs = [(step.baseline, step.candidate) for step in selection.measured_steps(results)]
    if variant := selection.first_hand_written(results):
        pairs = list(dict.fromkeys([*pairs, (BASELINE, variant)]))
    if not pairs:
        raise Unavailable(selection.NO_STEPS)
    blocks = [where(compared, baseline=pair[0], candidate=pair[1]) for pair in pairs]
    data = pd.concat(blocks)
    operations, schemes = names(data, "operation"), names(data, "scheme")
    if is_cut := is_narrow() and len(pairs) > 1:
        pairs, blocks = pairs[-1:], blocks[-1:]
    crowded = len(pairs) * len(schemes) > _MOST_COLUMNS
    if crowded:
        schemes = [selection.lead_scheme(data)]
        operations = names(where(data, scheme=schemes), "operation")
    size = min(8, _SIZE_BY_COLUMNS / (len(pairs) * len(schemes)))

    figure, panels = drawing.row_panels(operations, len(pairs), 0.155, banded=False)
    figure.set_figheight(figure.get_figheight() + 0.4)
    figure.set_layout_engine("constrained", w_pad=0.02, wspace=0)
    for axes, (baseline, candidate), rows in zip(panels, pairs, blocks, strict=True):
        mesh = _cells(axes, where(rows, scheme=schemes), operations, schemes, size)
        # A long name would reach into the next panel.
        title = textwrap.fill(f"{baseline} to", 12) + "\n" + textwrap.fill(candidate, 12)
        axes.set_title(title, family=drawing.CODE_FONT, size=min(7, size + 1))
    bar = figure.colorbar(mesh, ax=panels, location="bottom", aspect=45, shrink=0.6, pad=0.02)
    ticks = [-1, -0.5, 0, 0.5, 1]
    bar.set_ticks(ticks, labels=[f"{tick:g}".replace("-", MINUS) for tick in ticks])
    figure.supxlabel("Cliff's δ (positive: the second variant takes less time)")
    caption = (
        "Cliff's δ over the pooled samples, for each pair of variants, operation and parameter "
        "set. At 1 every sample of the second variant is below every sample of the first, and at "
        "−1 above; values are rounded to two decimals. It describes overlap and decides nothing."
    )
    if not where(pd.concat(blocks), scheme=schemes)["verdict"].isin(DIFFERENT).all():
        caption += " In parentheses, the processes establish no difference."
    if is_cut:
        caption += " Only one pair is drawn; the CSV file has them all."
    if crowded:
        caption += f" Only {literal(schemes[0])} is drawn; the CSV file has every parameter set."
    return Chart(figure, caption, data)


def _cells(
    axes: Axes, rows: pd.DataFrame, operations: Sequence[str], schemes: Sequence[str], size: float
) -> QuadMesh:
    grid = np.full((len(operations), len(schemes)), np.nan)
    for row in records(rows):
        y, x = operations.index(row["operation"]), schemes.index(row["scheme"])
        grid[y, x] = delta = row["cliffs_delta"]
        number = f"{delta:z.2f}".replace("0.", ".").replace("1.00", "1.0").replace("-", MINUS)
        text = number if row["verdict"] in DIFFERENT else f"({number})"
        colour = "white" if abs(delta) > 0.6 else "black"
        axes.text(
            x, y, text, ha="center", va="center_baseline", size=size, c=colour, in_layout=False
        )
    axes.grid(visible=False)
    axes.spines["bottom"].set_visible(False)
    axes.set_xticks(range(len(schemes)), drawing.short_scheme_labels(schemes), size=size + 0.5)
    axes.tick_params(length=0)
    xs, ys = np.arange(len(schemes) + 1) - 0.5, np.arange(len(operations) + 1) - 0.5
    return axes.pcolormesh(xs, ys, grid, cmap=_COLOURS, vmin=-1, vmax=1, ec="white", lw=0.3)
