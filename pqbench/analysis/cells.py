"""A run's samples, split into cells: one operation of one scheme in one variant."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import geometric_mean
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pqbench.records.provenance import Plan, Process
from pqbench.records.run import NAME_COLUMNS, Run
from pqbench.schemes import SCHEMES, describe
from pqbench.stats.centres import Replicates, replicates
from pqbench.stats.inputs import Floats


class Key(NamedTuple):
    scheme: str
    operation: str
    variant: str


@dataclass(frozen=True, eq=False)
class Cell:
    key: Key
    batch: int
    # The samples of each process, by its index; both in the order of measuring.
    processes: dict[int, Floats]

    @cached_property
    def replicates(self) -> Replicates:
        scheme, operation, variant = self.key
        label = f"{operation} ({scheme}, {variant})"
        return replicates(list(self.processes.values()), describe(scheme, operation).centre, label)

    @property
    def pooled(self) -> Floats:
        return np.concatenate(list(self.processes.values()))

    @property
    def centre(self) -> float:
        return math.exp(self.replicates.logs.mean())

    @cached_property
    def median(self) -> float:
        return float(np.median(self.pooled))


Cells = dict[Key, Cell]


def mean_rate(processes: Iterable[Process]) -> float:
    """Returns the timer's counts per second over these processes, or NaN if one has no record.

    A cycle counter's rate follows the clock, so each process measures its own. A centre is a
    geometric mean over processes: dividing it by this converts each process at its own rate.
    """
    rates = [process.timer.rate_hz for process in processes]
    if len(set(rates)) == 1:
        return rates[0] or math.nan
    return geometric_mean(rates) if rates and all(rates) else math.nan


def split_cells(run: Run) -> Cells:
    samples = run.samples
    value, process, round_, batch = (
        samples[column].to_numpy() for column in ("value", "process", "round", "batch")
    )
    cells = {}
    for key, unordered in rows_by_cell(samples, run.setup.plan):
        rows = unordered[np.lexsort((round_[unordered], process[unordered]))]
        indices, starts = np.unique(process[rows], return_index=True)
        processes = dict(zip(indices.tolist(), np.split(value[rows], starts[1:]), strict=True))
        cells[key] = Cell(key, int(np.median(batch[rows])), processes)
    return cells


def in_common(*cells: Cell) -> list[Cell]:
    """The cells, cut down to the processes that measured them all; none if no process did."""
    shared = sorted(set.intersection(*(set(cell.processes) for cell in cells)))
    return [
        cell
        if len(cell.processes) == len(shared)
        else Cell(cell.key, cell.batch, {index: cell.processes[index] for index in shared})
        for cell in cells
        if shared
    ]


def rows_by_cell(samples: pd.DataFrame, plan: Plan) -> Iterator[tuple[Key, NDArray[np.intp]]]:
    """In the plan's order of schemes and variants, and each scheme's order of operations."""
    grouped = samples.groupby(list(NAME_COLUMNS), observed=True, sort=False).indices
    rows = {Key(*cast(tuple[str, str, str], key)): np.asarray(at) for key, at in grouped.items()}

    def position(key: Key) -> tuple[tuple[int, str], ...]:
        operations = list(SCHEMES[key.scheme].operations) if key.scheme in SCHEMES else []
        orders = (plan.schemes, operations, plan.variants)
        return tuple(_rank(name, order) for name, order in zip(key, orders, strict=True))

    for key in sorted(rows, key=position):
        yield key, rows[key]


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _rank(name: str, order: Sequence[str]) -> tuple[int, str]:
    return (order.index(name) if name in order else len(order), name)
