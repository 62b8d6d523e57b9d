"""A run in memory."""

import math
import statistics
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pqbench.records.probes import Readings, agreed_quiet_reading
from pqbench.records.provenance import Process, Setup, Skipped
from pqbench.records.supplements import Supplement

NAME_COLUMNS = ("scheme", "operation", "variant")
RAW_COLUMNS = (*NAME_COLUMNS, "process", "round", "single", "batch", "elapsed", "stratum")
Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """Samples and their provenance.

    `raw` has RAW_COLUMNS: `elapsed` is the timer's count over `batch` calls, and `single` marks the
    extra one-call samples of a batched cell. `stratum` counts the work of a call where that depends
    on its input, as the attempts of signing do; else it is 0.

    From format 2 on, it also has the probes' `Readings`, the number of the `layout` within
    its process, and two marks. `extra` samples are beyond the plan: a visit that was taken again,
    or one taken while waiting for quiet. `planted` ones are those of the planted control.
    """

    name: str
    setup: Setup
    processes: tuple[Process, ...]
    raw: pd.DataFrame
    supplements: Mapping[str, Supplement] = field(default_factory=dict)
    # Those of `classical`, `handshake` and `threads` that are finished. Each is a run itself.
    experiments: Mapping[str, "Run"] = field(default_factory=dict)
    finished: bool = True

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {self.setup.host.cpu}, {len(self.processes)} processes>"

    @property
    def unit(self) -> str:
        return self.setup.timer.unit

    @property
    def skipped(self) -> tuple[Skipped, ...]:
        """Variants that were refused, or that failed while they were measured."""
        return self.setup.skipped + tuple(s for process in self.processes for s in process.failed)

    @cached_property
    def samples(self) -> pd.DataFrame:
        """The plan's samples, one a row; `value` is the time of one call, in `unit`.

        Columns: scheme, operation, variant, process, round, batch, elapsed, stratum, value, unit;
        `cycles`, which is `value` in cycles or NaN; and `quiet`, which says whether the probes
        found the core undisturbed.
        """
        return self._tidy(self.planned & ~self.marked("single"))

    @cached_property
    def single_calls(self) -> pd.DataFrame:
        """Samples of one call each, timer overhead included; the same columns as `samples`."""
        return self._tidy(self.planned & (self.raw["batch"].to_numpy() == 1))

    def column(self, name: str) -> NDArray[Any]:
        """One of `raw`'s, as an array. Each cell asks for several, which pandas is slow to find."""
        if name not in self._columns:
            self._columns[name] = self.raw[name].to_numpy()
        return self._columns[name]

    @cached_property
    def _columns(self) -> dict[str, NDArray[Any]]:
        return {}

    def marked(self, column: str) -> Mask:
        """Which rows of `raw` are `single`, `extra`, `planted` or `preempted`."""
        return (
            self.raw[column].to_numpy(bool) if column in self.raw else np.zeros(len(self.raw), bool)
        )

    @property
    def trusted(self) -> Mask:
        """Which rows of `raw` are of a variant that never failed."""
        return ~self.raw["variant"].isin([skip.variant for skip in self.skipped]).to_numpy()

    @property
    def planned(self) -> Mask:
        """Which rows of `raw` are trusted, and neither extra nor planted."""
        return self.trusted & ~self.marked("extra") & ~self.marked("planted")

    @cached_property
    def quiet_reading(self) -> float | None:
        """The front-end probe's cycles on a quiet core. None: the run never saw one."""
        return agreed_quiet_reading(process.quiet_reading for process in self.processes)

    def readings(self, rows: Rows) -> Readings:
        """The probes' readings for some rows of `raw`. The run must have probes."""
        return Readings(*(self.column(name)[rows].astype(float) for name in Readings._fields))

    def is_quiet(self, rows: Rows) -> Mask:
        """Whether the probes found the core undisturbed, for some rows of `raw`."""
        if not self.quiet_reading:
            return np.zeros(rows.size, bool)
        return np.asarray(self.readings(rows).is_quiet(self.quiet_reading))

    def clocks(self, rows: Rows) -> NDArray[np.float64]:
        """The timer's counts in one cycle, for some rows of `raw`; NaN if that is unknown."""
        if self.setup.cycles_source == "calibrated":
            return np.asarray(self.readings(rows).clock)
        return np.full(rows.size, usual_clock(self.setup, self.processes))

    def _tidy(self, wanted: Mask) -> pd.DataFrame:
        at = np.flatnonzero(wanted)
        columns = [name for name in RAW_COLUMNS if name != "single"]
        rows = self.raw[columns].take(at).reset_index(drop=True)
        for column in NAME_COLUMNS:
            rows[column] = rows[column].astype("category").cat.remove_unused_categories()
        rows["value"] = rows["elapsed"] / rows["batch"]
        rows["unit"] = pd.Series(self.unit, index=rows.index, dtype="category")
        rows["cycles"], rows["quiet"] = rows["value"] / self.clocks(at), self.is_quiet(at)
        return rows


def usual_clock(setup: Setup, processes: Iterable[Process]) -> float:
    """Returns the timer's counts in one cycle at a run's usual clock, or NaN if that is unknown."""
    if setup.cycles_source == "counter":
        return 1.0
    clocks = [process.clock for process in processes if process.clock]
    return statistics.median(clocks) if clocks else math.nan
