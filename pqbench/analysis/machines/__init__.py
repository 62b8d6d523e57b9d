"""Several runs side by side. Each run is a machine, and the first is the baseline."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from pqbench.analysis.machines import across, ladders, likeness
from pqbench.analysis.machines.machine import Machine


@dataclass(frozen=True)
class Absent:
    """A machine that was asked for, and gave no finished run."""

    name: str
    cause: str


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """All that the paper of several machines may say. `machine` in a table is a label."""

    machines: tuple[Machine, ...]
    absent: tuple[Absent, ...]
    best: pd.DataFrame
    best_means: pd.DataFrame
    same: pd.DataFrame
    same_means: pd.DataFrame
    decomposition: pd.DataFrame
    steps: pd.DataFrame
    gains: pd.DataFrame
    twins: pd.DataFrame
    differences: pd.DataFrame
    gaps: pd.DataFrame


def survey(machines: Sequence[Machine], absent: Sequence[Absent] = ()) -> Survey:
    best, best_means = across.best_variants(machines)
    same, same_means = across.same_variants(machines)
    steps, gains = ladders.steps_and_gains(machines)
    return Survey(
        machines=tuple(machines),
        absent=tuple(absent),
        best=best,
        best_means=best_means,
        same=same,
        same_means=same_means,
        decomposition=ladders.decomposition(machines),
        steps=steps,
        gains=gains,
        twins=pd.concat([m.twins.assign(machine=m.label) for m in machines], ignore_index=True),
        differences=likeness.differences(machines),
        gaps=likeness.gaps(machines),
    )
