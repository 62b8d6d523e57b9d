"""Choosing the timer, and measuring its rate, step and overhead."""

import errno
import os
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pqbench.errors import MachineError
from pqbench.system import require_real_cpu
from pqbench.timing.library import Harness, Words
from pqbench.variants import AARCH64, THIS_ARCHITECTURE

Unit = Literal["cycles", "ticks"]
# The most that the timer's step and overhead may be of a sample.
TIMER_SHARE = 0.005
# Above this, a hypervisor traps each read, and samples would have to be very long.
_SLOWEST_READ_SECONDS = 200e-9
_PROBED_READS = 2000
_RATE_SECONDS = 0.01
_IS_ARM = THIS_ARCHITECTURE == AARCH64
_SOURCES = (
    {"cycles": "mrs of the PMU's counter", "ticks": "cntvct_el0"}
    if _IS_ARM
    else {"cycles": "rdpmc", "ticks": "rdtsc"}
)
# The longest spin must span several steps, and Arm's ticks may come at 24 MHz or less.
_LONGEST_SPIN = 2000 if _IS_ARM else 400
_REFUSALS = {
    errno.ENOENT: "this machine has no hardware cycle counter",
    errno.ENODEV: "this machine has no hardware cycle counter",
    errno.EACCES: "the cycle counter needs kernel.perf_event_paranoid at 2 or lower",
    errno.EPERM: "the system does not allow perf_event_open",
    errno.ENOSYS: "this system offers no cycle counter to programs",
    errno.EOPNOTSUPP: "the cycle counter cannot be read from user space"
    + (", which needs kernel.perf_user_access at 1" if _IS_ARM else ""),
}


@dataclass(frozen=True)
class TimerFacts:
    """The fields of records.provenance.Timer, without the cost of importing it."""

    unit: Unit
    source: str
    rate_hz: float
    step: float
    overhead: float
    note: str = ""


def choose_timer(harness: Harness) -> TimerFacts:
    """Core cycles where they can be read cheaply, else ticks."""
    require_real_cpu()
    if code := harness.use_cycles():
        note = _REFUSALS.get(code, f"perf_event_open fails: {os.strerror(code)}")
    elif not harness.probe_timer(100, 100).any():
        note = "the cycle counter opens, but does not count"
    elif (seconds := _seconds_a_read(harness)) > _SLOWEST_READ_SECONDS:
        note = f"one read of the cycle counter takes {seconds * 1e9:.0f} ns"
    else:
        return _measure(harness, "cycles")
    harness.use_ticks()
    return _measure(harness, "ticks", note)


def _seconds_a_read(harness: Harness) -> float:
    """By the clock: the counter itself leaves out the time that a hypervisor takes."""
    tries = timeit.repeat(lambda: harness.probe_timer(_PROBED_READS // 2, 1), number=1)
    return min(tries) / _PROBED_READS


def start_timer(harness: Harness, unit: Unit) -> TimerFacts:
    """The unit that a run began with: units are never mixed."""
    require_real_cpu()
    if unit == "cycles" and (code := harness.use_cycles()):
        raise _counter_gone(os.strerror(code))
    return _measure(harness, unit)


def require_counter(harness: Harness) -> None:
    """A pinned counter that the kernel evicts stays off, and every later sample reads zero."""
    if harness.lost_cycles():
        raise _counter_gone("another program took it")


def _counter_gone(cause: str) -> MachineError:
    return MachineError(
        f"This run counts cycles, but the counter is gone ({cause}). "
        "Stop any profiler and run the command again, or start a run with a new name."
    )


def step_of(readings: Words) -> float:
    """The gap between neighbouring readings of spins of every length.

    Weighting each gap by its size sees through a timer that steps by 25, then 26, then 25.
    """
    elapsed = readings.astype(np.int64)
    low, high = np.quantile(elapsed, [0.05, 0.6])
    gaps = np.diff(np.unique(elapsed[(low <= elapsed) & (elapsed <= high)]))
    if not gaps.size:
        gaps = np.diff(np.unique(elapsed))[:1]
    return float(np.median(np.repeat(gaps, gaps))) if gaps.size else 1.0


def overhead_of(empty: Words, step: float) -> float:
    """The mean of readings with nothing between them, without those that were interrupted."""
    ordered = np.sort(empty)
    if ordered[0] == 0:
        # The step is longer than a read: only the share of readings that see a step tells.
        return round(float(ordered[ordered <= np.median(ordered) + 1.5 * step].mean()), 2)
    return round(float(ordered[: len(ordered) * 9 // 10].mean()), 1)


def _read_both(harness: Harness, clock: Callable[[], float]) -> tuple[float, int]:
    """The clock and the timer at one moment: the tightest of a few tries."""
    tries = [(clock(), harness.read_timer(), clock()) for _ in range(5)]
    before, count, after = min(tries, key=lambda readings: readings[2] - readings[0])
    return (before + after) / 2, count


def _measure(harness: Harness, unit: Unit, note: str = "") -> TimerFacts:
    # The cycle counter stops while the thread is off the CPU; ticks do not.
    clock = time.thread_time if unit == "cycles" else time.perf_counter
    began, first = _read_both(harness, clock)
    while clock() - began < _RATE_SECONDS:
        harness.probe_timer(1000, 1000)
    ended, last = _read_both(harness, clock)
    rate = (last - first) / (ended - began)
    empty, step = harness.probe_timer(2000, 1), step_of(harness.probe_timer(8000, _LONGEST_SPIN))
    return TimerFacts(
        unit=unit,
        source=_SOURCES[unit],
        rate_hz=round(rate, -5 if rate > 1e8 else -3),
        step=step,
        overhead=overhead_of(empty, step),
        note=note,
    )
