"""Decides how many processes a run takes, and how long each may wait for a quiet core."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from pqbench.records.provenance import Plan, Process
from pqbench.stats.stopping import processes_wanted
from pqbench.terminal import Progress

# A process may wait this many times as long as it works, which bounds the time of any run.
_PATIENCE = 1.5
# Quiet comes in spells of seconds, so a short process of a run that aims at a precision gets this.
_LEAST_PATIENCE_SECONDS = 2.0
# Each process in a row that never saw a quiet core halves the patience, up to this many times.
_MOST_HALVINGS = 3


class Pace:
    """Gives the index of each process that is still to run. `record` must follow each."""

    def __init__(
        self, plan: Plan, finished: Sequence[Process], half_width: Callable[[int], float]
    ) -> None:
        """`half_width(n)` is that of the widest interval from the first n processes."""
        self.processes = list(finished)
        self._plan, self._half_width = plan, cache(half_width)
        self._began = time.monotonic() - sum(process.seconds for process in finished)
        self._work_seconds = 0.0
        self._wanted = plan.processes

    def __iter__(self) -> Iterator[int]:
        with Progress(len(self.processes)) as progress:
            while (index := self._first_missing()) < self._update_wanted(index):
                if self.processes and self._seconds_left() < self._work_seconds:
                    break
                yield index
                progress.show(len(self.processes), self._wanted, self._seconds_left())

    def record(self, process: Process, work_seconds: float) -> None:
        """Notes a finished process, and how long it took without its waiting."""
        self.processes.append(process)
        self._work_seconds = work_seconds

    @property
    def patience(self) -> float:
        """The seconds that the next process may spend on waiting for quiet."""
        least = _LEAST_PATIENCE_SECONDS if self._plan.precision else 0.0
        patience = max(least, _PATIENCE * self._work_seconds, 0.0 if self.processes else 0.5)
        for process in reversed(self.processes[-_MOST_HALVINGS:]):
            if process.quiet_reading:
                break
            patience /= 2
        spare = self._seconds_to_limit() - self._work_seconds
        if self._plan.max_time and self._plan.fewest_processes > 1:
            # The first processes run however long they take. They share the limit for waiting,
            # and those that begin after it wait the least.
            spare = max(least, min(spare, self._plan.max_time / self._plan.fewest_processes))
        return max(0.0, min(patience, spare))

    def _first_missing(self) -> int:
        done = {process.index for process in self.processes}
        return next(index for index in range(len(done) + 1) if index not in done)

    def _update_wanted(self, done: int) -> int:
        plan = self._plan
        if plan.precision and done < plan.processes:
            needed = processes_wanted(done, self._half_width, plan.precision / 100)
            self._wanted = min(needed, plan.processes)
        return self._wanted

    def _seconds_left(self) -> float:
        if 0 < len(self.processes) < self._plan.fewest_processes:
            return math.inf
        return self._seconds_to_limit()

    def _seconds_to_limit(self) -> float:
        return (self._plan.max_time or math.inf) - (time.monotonic() - self._began)
