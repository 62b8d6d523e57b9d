"""Each machine's own ladder. Its ratios are paired, and none of them crosses machines."""

from collections.abc import Iterator, Sequence

import pandas as pd

from pqbench.analysis.cells import Key, distinct
from pqbench.analysis.families import family_of
from pqbench.analysis.machines.machine import RATIO, SUMMARY, Machine, Task, frame, headline_tasks
from pqbench.analysis.ratios import columns_of, paired, summary, with_holm
from pqbench.analysis.results import Row
from pqbench.analysis.variants import Pair
from pqbench.variants import BASELINE

_CELLS = f"machine family scheme operation baseline candidate {RATIO}"
_MEANS = f"machine family baseline candidate isolates {SUMMARY}"


def decomposition(machines: Sequence[Machine]) -> pd.DataFrame:
    """Each rung's speedup over the lowest that all the machines have, or else over its own."""
    ladders = {machine: rungs for machine in machines if (rungs := _rungs(machine))[1:]}
    parts = []
    for machine, rungs in ladders.items():
        shared = (name for name in rungs if all(name in other[:-1] for other in ladders.values()))
        baseline, *above = rungs[rungs.index(next(shared, rungs[0])) :]
        parts += [_compare(machine, (baseline, rung)) for rung in above]
    found = [part for part in parts if not part.empty]
    return pd.concat(found, ignore_index=True) if found else frame(_CELLS, ())


def steps_and_gains(machines: Sequence[Machine]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Means over the headline cells: of each step, and of the top rung over `o3`."""
    steps: list[Row] = []
    gains: list[Row] = []
    for machine in machines:
        tasks = _common_tasks(machine, machines)
        for step in machine.roster.steps:
            steps += _means(machine, (step.baseline, step.candidate), step.isolates, tasks)
        if BASELINE in (rungs := _rungs(machine))[:-1]:
            gains += _means(machine, (BASELINE, rungs[-1]), "all the steps above it", tasks)
    return frame(_MEANS, steps), frame(_MEANS, gains)


def _rungs(machine: Machine) -> list[str]:
    roster = machine.roster
    return [variant.name for variant in roster.platform.ladder if variant.name in roster.own]


def _common_tasks(machine: Machine, machines: Sequence[Machine]) -> list[Task]:
    """Means can stand side by side only over the same cells, so those are taken if any exist."""
    chosen = []
    for family in distinct(family_of(scheme).name for scheme, _ in machine.tasks):
        own, *others = (
            [task for task in each.tasks if family_of(task[0]).name == family]
            for each in (machine, *machines)
        )
        common = [task for task in own if all(task in tasks for tasks in others if tasks)]
        chosen += headline_tasks(common or own)
    return chosen


def _compare(machine: Machine, pair: Pair) -> pd.DataFrame:
    """Over all cells, so that Holm's correction is that of the run's own paper."""
    rows = []
    for scheme, operation in machine.tasks:
        baseline, candidate = (machine.cells.get(Key(scheme, operation, name)) for name in pair)
        if baseline and candidate and (found := paired(baseline, candidate)):
            names = {"machine": machine.label, "family": family_of(scheme).name, "scheme": scheme}
            names |= {"operation": operation, "baseline": pair[0], "candidate": pair[1]}
            rows.append(names | columns_of(found))
    compared = frame(_CELLS, rows)
    return with_holm(compared, ["machine"]) if rows else compared


def _means(machine: Machine, pair: Pair, isolates: str, tasks: Sequence[Task]) -> Iterator[Row]:
    compared = _compare(machine, pair)
    wanted = [task in tasks for task in zip(compared["scheme"], compared["operation"], strict=True)]
    for family, rows in compared.loc[wanted].groupby("family", sort=False):
        sides = [
            (machine.cells[Key(*task, pair[0])], machine.cells[Key(*task, pair[1])])
            for task in zip(rows["scheme"], rows["operation"], strict=True)
        ]
        names = {"machine": machine.label, "family": family, "isolates": isolates}
        yield names | {"baseline": pair[0], "candidate": pair[1]} | summary(rows, sides)
