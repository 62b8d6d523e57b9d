"""What the tables of ratios share: their columns, Holm's correction, and means over cells."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import geometric_mean
from typing import get_args

import numpy as np
import pandas as pd

from pqbench.analysis.cells import Cell, in_common, same_processes
from pqbench.stats.centres import Replicates
from pqbench.stats.ratios import Speedup, ratio
from pqbench.stats.verdicts import Verdict, holm, verdict

# Some CPUs lower their clock for wide vectors.
_OTHER_CLOCK = 0.02
_LOST_TO_HOLM = (
    "Significant alone, but not after Holm's correction for the other operations: "
    "measure with more processes."
)


def paired(baseline: Cell, candidate: Cell) -> Speedup | None:
    """The baseline's time over the candidate's, in the processes that measured both."""
    both = in_common(baseline, candidate)
    return speedup_of(*both) if both else None


def speedup_of(baseline: Cell, candidate: Cell) -> Speedup:
    """The same for cells that are `in_common`, with the warnings that their samples need."""
    found = ratio(baseline.replicates, candidate.replicates)
    warnings = [*dict.fromkeys(cell.warning for cell in (baseline, candidate) if cell.warning)]
    slow, fast = sorted((baseline, candidate), key=lambda cell: -cell.clock)
    if baseline.quiet and (lower := 1 - fast.clock / slow.clock) > _OTHER_CLOCK:
        warnings.append(
            f"The core ran {slow.key.variant} at a {lower:.0%} lower clock than "
            f"{fast.key.variant}. The speedup is in cycles, and leaves that out."
        )
    return replace(found, warnings=(*warnings, *found.warnings))


def columns_of(found: Speedup, cautions: Sequence[str] = ()) -> dict[str, object]:
    return {
        "speedup": found.estimate,
        "low": found.low,
        "high": found.high,
        "verdict": found.verdict,
        "p": found.p,
        "p_holm": found.p,
        "processes": found.processes,
        "warnings": [*cautions, *found.warnings],
    }


def with_holm(alone: pd.DataFrame, family: list[str]) -> pd.DataFrame:
    """Corrects the verdicts of rows that agree in the columns of `family`."""
    p_holm = alone.groupby(family)["p"].transform(holm)
    verdicts = list(map(verdict, alone["low"], alone["high"], p_holm))
    warnings = [
        own if before == after else [*own, _LOST_TO_HOLM]
        for own, before, after in zip(alone["warnings"], alone["verdict"], verdicts, strict=True)
    ]
    return alone.assign(p_holm=p_holm, verdict=verdicts, warnings=pd.Series(warnings))


def summary(rows: pd.DataFrame, sides: Sequence[tuple[Cell, Cell]]) -> dict[str, object]:
    """Sums up some speedups; `sides` holds the baseline and the candidate of each.

    The mean's interval resamples whole processes, so it allows for cells that move together.
    """
    counts = Counter(rows["verdict"])
    shared = same_processes(*(cell for side in sides for cell in in_common(*side) or side))
    mean = ratio(_mean_of(shared[::2]), _mean_of(shared[1::2])) if shared else None
    return {
        "cells": len(rows),
        "lowest": rows["speedup"].min(),
        "highest": rows["speedup"].max(),
        "geomean": geometric_mean(rows["speedup"]),
        "low": mean.low if mean else np.nan,
        "high": mean.high if mean else np.nan,
        **{word: counts[word] for word in get_args(Verdict)},
        "direction": direction(counts),
    }


def direction(verdicts: Iterable[str]) -> str:
    """A verdict speaks for a group only if every cell that was tested has it."""
    tested = set(verdicts) - {"untestable"}
    if len(tested) <= 1:
        return tested.pop() if tested else "untestable"
    return "mixed" if tested & {"faster", "slower"} else "inconclusive"


def _mean_of(cells: Sequence[Cell]) -> Replicates:
    logs = np.mean([cell.replicates.logs for cell in cells], axis=0)
    return Replicates(logs, np.mean([cell.replicates.shifts for cell in cells], axis=0))


def interval_verdict(low: float, high: float) -> Verdict:
    """The verdict by a ratio's interval alone, as for a mean over cells, which has no test."""
    return verdict(low, high, p=0)
