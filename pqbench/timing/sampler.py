"""Takes one process's samples: it chooses the batch sizes, and runs the shuffled rounds."""

import math
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from pqbench.errors import VariantError
from pqbench.records.migration import ERRATIC_BUDGET_SECONDS, SLOW_BUDGET_SECONDS, SLOW_SECONDS
from pqbench.records.probes import Readings
from pqbench.timing.library import Cell, Harness, Span, Words
from pqbench.timing.placement import PlacedCalls
from pqbench.timing.timer import TIMER_SHARE, TimerFacts, Unit
from pqbench.timing.watch import Watch, Watching, as_columns

# The machine may speed up after the batch is chosen.
_BATCH_MARGIN = 1.25
_LARGEST_BATCH = 1 << 16
_CALIBRATION_SAMPLES = 3
# Long enough to refill the caches and wake the upper vector lanes.
_WARM_UP_SECONDS = 100e-6
# Of one visit. Those of a mean that was pre-empted are taken even when patience has run out.
_MOST_TRIES = 8
# How often a process samples each benchmark on a shared core, while it waits for quiet.
_SHARED_VISITS = 4
PLANTED_SLOWDOWN = 0.02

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
    watching: Watching = field(default_factory=Watching)
    layouts: int = 1
    # It is the run's first process, which also makes the checks that one process settles.
    is_first: bool = False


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
    # Which of the process's layouts of code, stack and inputs this is. Rounds take them in turn.
    layout: int = 0
    # The right outputs of the pool's first calls. Empty where they are unknown, or random.
    answers: Sequence[bytes] = ()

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

    def require_answer(self, cell: Cell, batch: int, last_call: int) -> None:
        """Raises VariantError unless the last timed call did its work, and spoiled nothing."""
        if trespass := self.inputs.trespass():
            raise VariantError(f"{self.operation} {trespass} while it is timed")
        answer, call = self.inputs.take_answer(cell, batch), last_call % len(self.inputs.calls)
        if answer is None or (call < len(self.answers) and answer != self.answers[call]):
            what = "no" if answer is None else "a wrong"
            raise VariantError(
                f"{self.operation} passed its check, but gives {what} answer while it is timed"
            )


class Taken(NamedTuple):
    """The samples that one visit gave a series."""

    round: int
    # The index in the pool of the first call.
    first_call: int
    elapsed: Words
    readings: Readings
    quiet: bool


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
    # True for the planted control, whose samples are made longer on purpose.
    planted: bool = False
    # One for each round; and the disturbed visits that were taken again, or while waiting.
    taken: list[Taken] = field(default_factory=list)
    extra: list[Taken] = field(default_factory=list)

    @property
    def quickest(self) -> int:
        """The shortest sample so far."""
        return min(int(visit.elapsed.min()) for visit in self.taken)


