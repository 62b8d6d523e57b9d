"""A run's samples, split into cells: one operation of one scheme in one variant."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from statistics import geometric_mean
from typing import NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from pqbench.analysis.quiet import SHARED, choose
from pqbench.records.provenance import Process, Setup
from pqbench.records.run import NAME_COLUMNS, Mask, Rows, Run, usual_clock
from pqbench.schemes import SCHEMES, describe
from pqbench.stats.centres import Replicates, replicates
from pqbench.stats.inputs import Floats
from pqbench.stats.verdicts import MIN_PROCESSES

Value = TypeVar("Value", bound=np.generic)


class Key(NamedTuple):
    scheme: str
    operation: str
    variant: str


@dataclass(frozen=True, eq=False)
class Cell:
    """The samples that a cell's results come from: the quiet ones, if there are enough.

    Where cycles are calibrated, a sample is its cycles at the run's usual clock, in the timer's
    unit. That takes the clock's changes out of every time and ratio.
    """

    key: Key
    batch: int
    # The samples of each process, by its index; both in the order of measuring.
    processes: dict[int, Floats]
    # For quiet samples: the cell with all of its samples. Else None.
    whole: "Cell | None" = None
    # Why the samples are not the quiet ones.
    warning: str = ""
    # For a mean of quiet samples: the round of each, which tells its input in every variant.
    rounds: dict[int, NDArray[np.int32]] = field(default_factory=dict)
    # Unless a mean sums them up: the layout of each sample. Empty if a process has only one.
    layouts: dict[int, NDArray[np.uint8]] = field(default_factory=dict)
    # The timer's counts in one cycle: in the run as a rule, and while this cell ran. Or NaN.
    usual_clock: float = math.nan
    clock: float = math.nan

    @property
    def quiet(self) -> bool:
        return self.whole is not None

    @cached_property
    def replicates(self) -> Replicates:
        scheme, operation, variant = self.key
        label = f"{operation} ({scheme}, {variant})"
        centre = describe(scheme, operation).centre
        if not self.layouts:
            return replicates(list(self.processes.values()), centre, label)
        # The middle of all a process's samples would be that of one layout, and waste the others.
        groups = [
            [samples[self.layouts[index] == each] for each in set(self.layouts[index].tolist())]
            for index, samples in self.processes.items()
        ]
        of_layouts = replicates([part for group in groups for part in group], centre, label)
        return of_layouts.averaged([len(group) for group in groups])

    @property
    def pooled(self) -> Floats:
        return np.concatenate(list(self.processes.values()))

    @property
    def centre(self) -> float:
        return math.exp(self.replicates.logs.mean())

    @property
    def cycles(self) -> float:
        """The centre in cycles, or NaN."""
        return self.centre / self.usual_clock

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


def clock_hz(setup: Setup, processes: Sequence[Process]) -> float:
    """Returns the core's cycles in a second at a run's usual clock, or NaN if that is unknown."""
    return mean_rate(processes) / usual_clock(setup, processes)


def has_mean(key: Key) -> bool:
    """Whether a mean sums up the cell's samples."""
    return describe(key.scheme, key.operation).centre == "mean"


def split_cells(
    run: Run, wanted: Mask | None = None, by_mean: Callable[[Key], bool] = has_mean
) -> Cells:
    """Returns the cells of the `wanted` rows of `raw`; by default, of the plan's samples."""
    every = rows_by_cell(run, run.planned & ~run.marked("single") if wanted is None else wanted)
    cells = {}
    for key, choice in choose(run, every, by_mean).items():
        cells[key] = whole = _cell(run, key, every[key], choice.warning)
        if choice.quiet:
            rounds = by_process(run, choice.rows, run.column("round")[choice.rows])
            cell = _cell(run, key, choice.rows)
            cells[key] = replace(cell, whole=whole, rounds=rounds if by_mean(key) else {})
    return cells


