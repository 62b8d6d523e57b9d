"""Takes one process's samples: it chooses the batch sizes, and runs the shuffled rounds."""

import math
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from pqbench.errors import VariantError
from pqbench.records.migration import ERRATIC_BUDGET_SECONDS, SLOW_BUDGET_SECONDS, SLOW_SECONDS
from pqbench.timing.library import Cell, Harness, Span, Words
from pqbench.timing.placement import PlacedCalls
from pqbench.timing.timer import TimerFacts, Unit

# The most that the timer's step and overhead may be of a sample.
TIMER_SHARE = 0.005
# The machine may speed up after the batch is chosen.
_BATCH_MARGIN = 1.25
_LARGEST_BATCH = 1 << 16
_CALIBRATION_SAMPLES = 5
# Long enough to refill the caches and wake the upper vector lanes.
_WARM_UP_SECONDS = 100e-6
_PREEMPTED_SECONDS = 20e-6
_MOST_TRIES = 4

# Tells the supervisor whose code is about to run, and what for. With no variant, nobody is blamed
# and there is no time limit.
Announce = Callable[[str, str], None]


@dataclass(frozen=True)
class Sampling:
    """How many samples a process takes of each benchmark, with which timer, and on which CPU."""

    rounds: int
    samples_per_round: int
    unit: Unit
    cpu: int


@dataclass(frozen=True)
class Benchmark:
    """One operation in one variant: the function's address, and its pool of inputs in memory."""

    scheme: str
    operation: str
    variant: str
    function: int
    inputs: PlacedCalls
    # Before each sample: the memory to flush from the caches, and a call to make first.
    disturbance: tuple[list[Span], Cell | None] | None = None
    # Its time is a matter of luck, as in RSA's key generation, so a trial call would say nothing.
    erratic: bool = False

    @property
    def names(self) -> dict[str, str]:
        """The columns that name it in a table."""
        return {"scheme": self.scheme, "operation": self.operation, "variant": self.variant}

    @property
    def activity(self) -> str:
        return f"{self.operation} of {self.scheme}"

    def require_success(self, status: int) -> None:
        """Raises VariantError if one of the calls that gave `status` failed."""
        if status and self.inputs.calls.returns_status:
            raise VariantError(f"{self.operation} returned an error while it was timed")


@dataclass
class Series:
    """The samples of one benchmark at one batch size, and how they are taken."""

    benchmark: Benchmark
    cell: Cell
    batch: int
    # Before each visit's samples, in the timer's unit. Any amount makes at least one call.
    warm_up: int
    # True for the extra one-call samples of a batched benchmark.
    single: bool = False
    # For a slow call: the time that it may take in this process, in the timer's unit.
    budget: float = math.inf
    # Samples that each visit takes first, and throws away.
    discarded: int = 0
    # One entry for each visit: its round, the index in the pool of its first call, its samples.
    rounds: list[int] = field(default_factory=list)
    first_calls: list[int] = field(default_factory=list)
    elapsed: list[Words] = field(default_factory=list)

    @property
    def quickest(self) -> int:
        """The shortest sample so far."""
        return min(int(samples.min()) for samples in self.elapsed)


@dataclass(frozen=True)
class Visit:
    """Series that are sampled straight after one another, once in each round."""

    series: list[Series]
    # For what is compared by its mean, which would count the time that another process took.
    repeat_if_preempted: bool = False
    # Runs afterwards, and raises VariantError if the calls left a wrong result.
    check: Callable[[], None] | None = None

    @property
    def benchmark(self) -> Benchmark:
        return self.series[0].benchmark


