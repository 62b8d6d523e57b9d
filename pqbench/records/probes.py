"""What the probes beside a visit say: the core's clock, and whether the visit was quiet.

The worker decides by these rules when to wait, and the analysis which samples to use. They take
one visit's readings or whole columns alike. docs/method.md explains the probes.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

# The lengths of the two loops in csrc/harness/probes.c.
CLOCK_CYCLES, FRONT_END_OPERATIONS = 12_000, 38_000
# A reading is stored in 16 bits; a longer one was interrupted anyway.
LONGEST_READING = 65_535

_STEADY, _QUIET, _SHARED = 0.01, 0.05, 0.15
# On a quiet core the front-end probe has one sharp value: this many readings within 1.5%.
_SHARP, _FEWEST_SHARP, _SMALLEST_SHARE = 0.015, 20, 0.02


class Readings(NamedTuple):
    """The probes before and after a visit's samples, in the timer's unit and less its overhead."""

    clock_before: Any
    clock_after: Any
    front_end_before: Any
    front_end_after: Any
    # The microseconds in between for which the thread was off its CPU, if they could matter.
    preempted: Any

    @property
    def steady(self) -> Any:
        """Whether the clock stayed the same, and the thread kept its CPU."""
        agree = abs(self.clock_before - self.clock_after) < _STEADY * self.clock_before
        return agree & (self.preempted == 0) & (self.clock_before < LONGEST_READING)

    @property
    def clock(self) -> Any:
        """The timer's counts in one cycle. Of two readings that differ, one was interrupted."""
        both = (self.clock_before + self.clock_after) / 2
        lower = np.minimum(self.clock_before, self.clock_after)
        return np.where(both < (1 + _STEADY) * lower, both, lower) / CLOCK_CYCLES

    def front_end_cycles(self) -> tuple[Any, Any]:
        """The two readings of the front end, in cycles. They mean something only if `steady`."""
        cycles_a_count = 2 * CLOCK_CYCLES / (self.clock_before + self.clock_after + 1e-9)
        return self.front_end_before * cycles_a_count, self.front_end_after * cycles_a_count

    def is_quiet(self, quiet_reading: float) -> Any:
        """Whether the core was ours alone on both sides of the samples."""
        before, after = (abs(each / quiet_reading - 1) for each in self.front_end_cycles())
        return self.steady & (before <= _QUIET) & (after <= _QUIET)

    def is_shared(self, quiet_reading: float) -> Any:
        """Whether another thread was clearly busy on the core on both sides of the samples."""
        before, after = (each / quiet_reading - 1 for each in self.front_end_cycles())
        return self.steady & (before > _SHARED) & (after > _SHARED)


def learn_quiet_reading(readings: Readings, slowest_quiet: float) -> float | None:
    """Returns the front end's cycles on a quiet core: the lowest sharp value among many readings.

    A core that is always shared has a lowest value too. So it returns None unless that is at most
    `slowest_quiet`, which no shared core of this kind can reach.
    """
    cycles = np.sort(
        np.concatenate([side[readings.steady] for side in readings.front_end_cycles()])
    )
    neighbours = np.searchsorted(cycles, cycles * (1 + _SHARP)) - np.arange(cycles.size)
    sharp = cycles[neighbours >= max(_FEWEST_SHARP, _SMALLEST_SHARE * cycles.size)]
    if not sharp.size:
        return None
    lowest = float(
        np.median(cycles[(sharp[0] <= cycles) & (cycles <= sharp[0] * (1 + 2 * _SHARP))])
    )
    return round(lowest, 1) if lowest <= slowest_quiet else None


def agreed_quiet_reading(learnt: Iterable[float | None]) -> float | None:
    """Returns a run's quiet reading from those of its processes, or None if none learnt one.

    It is their lower quartile: a process beside a lightly busy thread learns too high a value, and
    the very lowest might be a fluke.
    """
    known = sorted(value for value in learnt if value)
    return known[len(known) // 4] if known else None
