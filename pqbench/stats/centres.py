"""From the samples of each process to one number for it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pqbench.errors import InputError, unknown_name
from pqbench.stats.inputs import Floats

Centre = Literal["middle", "mean"]


def middle_mean(samples: Floats) -> float:
    """The mean from the 3/8 to the 5/8 quantile. A sample that a cut divides counts in part."""
    start, stop = 3 * samples.size / 8, 5 * samples.size / 8
    first, last = math.floor(start), math.ceil(stop)
    middle = np.sort(samples)[first:last]
    outside = (start - first) * middle[0] + (last - stop) * middle[-1]
    return float((middle.sum() - outside) / (stop - start))


def _mean(samples: Floats) -> float:
    return float(samples.mean())


_CENTRES: dict[str, Callable[[Floats], float]] = {"middle": middle_mean, "mean": _mean}


@dataclass(frozen=True, eq=False)
class Replicates:
    """One entry a process, as natural logarithms, so that a difference is a ratio."""

    logs: Floats
    # The second half of a process over its first; NaN where a half has no positive centre.
    shifts: Floats

    def __len__(self) -> int:
        return self.logs.size

    def averaged(self, sizes: Sequence[int]) -> "Replicates":
        """One entry for each run of so many neighbours: their geometric mean."""
        starts = np.cumsum([0, *sizes[:-1]])
        logs, shifts = (np.add.reduceat(each, starts) / sizes for each in (self.logs, self.shifts))
        return Replicates(logs, shifts)

    def over(self, other: "Replicates") -> "Replicates":
        """The ratios, process by process."""
        return Replicates(self.logs - other.logs, self.shifts - other.shifts)


def replicates(processes: Sequence[Floats], centre: Centre, label: str) -> Replicates:
    if centre not in _CENTRES:
        raise unknown_name("centre", str(centre), _CENTRES)
    locate = _CENTRES[centre]
    centres = np.array([locate(samples) for samples in processes])
    if centres.min() <= 0:
        raise InputError(
            f"Process {centres.argmin()} of {label} centres on zero, which has no ratio: "
            "time more calls in each sample."
        )
    return Replicates(np.log(centres), np.array([_shift(each, locate) for each in processes]))


def _shift(samples: Floats, locate: Callable[[Floats], float]) -> float:
    half = samples.size // 2
    if half == 0:
        return math.nan
    early, late = locate(samples[:half]), locate(samples[-half:])
    return math.log(late) - math.log(early) if min(early, late) > 0 else math.nan