class Sampler:
    """Times benchmarks in one pinned process: `prepare` them, then `take` the samples."""

    def __init__(
        self,
        harness: Harness,
        timer: TimerFacts,
        sampling: Sampling,
        rng: random.Random,
        announce: Announce,
    ) -> None:
        self._harness, self._timer, self._rng, self._announce = harness, timer, rng, announce
        self.sampling = sampling
        self.stack_offset = rng.randrange(0, 4096, 16)
        self._shortest_sample = _BATCH_MARGIN * (timer.step + timer.overhead) / TIMER_SHARE
        self._warm_up = round(_WARM_UP_SECONDS * timer.rate_hz)

    def prepare(
        self, benchmarks: Sequence[Benchmark], *, single_calls: bool = False, budgets: bool = False
    ) -> list[Visit]:
        """A visit for each benchmark, with a batch that is long enough for the timer.

        With `single_calls`, a batched benchmark is also sampled a call at a time. With `budgets`,
        a slow call gets a share of time in place of a number of samples.
        """
        groups: dict[tuple[str, str], list[Benchmark]] = defaultdict(list)
        visits = []
        for benchmark in benchmarks:
            if budgets and (slow := self._budgeted(benchmark)):
                visits.append(Visit([slow]))
            else:
                groups[benchmark.scheme, benchmark.operation].append(benchmark)
        for group in groups.values():
            batches = shared_batches({each.variant: self._calibrate(each) for each in group})
            for benchmark in group:
                series = [self.series(benchmark, batches[benchmark.variant], self._warm_up)]
                if single_calls and series[0].batch > 1:
                    # They follow the batches of the same visit, so the code is warm already.
                    cell, warm_up = series[0].cell, self._warm_up // 10
                    series.append(Series(benchmark, cell, 1, warm_up, single=True))
                visits.append(Visit(series, bool(benchmark.inputs.calls.stratum)))
        return visits

    def series(self, benchmark: Benchmark, batch: int, warm_up: int) -> Series:
        """An empty series, for a caller that puts its own visits together."""
        cell = benchmark.inputs.cell(benchmark.function, batch, self.stack_offset)
        if benchmark.disturbance:
            cell.disturb(*benchmark.disturbance)
        return Series(benchmark, cell, batch, warm_up)

    def shuffled_rounds(
        self, visits: Sequence[Visit], rounds: int
    ) -> Iterator[tuple[int, int, Visit]]:
        """Every visit once in each round, as the round, the index of its first input, and itself.

        The operations come in random order, and so do the variants of each. Those stay together
        and start on the same input, so that neither drift nor the input favours one of them.
        """
        by_operation: dict[tuple[str, str], list[Visit]] = defaultdict(list)
        for visit in visits:
            by_operation[visit.benchmark.scheme, visit.benchmark.operation].append(visit)
        groups = list(by_operation.values())
        for round_ in range(rounds):
            for group in self._rng.sample(groups, len(groups)):
                first_call = self._rng.randrange(len(group[0].benchmark.inputs.calls))
                for visit in self._rng.sample(group, len(group)):
                    yield round_, first_call, visit

    def take(self, visits: Sequence[Visit], rounds: int | None = None) -> list[Series]:
        """Runs the rounds, and returns every series. Raises VariantError if a call fails."""
        rounds = rounds or self.sampling.rounds
        for round_, first_call, visit in self.shuffled_rounds(visits, rounds):
            if _is_within_budget(visit.series[0], round_ / rounds):
                for series, elapsed in zip(
                    visit.series, self._visit(visit, first_call), strict=True
                ):
                    series.rounds.append(round_)
                    series.first_calls.append(first_call)
                    series.elapsed.append(elapsed)
        return [series for visit in visits for series in visit.series]

    def _visit(self, visit: Visit, first_call: int) -> list[Words]:
        count = self.sampling.samples_per_round if visit.series[0].budget == math.inf else 1
        for _ in range(_MOST_TRIES):
            away, began = _time_off_the_cpu(), time.perf_counter()
            samples = [self._time(series, first_call, count) for series in visit.series]
            harmless = max(_PREEMPTED_SECONDS, TIMER_SHARE * (time.perf_counter() - began))
            if not visit.repeat_if_preempted or _time_off_the_cpu() - away < harmless:
                break
        if visit.check:
            visit.check()
        return samples

    def _time(self, series: Series, first_call: int, count: int) -> Words:
        benchmark = series.benchmark
        self._announce("" if benchmark.erratic else benchmark.variant, benchmark.activity)
        elapsed = np.zeros(series.discarded + count, np.uint64)
        status = self._harness.sample(
            series.cell, first_call, series.batch, series.warm_up, elapsed
        )
        if benchmark.erratic:
            self._announce(benchmark.variant, benchmark.activity)
        benchmark.require_success(status)
        return elapsed[series.discarded :]

    def _calibrate(self, benchmark: Benchmark) -> int:
        """The smallest batch whose quickest sample is long enough."""
        # Caches are disturbed before a sample, not a call. And where calls differ in their work,
        # every variant must make the very same ones.
        if benchmark.disturbance or benchmark.inputs.calls.stratum:
            return 1
        batch = 1
        while batch < _LARGEST_BATCH:
            trial = self._time(
                self.series(benchmark, batch, self._warm_up), 0, _CALIBRATION_SAMPLES
            )
            shortfall = self._shortest_sample / max(int(trial.min()), 1)
            if shortfall <= 1:
                break
            batch = min(math.ceil(batch * min(shortfall, 64)), _LARGEST_BATCH)
        return batch

    def _budgeted(self, benchmark: Benchmark) -> Series | None:
        """The series of a slow call, or None for a quick one."""
        series, rate = self.series(benchmark, 1, warm_up=0), self._timer.rate_hz
        if benchmark.erratic:
            series.budget = ERRATIC_BUDGET_SECONDS * rate
            return series
        if self._time(series, 0, 1)[0] < 10 * SLOW_SECONDS * rate:
            if self._time(series, 1, 3).min() <= SLOW_SECONDS * rate:
                return None
            # It is still quick enough for cold caches to count against it.
            series.warm_up = 1
        series.budget = SLOW_BUDGET_SECONDS * rate
        return series


def shared_batches(needed: Mapping[str, int]) -> dict[str, int]:
    """The batch of each variant, from the batch that it needs.

    Variants within a factor of two get one size, so that near ties see equal overhead.
    """
    batches: dict[str, int] = {}
    batch = 0
    for variant in sorted(needed, key=lambda name: -needed[name]):
        if not batch or 2 * needed[variant] < batch:
            batch = needed[variant]
        batches[variant] = batch
    return batches


def _is_within_budget(series: Series, share_of_rounds: float) -> bool:
    """A slow call is timed in a round only if it has not spent more than its share so far."""
    if series.budget == math.inf:
        return True
    calls_a_visit = 2 if series.warm_up else 1
    spent = calls_a_visit * sum(int(samples[0]) for samples in series.elapsed)
    return spent <= series.budget * share_of_rounds


def _time_off_the_cpu() -> float:
    """In seconds, since some fixed moment."""
    return time.perf_counter() - time.thread_time()
