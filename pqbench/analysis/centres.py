"""How long each cell takes, and how its single calls are spread."""

import math

import numpy as np
import pandas as pd

from pqbench.analysis.cells import Cell, Cells, Key, has_mean, mean_rate, rows_by_cell
from pqbench.analysis.quiet import choose
from pqbench.analysis.results import Row, table
from pqbench.analysis.variants import RunVariants
from pqbench.records.run import Rows, Run
from pqbench.stats.inputs import Floats
from pqbench.stats.ratios import location

BINS_PER_OCTAVE = 32


def centres(cells: Cells, roster: RunVariants, run: Run) -> pd.DataFrame:
    return table("centres", (_centre(cell, roster, run) for cell in cells.values()))


def _centre(cell: Cell, roster: RunVariants, run: Run) -> Row:
    found, pooled = location(cell.replicates), cell.pooled
    p05, median, p95 = np.quantile(pooled, [0.05, 0.5, 0.95])
    build = roster.build(cell.key.scheme, cell.key.variant)
    rate = mean_rate(process for process in run.processes if process.index in cell.processes)
    return cell.key._asdict() | {
        "unit": run.unit,
        "centre": found.estimate,
        "low": found.low,
        "high": found.high,
        "median": median,
        "p05": p05,
        "p95": p95,
        "samples": pooled.size,
        "processes": len(cell.processes),
        "batch": cell.batch,
        "seconds": found.estimate / rate,
        "per_second": rate / found.estimate,
        "warnings": [*roster.cautions(*cell.key), *filter(None, [cell.warning]), *found.warnings],
        "unchecked": cell.key.operation in build.unchecked,
        "cycles": cell.cycles,
        "cycles_source": run.setup.cycles_source,
        "quiet": cell.quiet,
    }


def distributions(run: Run) -> pd.DataFrame:
    """Histograms of single calls, on one logarithmic grid for all cells."""
    calls = single_calls(run)
    if not calls:
        return table("distributions")
    # As the timer read them, so that each bin holds whole steps.
    values, step = run.raw["elapsed"].to_numpy(), max(run.setup.timer.step, 1.0)
    edges = _edges(max(values[at].max() for at in calls.values()), step)
    rows = []
    for key, at in calls.items():
        # A reading of zero has no place on a log axis: it joins the first bin.
        bins = np.searchsorted(edges, np.maximum(values[at], step), side="right") - 1
        shares = np.bincount(bins) / at.size
        cell = key._asdict() | {"median": np.median(values[at])}
        rows += [
            cell | {"left": edges[i], "right": edges[i + 1], "share": shares[i]}
            for i in np.flatnonzero(shares)
        ]
    return table("distributions", rows)


def single_calls(run: Run) -> dict[Key, Rows]:
    """Returns each cell's rows of `raw` that time one call: the quiet ones, if there are enough."""
    every = rows_by_cell(run, run.planned & (run.raw["batch"].to_numpy() == 1))
    return {key: choice.rows for key, choice in choose(run, every, has_mean).items()}


def _edges(largest: float, step: float) -> Floats:
    """Edges lie halfway between the timer's readings, so that each bin holds whole steps."""
    octaves = math.log2(largest / step + 2) + 1
    steps = np.unique(np.round(2 ** np.arange(0, octaves, 1 / BINS_PER_OCTAVE)))
    return (steps - 0.5) * step