def _cell(run: Run, key: Key, rows: Rows, warning: str = "") -> Cell:
    layouts = run.column("layout")[rows] if "layout" in run.raw else np.zeros(0, np.uint8)
    return Cell(
        key,
        int(np.median(run.column("batch")[rows])),
        by_process(run, rows, at_usual_clock(run, rows)),
        warning=warning,
        layouts=by_process(run, rows, layouts) if layouts.any() and not has_mean(key) else {},
        usual_clock=usual_clock(run.setup, run.processes),
        clock=float(run.clocks(rows).mean()),
    )


def at_usual_clock(run: Run, rows: Rows) -> Floats:
    """Returns the time of one call for some rows of `raw`, without the clock's changes."""
    values: Floats = run.column("elapsed")[rows] / run.column("batch")[rows]
    if run.setup.cycles_source != "calibrated":
        return values
    return values / run.clocks(rows) * usual_clock(run.setup, run.processes)


def by_process(run: Run, rows: Rows, values: NDArray[Value]) -> dict[int, NDArray[Value]]:
    """Splits the values of some rows of `raw`, which are sorted by process."""
    indices, starts = np.unique(run.column("process")[rows], return_index=True)
    return dict(zip(indices.tolist(), np.split(values, starts[1:]), strict=True))


def in_common(*cells: Cell) -> list[Cell]:
    """Returns the cells as they may be compared: in the same processes, and on the same inputs.

    All are from quiet samples, or else none is. The list is empty if no process measured them all.
    """
    if all(cell.quiet for cell in cells):
        matched = same_processes(*_same_rounds(cells))
        if matched and len(matched[0].processes) >= MIN_PROCESSES:
            return matched
    warning = next((cell.warning for cell in cells if cell.warning), SHARED)
    return same_processes(*(replace(c.whole, warning=warning) if c.whole else c for c in cells))


def same_processes(*cells: Cell) -> list[Cell]:
    """Returns the cells, cut down to the processes that they all have; none if there is none."""
    shared = sorted(set.intersection(*(set(cell.processes) for cell in cells)))
    return [
        cell
        if len(cell.processes) == len(shared)
        else replace(cell, processes={index: cell.processes[index] for index in shared})
        for cell in cells
        if shared
    ]


def _same_rounds(cells: Sequence[Cell]) -> list[Cell]:
    """In a mean, an input counts in all the variants of an operation or in none."""

    def matched(cell: Cell) -> Cell:
        others = [other for other in cells if other.key[:2] == cell.key[:2]]
        processes, rounds = {}, {}
        for index, samples in cell.processes.items():
            shared = reduce(np.intersect1d, (other.rounds.get(index, ()) for other in others))
            if (kept := np.isin(cell.rounds[index], shared)).any():
                processes[index], rounds[index] = samples[kept], cell.rounds[index][kept]
        return replace(cell, processes=processes, rounds=rounds)

    return [matched(cell) if cell.rounds else cell for cell in cells]


def rows_by_cell(run: Run, wanted: Mask) -> dict[Key, Rows]:
    """Returns the `wanted` rows of `raw` for each cell, in the order of measuring.

    The cells are in the plan's order of schemes and variants, and each scheme's of operations.
    """
    plan, raw = run.setup.plan, run.raw
    process, round_ = raw["process"].to_numpy(), raw["round"].to_numpy()
    rows = {}
    for names, at in raw.groupby(list(NAME_COLUMNS), observed=True, sort=False).indices.items():
        if (own := np.asarray(at)[wanted[at]]).size:
            key = Key(*cast(tuple[str, str, str], names))
            rows[key] = own[np.lexsort((round_[own], process[own]))]

    def position(key: Key) -> tuple[tuple[int, str], ...]:
        operations = list(SCHEMES[key.scheme].operations) if key.scheme in SCHEMES else []
        orders = (plan.schemes, operations, plan.variants)
        return tuple(_rank(name, order) for name, order in zip(key, orders, strict=True))

    return {key: rows[key] for key in sorted(rows, key=position)}


def distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _rank(name: str, order: Sequence[str]) -> tuple[int, str]:
    return (order.index(name) if name in order else len(order), name)
