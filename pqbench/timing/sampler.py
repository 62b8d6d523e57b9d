"""Taking one process's samples: batch sizes, and the shuffled rounds."""

import math
import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import TypeVar

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.calls import Calls
from pqbench.timing.job import CellSamples, Sampling
from pqbench.timing.library import Cell, Harness, Span
from pqbench.timing.placement import PlacedCalls
from pqbench.timing.timer import TimerFacts

# The most that the timer's step and overhead may be of a sample.
TIMER_SHARE = 0.005
# The machine may speed up after the batch is chosen.
_BATCH_MARGIN = 1.25
_LARGEST_BATCH = 1 << 16
_CALIBRATION_SAMPLES = 5
# Long enough to refill the caches and wake the upper vector lanes.
_WARM_UP_SECONDS = 100e-6
_PREEMPTED_SECONDS = 20e-6
_MOST_VISITS = 4

Announce = Callable[[str, str], None]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Group:
    """One operation, with the inputs that all its variants share."""

    scheme: str
    operation: str
    # Both by variant. All get the same PlacedCalls, unless they may write to it.
    placed: Mapping[str, PlacedCalls]
    functions: Mapping[str, int]
    # By variant: the arguments of Cell.disturb. With any, each sample is a single call.
    disturbances: Mapping[str, tuple[list[Span], Cell | None]] = field(default_factory=dict)

    @property
    def calls(self) -> Calls:
        return next(iter(self.placed.values())).calls

    @property
    def one_call_a_sample(self) -> bool:
        """Where calls differ in their work, every variant must make the very same ones."""
        return bool(self.disturbances or self.calls.stratum)


def label_strata(group: Group, cells: Sequence[CellSamples]) -> None:
    """Gives each sample of a contest's cells the stratum of its call."""
    if group.calls.stratum:
        stratum, pool = cache(group.calls.stratum), len(group.calls)
        for cell in cells:
            offsets = range(cell.elapsed.shape[1])
            cell.strata.extend(stratum((at + i) % pool) for at in cell.first_calls for i in offsets)


def shared_batches(needed: Mapping[str, int]) -> dict[str, int]:
    """Variants within a factor of two get one batch size, so that near ties see equal overhead."""
    batches: dict[str, int] = {}
    batch = 0
    for variant in sorted(needed, key=lambda name: -needed[name]):
        if not batch or 2 * needed[variant] < batch or needed[variant] == 1 < batch - 1:
            batch = needed[variant]
        batches[variant] = batch
    return batches


def _time_off_the_cpu() -> float:
    """Since some fixed moment."""
    return time.perf_counter() - time.thread_time()


def undisturbed(visit: Callable[[], _T]) -> _T:
    """Makes a pre-empted visit again: a mean, unlike a middle slice, would count that time."""
    for _ in range(_MOST_VISITS):
        away, began = _time_off_the_cpu(), time.perf_counter()
        result = visit()
        harmless = max(_PREEMPTED_SECONDS, TIMER_SHARE * (time.perf_counter() - began))
        if _time_off_the_cpu() - away < harmless:
            break
    return result


class Sampler:
    def __init__(
        self, harness: Harness, timer: TimerFacts, rng: random.Random, announce: Announce
    ) -> None:
        self._harness, self._rng, self._announce = harness, rng, announce
        self.shortest_sample = _BATCH_MARGIN * (timer.step + timer.overhead) / TIMER_SHARE
        self.warm_up = round(_WARM_UP_SECONDS * timer.rate_hz)
        self.stack_offset = rng.randrange(0, 4096, 16)

    def take(self, groups: list[Group], sampling: Sampling) -> list[CellSamples]:
        visits = [(group, self._prepare(group, sampling)) for group in groups]
        for round_ in range(sampling.rounds):
            for group, implementations in self._rng.sample(visits, len(visits)):
                first_slot = self._rng.randrange(len(group.calls))
                for cell, series in self._rng.sample(implementations, len(implementations)):
                    for samples in series:
                        self._time(group, cell, first_slot, samples, round_)
                        samples.first_calls.append(first_slot)
        return [
            samples
            for _, implementations in visits
            for _, series in implementations
            for samples in series
        ]

    def _prepare(self, group: Group, sampling: Sampling) -> list[tuple[Cell, list[CellSamples]]]:
        batches = shared_batches({name: self._calibrate(group, name) for name in group.functions})
        shape = (sampling.rounds, sampling.samples_per_round)
        implementations = []
        for variant, function in group.functions.items():
            batch, name = batches[variant], (group.scheme, group.operation, variant)
            series = [CellSamples(*name, False, batch, np.zeros(shape, np.uint64))]
            if batch > 1:
                series.append(CellSamples(*name, True, 1, np.zeros(shape, np.uint64)))
            cell = group.placed[variant].cell(function, batch, self.stack_offset)
            if group.disturbances:
                cell.disturb(*group.disturbances[variant])
            implementations.append((cell, series))
        return implementations

    def _calibrate(self, group: Group, variant: str) -> int:
        """The smallest batch whose fastest sample is long enough."""
        batch, elapsed = 1, np.zeros((1, _CALIBRATION_SAMPLES), np.uint64)
        while batch < _LARGEST_BATCH and not group.one_call_a_sample:
            cell = group.placed[variant].cell(group.functions[variant], batch, self.stack_offset)
            trial = CellSamples(group.scheme, group.operation, variant, False, batch, elapsed)
            self._time(group, cell, 0, trial, 0)
            shortfall = self.shortest_sample / max(int(elapsed.min()), 1)
            if shortfall <= 1:
                break
            batch = min(math.ceil(batch * min(shortfall, 64)), _LARGEST_BATCH)
        return batch

    def _time(self, group: Group, cell: Cell, slot: int, samples: CellSamples, round_: int) -> None:
        self._announce(samples.variant, f"{group.operation} of {group.scheme}")
        # Single calls follow the batches of the same visit, so the code is warm already.
        warm_up = self.warm_up // 10 if samples.single else self.warm_up
        elapsed = samples.elapsed[round_]
        visit = partial(self._harness.sample, cell, slot, samples.batch, warm_up, elapsed)
        status = undisturbed(visit) if group.calls.stratum else visit()
        if status and group.calls.returns_status:
            raise VariantError(f"{group.operation} returned an error while it was timed")
