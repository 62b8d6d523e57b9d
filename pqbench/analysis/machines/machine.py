"""One run, with its samples in seconds, so that it can meet a run of another timer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from pqbench.analysis.cells import Cell, Cells, split_cells
from pqbench.analysis.comparisons import comparable, compare_cells
from pqbench.analysis.controls import twins
from pqbench.analysis.families import family_of
from pqbench.analysis.rebuilds import without_rebuilds
from pqbench.analysis.results import Row
from pqbench.analysis.variants import RunVariants
from pqbench.errors import DataError
from pqbench.records.provenance import Process, Setup, Skipped
from pqbench.records.run import Run
from pqbench.variants import twin_of

# A scheme and an operation.
Task = tuple[str, str]
RATIO = "speedup low high verdict p p_holm processes warnings"
SUMMARY = (
    "cells lowest highest geomean low high faster slower same inconclusive untestable direction"
)


@dataclass(frozen=True, eq=False, repr=False)
class Machine:
    # A letter: two runs may share a name and a CPU.
    label: str
    name: str
    setup: Setup
    processes: tuple[Process, ...]
    skipped: tuple[Skipped, ...]
    is_whole: bool
    roster: RunVariants
    # Without twins and rebuilds.
    cells: Cells
    twins: pd.DataFrame

    @property
    def tasks(self) -> list[Task]:
        return list(dict.fromkeys((key.scheme, key.operation) for key in self.cells))

    @property
    def date(self) -> str:
        return min(process.started for process in self.processes)[:10]


def open_machine(run: Run, label: str, name: str) -> Machine:
    rates = {process.index: process.timer.rate_hz for process in run.processes}
    if not all(rate > 0 for rate in rates.values()):
        raise DataError(f"The run {name} does not record its timer's rate. Leave it out.")
    counted = comparable(split_cells(without_rebuilds(run))) if rates else {}
    if not counted:
        raise DataError(f"The run {name} has no samples to compare. Finish it, or leave it out.")
    roster = RunVariants(run.setup, (key.variant for key in counted))
    controls = [(original, twin) for twin in roster.twins if (original := twin_of(twin))]
    return Machine(
        label=label,
        name=name,
        setup=run.setup,
        processes=run.processes,
        skipped=run.skipped,
        is_whole=run.finished,
        roster=roster,
        cells={k: _in_seconds(c, rates) for k, c in counted.items() if not twin_of(k.variant)},
        twins=twins(compare_cells(counted, controls, run.setup)),
    )


def _in_seconds(cell: Cell, rates: Mapping[int, float]) -> Cell:
    """By each process's own rate: a core's clock varies, and the interval should show it."""
    processes = {index: samples / rates[index] for index, samples in cell.processes.items()}
    whole = cell.whole and _in_seconds(cell.whole, rates)
    return replace(cell, processes=processes, whole=whole)


def headline_tasks(tasks: Iterable[Task]) -> list[Task]:
    """The whole calls among them; all the tasks of a family that has none."""
    given = list(tasks)
    calls = {task for task in given if task[1] in family_of(task[0]).whole_calls}
    with_calls = {family_of(scheme).name for scheme, _ in calls}
    return [task for task in given if task in calls or family_of(task[0]).name not in with_calls]


def frame(columns: str, rows: Iterable[Row]) -> pd.DataFrame:
    """It has its columns even when it has no rows."""
    return pd.DataFrame(list(rows), columns=columns.split())
