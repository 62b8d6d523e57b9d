"""How narrow a run's intervals are: for the rule that stops it, and for saying what it reached."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from pqbench.analysis.cells import Cell, in_common, split_cells
from pqbench.records.provenance import Plan
from pqbench.records.run import Run
from pqbench.stats.inputs import Floats
from pqbench.stats.means import percentile_interval, sum_of_means


def widest_half_width(run: Run, processes: int, baseline: str = "") -> float:
    """Returns that of the widest speedup from the first so many processes, as a fraction.

    It looks at every pair of variants of an operation, or those with `baseline`; and at the time
    itself where an operation has one variant. It is NaN while a run with probes has no quiet cell.
    """
    wanted = run.planned & ~run.marked("single") & (run.raw["process"].to_numpy() < processes)
    cells = split_cells(run, wanted).values()
    if run.setup.has_probes and not any(cell.quiet for cell in cells):
        return math.nan
    operations: dict[tuple[str, str], list[Cell]] = defaultdict(list)
    for cell in cells:
        operations[cell.key[:2]].append(cell)
    every = [logs for group in operations.values() for logs in _logs(group, baseline)]
    # Student's intervals are nearly the bootstrap's, and far cheaper: they find the widest few.
    every.sort(key=lambda logs: sum_of_means([logs]).margin if logs.size > 1 else math.inf)
    intervals = (np.exp(percentile_interval([logs - logs.mean()], 0)) for logs in every[-3:])
    return float(np.max([(high - low) / 2 for low, high in intervals], initial=0.0))


def _logs(variants: list[Cell], baseline: str) -> Iterator[Floats]:
    """For each ratio or time that matters, its logarithm in each process."""
    if len(variants) == 1 and not baseline:
        yield variants[0].replicates.logs
    for pair in combinations(variants, 2):
        is_wanted = not baseline or baseline in (cell.key.variant for cell in pair)
        if is_wanted and (both := in_common(*pair)):
            yield both[0].replicates.over(both[1].replicates).logs


def half_widths(rows: pd.DataFrame) -> "pd.Series[float]":
    """Returns those of some rows' speedups, as fractions of them."""
    return (rows["high"] - rows["low"]) / 2 / rows["speedup"]


def shortfall(rows: pd.DataFrame, plan: Plan, processes: int) -> str:
    """Returns a sentence on what was reached, if any interval is wider than the plan aimed at."""
    if not plan.precision:
        cut_short = f"The time ran out after {processes} of {plan.processes} processes."
        return cut_short if processes < plan.processes and plan.max_time else ""
    widths = 100 * half_widths(rows)
    if not (wide := int((~(widths <= plan.precision)).sum())):
        return ""
    end = "the most that it takes unless a precision is asked for"
    if processes < plan.processes:
        end = f"when its {plan.max_time:g} s ran out" if plan.max_time else "when it stopped"
    widest = f", up to ±{widths.max():.2f}%" if widths.notna().any() else ""
    return (
        f"The run aimed at a precision of ±{plan.precision:g}%. After {processes} "
        f"{'process' if processes == 1 else 'processes'}, {end}, {wide:,} of {len(rows):,} "
        f"intervals {'is' if wide == 1 else 'are'} wider{widest}."
    )