@dataclass
class Visit:
    """Series that are sampled straight after one another, once in each round."""

    series: list[Series]
    # It is summed up by a mean. Dropping its pre-empted visits, the longer ones, would bias that.
    by_mean: bool = False
    # Runs afterwards, and raises VariantError if the calls left a wrong result.
    check: Callable[[], None] | None = None
    # The sampler sets it when every try at some input was pre-empted.
    has_lost_input: bool = False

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
        self._stack_offsets = [rng.randrange(0, 4096, 16) for _ in range(sampling.layouts)]
        self.stack_offset = self._stack_offsets[0]
        self._shortest_sample = _BATCH_MARGIN * (timer.step + timer.overhead) / TIMER_SHARE
        self._warm_up = round(_WARM_UP_SECONDS * timer.rate_hz)
        self.watch = Watch(harness, timer, sampling.watching)
        # The seconds spent in visits and in waiting; and those of the visits that were quiet.
        self._seconds = self._quiet_seconds = 0.0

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
            if budgets and (budgeted := self._budgeted(benchmark)):
                visits.append(Visit([budgeted]))
            else:
                groups[benchmark.scheme, benchmark.operation].append(benchmark)
        for group in groups.values():
            first = {each.variant: each for each in group if not each.layout}
            slow = {variant for variant, each in first.items() if self._is_slow(each)}
            needed = {v: 1 if v in slow else self._calibrate(each) for v, each in first.items()}
            batches = shared_batches(needed)
            for benchmark in group:
                warm_up = 0 if benchmark.variant in slow else self._warm_up
                series = [self.series(benchmark, batches[benchmark.variant], warm_up)]
                if single_calls and series[0].batch > 1:
                    # They follow the batches of the same visit, so the code is warm already.
                    cell, warm_up = series[0].cell, self._warm_up // 10
                    series.append(Series(benchmark, cell, 1, warm_up, single=True))
                visits.append(Visit(series, bool(benchmark.inputs.calls.stratum)))
        return visits

    def plant(self, visit: Visit) -> Visit:
        """Returns a visit like this one, whose samples a busy loop makes 2% longer."""
        like = visit.series[0]
        planted = self.series(like.benchmark, like.batch, like.warm_up)
        planted.planted = True
        idle = self.series(replace(like.benchmark, function=self._harness.nothing), 1, 0)

        def time_of_delay(rounds: int) -> float:
            idle.cell.c.delay = rounds
            elapsed = np.zeros(_CALIBRATION_SAMPLES, np.uint64)
            self._harness.sample(idle.cell, 0, 1, 0, elapsed)
            return float(elapsed.min())

        self.watch.wait()
        wanted = PLANTED_SLOWDOWN * float(np.median(self.time(planted, 0, _CALIBRATION_SAMPLES)))
        none, short, long = map(time_of_delay, (0, 1, 10_001))
        planted.cell.c.delay = max(1, round((wanted - (short - none)) / (long - short) * 10_000))
        return Visit([planted])

    def series(self, benchmark: Benchmark, batch: int, warm_up: int) -> Series:
        """An empty series, for a caller that puts its own visits together."""
        stack_offset = self._stack_offsets[benchmark.layout]
        cell = benchmark.inputs.cell(benchmark.function, batch, stack_offset)
        if benchmark.disturbance:
            cell.disturb(*benchmark.disturbance)
        return Series(benchmark, cell, batch, warm_up)

    def shuffled_rounds(
        self, visits: Sequence[Visit], rounds: int
    ) -> Iterator[tuple[int, int, Visit]]:
        """Every visit of a round's layout once, as the round, its first input's index, and itself.

        The operations come in random order, and so do the variants of each. Those stay together
        and start on the same input, so that neither drift nor the input favours one of them.
        """
        layouts: dict[int, dict[tuple[str, str], list[Visit]]] = defaultdict(dict)
        for visit in visits:
            each = visit.benchmark
            layouts[each.layout].setdefault((each.scheme, each.operation), []).append(visit)
        for round_ in range(rounds):
            groups = list(layouts[round_ % self.sampling.layouts].values())
            for group in self._rng.sample(groups, len(groups)):
                first_call = self._rng.randrange(max(len(v.benchmark.inputs.calls) for v in group))
                for visit in self._rng.sample(group, len(group)):
                    yield round_, first_call % len(visit.benchmark.inputs.calls), visit

    def take(self, visits: Sequence[Visit], rounds: int | None = None) -> list[Series]:
        """Runs the rounds, and returns every series. Raises VariantError if a call fails."""
        rounds = rounds or self.sampling.rounds
        quick = [v for v in visits if v.series[0].budget == math.inf and not v.series[0].planted]
        spare = self.shuffled_rounds([v for v in quick if not v.by_mean], _SHARED_VISITS)
        meanwhile = (partial(self._take_extra, *each) for each in spare)
        for round_, first_call, visit in self.shuffled_rounds(visits, rounds):
            if _is_within_budget(visit.series[0], round_ / rounds):
                began = time.perf_counter()
                self._take_until_quiet(round_, first_call, visit, meanwhile)
                self._seconds += time.perf_counter() - began
        return [series for visit in visits for series in visit.series]

    def describe_core(self, series: Sequence[Series]) -> dict[str, float | None]:
        """Returns what the probes found while these were taken, as fields of a Process."""
        visits = [visit.readings for each in series for visit in each.taken]
        if not (visits and self.sampling.watching.slowest_quiet):
            return {}
        return {
            "quiet_reading": self.watch.quiet_reading(visits),
            "quiet_share": round(self._quiet_seconds / self._seconds, 3),
            "clock": round(float(np.median(as_columns(visits).clock)), 6),
        }

    def _take_until_quiet(
        self, round_: int, first_call: int, visit: Visit, meanwhile: Iterator[Callable[[], None]]
    ) -> None:
        """Takes a visit, and again while the probes find it disturbed."""
        # The branch predictor remembers what a library has just run. So a second visit to it, be it
        # planted or a retake, has other inputs, unless a mean needs the same ones.
        pool = len(visit.benchmark.inputs.calls)
        if visit.series[0].planted:
            first_call = (first_call + pool // 2) % pool
        taken = self._visit(round_, first_call, visit)
        # Another try at an erratic call would be another search, and a shorter one.
        for _ in range(0 if visit.benchmark.erratic else _MOST_TRIES - 1):
            must = visit.by_mean and not visit.has_lost_input and taken[0].readings.preempted
            if taken[0].quiet or not (must or self.watch.patience > 0):
                break
            for series, disturbed in zip(visit.series, taken, strict=True):
                series.extra.append(disturbed)
            self.watch.wait(meanwhile)
            began = time.perf_counter()
            if not visit.by_mean:
                first_call = self._rng.randrange(pool)
            taken = self._visit(round_, first_call, visit)
            if not taken[0].quiet:
                self.watch.patience -= time.perf_counter() - began
        # Once a message is lost to pre-emption, the mean cannot be from quiet samples anyway.
        visit.has_lost_input |= bool(taken[0].readings.preempted)
        for series, last in zip(visit.series, taken, strict=True):
            series.taken.append(last)

    def _take_extra(self, round_: int, first_call: int, visit: Visit) -> None:
        for series, taken in zip(visit.series, self._visit(round_, first_call, visit), strict=True):
            series.extra.append(taken)

    def _visit(self, round_: int, first_call: int, visit: Visit) -> list[Taken]:
        """Samples each series of a visit, between one pair of probes."""
        count = self.sampling.samples_per_round if visit.series[0].budget == math.inf else 1
        first, last, began = visit.series[0], visit.series[-1], time.perf_counter()
        samples = [
            self.time(series, first_call, count, before=series is first, after=series is last)
            for series in visit.series
        ]
        readings = self.watch.read()
        if visit.check:
            visit.check()
        if quiet := self.watch.is_quiet(readings):
            self._quiet_seconds += time.perf_counter() - began
        return [Taken(round_, first_call, elapsed, readings, quiet) for elapsed in samples]

    def time(
        self,
        series: Series,
        first_call: int,
        count: int,
        *,
        before: bool = False,
        after: bool = False,
    ) -> Words:
        """Takes `count` samples; `before` and `after` ask for the probes.

        Raises VariantError if a call fails, or the last one gives a wrong answer.
        """
        benchmark = series.benchmark
        self._announce("" if benchmark.erratic else benchmark.variant, benchmark.activity)
        elapsed = np.zeros(series.discarded + count, np.uint64)
        status = self._harness.sample(
            series.cell,
            first_call,
            series.batch,
            series.warm_up,
            elapsed,
            probe_before=before,
            probe_after=after,
        )
        if benchmark.erratic:
            self._announce(benchmark.variant, benchmark.activity)
        benchmark.require_success(status)
        last_call = first_call + elapsed.size * series.batch - 1
        benchmark.require_answer(series.cell, series.batch, last_call)
        return elapsed[series.discarded :]

    def _is_slow(self, benchmark: Benchmark) -> bool:
        """Whether a call takes so long that a warm-up would cost much, and change nothing."""
        series, longest = self.series(benchmark, 1, warm_up=0), SLOW_SECONDS * self._timer.rate_hz
        # A second try rules out an interrupt, and the page faults of a first call.
        return all(self.time(series, call, 1)[0] > longest for call in range(2))

    def _calibrate(self, benchmark: Benchmark) -> int:
        """The smallest batch whose quickest sample is long enough."""
        # Caches are disturbed before a sample, not a call. And where calls differ in their work,
        # every variant must make the very same ones.
        if benchmark.disturbance or benchmark.inputs.calls.stratum:
            return 1
        batch = 1
        while batch < _LARGEST_BATCH:
            trial = self.time(self.series(benchmark, batch, self._warm_up), 0, _CALIBRATION_SAMPLES)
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
        if self.time(series, 0, 1)[0] < 10 * SLOW_SECONDS * rate:
            if self.time(series, 1, 3).min() <= SLOW_SECONDS * rate:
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
    spent = calls_a_visit * sum(int(visit.elapsed[0]) for visit in series.taken)
    return spent <= series.budget * share_of_rounds
