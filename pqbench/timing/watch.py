"""Watches the core with the probes: tries them, learns its quiet reading, and waits for quiet."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pqbench.records.probes import (
    CLOCK_CYCLES,
    FRONT_END_OPERATIONS,
    LONGEST_READING,
    Readings,
    agreed_quiet_reading,
    learn_quiet_reading,
)
from pqbench.timing.library import Harness
from pqbench.timing.timer import TIMER_SHARE, TimerFacts

# A shorter absence from the CPU is the error of the two clocks that tell it.
_SHORTEST_PREEMPTION_NS = 10_000
# A core that is shared gives each thread about half of its width.
_LEAST_SHARE_OF_WIDTH = 0.65
_TRIAL_READINGS = 400
# A single quiet reading may be a gap in the other thread's work.
_QUIET_IN_A_ROW = 8


@dataclass(frozen=True)
class Watching:
    """What a process knows of the probes when it starts, and how long it may wait for quiet."""

    # The most cycles that the front-end probe can take on a quiet core. None: use no probes.
    slowest_quiet: float | None = None
    notices_preemption: bool = False
    # The quiet readings that the run's earlier processes learnt.
    learnt: tuple[float | None, ...] = ()
    # The seconds that it may spend on waiting, and on taking visits again.
    patience: float = 0.0


class Watch:
    """One process's view of its core."""

    def __init__(self, harness: Harness, timer: TimerFacts, watching: Watching) -> None:
        self._harness, self._overhead, self._watching = harness, round(timer.overhead), watching
        self.patience = watching.patience
        self._seen: list[Readings] = []
        self._quiet_reading = agreed_quiet_reading(watching.learnt)
        if watching.slowest_quiet:
            self._learn([self.look() for _ in range(_TRIAL_READINGS)])

    def read(self) -> Readings:
        """Returns what the harness's probes last found."""
        before, after = self._harness.probes
        times = (before.clock, after.clock, before.front_end, after.front_end)
        wall_ns = after.wall_ns - before.wall_ns
        away_ns = wall_ns - (after.thread_ns - before.thread_ns)
        harmless = away_ns < max(_SHORTEST_PREEMPTION_NS, TIMER_SHARE * wall_ns)
        preempted = 0 if harmless or not self._watching.notices_preemption else away_ns // 1000
        counts = [*(max(count - self._overhead, 0) for count in times), preempted]
        return Readings(*(min(count, LONGEST_READING) for count in counts))

    def look(self) -> Readings:
        """Takes the probes with no samples between them."""
        self._harness.probe()
        return self.read()

    def is_quiet(self, readings: Readings) -> bool:
        """Whether a visit was quiet. Without probes, that is whether it kept its CPU."""
        if not self._watching.slowest_quiet:
            return not readings.preempted
        return bool(self._quiet_reading and readings.is_quiet(self._quiet_reading))

    def wait(self, meanwhile: Iterator[Callable[[], object]] | None = None) -> None:
        """Spins until the core is quiet, or the patience is spent; sleeping brings quiet no sooner.

        While the core is shared, it also does the jobs of `meanwhile`.
        """
        deadline, in_a_row = time.perf_counter() + self.patience, 0
        recent: list[Readings] = []
        while in_a_row < _QUIET_IN_A_ROW and time.perf_counter() < deadline:
            recent.append(readings := self.look())
            in_a_row = in_a_row + 1 if self.is_quiet(readings) else 0
            is_shared = self._quiet_reading and readings.is_shared(self._quiet_reading)
            if is_shared and meanwhile and (job := next(meanwhile, None)):
                job()
            if len(recent) == _TRIAL_READINGS:
                self._learn(recent)
                recent = []
        self.patience = deadline - time.perf_counter()

    def quiet_reading(self, visits: Sequence[Readings]) -> float | None:
        """Returns the quiet reading that this process saw for itself, its visits included."""
        return self._lowest_sharp([*self._seen, *visits])

    def _learn(self, readings: list[Readings]) -> None:
        """Takes a quiet reading from these, if none is known yet or theirs is clearly lower."""
        found = self._lowest_sharp(readings)
        if found and (not self._quiet_reading or found < 0.95 * self._quiet_reading):
            self._quiet_reading = found
        if found and len(self._seen) < 10 * _TRIAL_READINGS:
            self._seen += readings

    def _lowest_sharp(self, readings: Sequence[Readings]) -> float | None:
        slowest = self._watching.slowest_quiet
        return learn_quiet_reading(as_columns(readings), slowest) if slowest and readings else None


def as_columns(readings: Sequence[Readings]) -> Readings:
    """Turns the readings of many visits into one of arrays."""
    return Readings(*np.array(readings, float).reshape(-1, len(Readings._fields)).T)


def try_probes(harness: Harness, timer: TimerFacts, width: int) -> tuple[Watching, str]:
    """Finds out whether the probes behave on this core, which issues `width` operations a cycle.

    Returns what to watch with; and a clause on why the probes cannot be used, or else "".
    """
    watch = Watch(harness, timer, Watching(notices_preemption=True))
    found = as_columns([watch.look() for _ in range(_TRIAL_READINGS)])
    additions = min(harness.probe_additions() for _ in range(_TRIAL_READINGS)) - timer.overhead
    # Some sandboxes count a thread's time only every few milliseconds.
    notices_preemption = bool(np.mean(found.preempted == 0) > 0.5)
    multiplications = float(np.quantile(found.clock_before, 0.05))
    fault = ""
    if not multiplications:
        fault = "there are no probes for this architecture"
    elif not notices_preemption:
        fault = "this system does not tell when a thread loses its CPU"
    elif timer.step > TIMER_SHARE * multiplications:
        fault = "the timer is too coarse for the probes"
    elif found.steady.mean() < 0.25:
        fault = "the probe of the clock gives no steady reading"
    elif not 0.8 < additions / multiplications < 1.2 or (
        timer.unit == "cycles" and abs(multiplications / CLOCK_CYCLES - 1) > 0.02
    ):
        fault = "a multiplication does not take 3 cycles on this core"
    slowest_quiet = round(FRONT_END_OPERATIONS / (_LEAST_SHARE_OF_WIDTH * width))
    return Watching(None if fault else slowest_quiet, notices_preemption), fault
