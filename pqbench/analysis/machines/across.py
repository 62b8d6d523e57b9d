"""Each machine against the first. No process saw both, so every ratio is unpaired."""

import math
from collections.abc import Iterable, Sequence
from statistics import geometric_mean

import numpy as np
import pandas as pd

from pqbench.analysis.cells import Cell, Key, distinct, same_processes
from pqbench.analysis.families import family_of
from pqbench.analysis.machines.machine import RATIO, SUMMARY, Machine, Task, frame, headline_tasks
from pqbench.analysis.ratios import columns_of, summary, with_holm
from pqbench.analysis.results import Row
from pqbench.stats.ratios import ratio, speedup

_COLUMNS = f"""machine family scheme operation headline baseline_variant variant baseline_seconds
    seconds {RATIO}"""
Tables = tuple[pd.DataFrame, pd.DataFrame]


def same_variants(machines: Sequence[Machine]) -> Tables:
    """Every cell that both have, and the means over each variant's headline cells."""
    first, *others = machines
    rows = (
        row
        for other in others
        for variant in first.roster.entrants
        for row in _rows(first, other, [(k, k) for k in first.cells if k.variant == variant])
    )
    return _tables(machines, rows, ["machine", "variant"])


def best_variants(machines: Sequence[Machine]) -> Tables:
    """The same, with each machine's fastest variant of each scheme."""
    first, *others = machines
    rows = (row for other in others for row in _rows(first, other, _best_keys(first, other)))
    return _tables(machines, rows, ["machine"])


def _best_keys(first: Machine, other: Machine) -> list[tuple[Key, Key]]:
    theirs = set(other.tasks)
    shared = [task for task in first.tasks if task in theirs]
    keys = []
    for scheme in distinct(scheme for scheme, _ in shared):
        tasks = [task for task in shared if task[0] == scheme]
        left, right = (_fastest(machine, headline_tasks(tasks)) for machine in (first, other))
        keys += [(Key(*task, left), Key(*task, right)) for task in tasks]
    return keys


def _fastest(machine: Machine, tasks: Sequence[Task]) -> str:
    """Ours come first: which peers and manifests a run has says nothing of its machine."""

    def rank(variant: str) -> tuple[int, bool, float]:
        keys = (Key(*task, variant) for task in tasks)
        times = [machine.cells[key].centre for key in keys if key in machine.cells]
        return -len(times), variant not in machine.roster.own, geometric_mean(times or [1])

    return min(machine.roster.entrants, key=rank)


def _rows(first: Machine, other: Machine, keys: Iterable[tuple[Key, Key]]) -> Iterable[Row]:
    met = [(left, right) for left, right in keys if left in first.cells and right in other.cells]
    headline = set(headline_tasks((key.scheme, key.operation) for key, _ in met))
    for left, right in met:
        baseline, candidate = first.cells[left], other.cells[right]
        found = ratio(baseline.replicates, candidate.replicates, paired=False)
        yield columns_of(found, _cautions((first, left), (other, right))) | {
            "machine": other.label,
            "family": family_of(left.scheme).name,
            "scheme": left.scheme,
            "operation": left.operation,
            "headline": left[:2] in headline,
            "baseline_variant": left.variant,
            "variant": right.variant,
            "baseline_seconds": baseline.centre,
            "seconds": candidate.centre,
        }


def _cautions(*sides: tuple[Machine, Key]) -> list[str]:
    found = [c for m, key in sides for c in m.roster.cautions(*key, f"{key.variant} on {m.label}")]
    checkers = [f"{key.variant} on {m.label}" for m, key in sides if m.roster.adds_check(*key)]
    if len(checkers) == 1:
        found.append(f"Only {checkers[0]} checks the key in this call.")
    return found


def _tables(machines: Sequence[Machine], rows: Iterable[Row], group: list[str]) -> Tables:
    """Holm's correction and the means are over the rows that agree in `group`."""
    compared = frame(_COLUMNS, rows)
    means = []
    if not compared.empty:
        compared = with_holm(compared, group)
        labelled = {machine.label: machine for machine in machines}
        for _, part in compared[compared["headline"]].groupby([*group, "family"], sort=False):
            names = {column: part[column].iloc[0] for column in (*group, "family")}
            means.append(names | _summary(part, machines[0], labelled[names["machine"]]))
    return compared, frame(f"{' '.join(group)} family {SUMMARY}", means)


def _summary(rows: pd.DataFrame, first: Machine, other: Machine) -> dict[str, object]:
    def cells(machine: Machine, column: str) -> list[Cell]:
        keys = map(Key, rows["scheme"], rows["operation"], rows[column])
        return [machine.cells[key] for key in keys]

    sides = cells(first, "baseline_variant"), cells(other, "variant")
    low = high = math.nan
    if all(whole := [same_processes(*side) for side in sides]):
        # One value for each process: its geometric mean over the cells.
        logs = (np.mean([cell.replicates.logs for cell in side], axis=0) for side in whole)
        baseline, candidate = (list(np.exp(values)[:, np.newaxis]) for values in logs)
        mean = speedup(baseline, candidate, paired=False)
        low, high = mean.low, mean.high
    return summary(rows, list(zip(*sides, strict=True))) | {"low": low, "high": high}
