"""What a worker process is asked to do, what its task is given, and what it answers."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from pqbench.builds.target import Target
from pqbench.schemes import describe
from pqbench.schemes.workload import Finding
from pqbench.timing.conditions import USUAL, Condition, under
from pqbench.timing.integrity import check_known_input, refuse_remembered_answers
from pqbench.timing.library import Harness, Words
from pqbench.timing.sampler import Announce, Benchmark, Sampler, Sampling, Series
from pqbench.timing.timer import TimerFacts

# Files in the worker's folder.
JOB, HEARTBEAT, OUTPUT = "job.pickle", "heartbeat", "output.txt"
HEARTBEAT_BYTES = 4096

Row = dict[str, Any]
_Item = TypeVar("_Item")


@dataclass(frozen=True)
class WorkerContext:
    """A pinned process whose libraries have passed their correctness check."""

    harness: Harness
    timer: TimerFacts
    sampler: Sampler
    targets: Sequence[Target]
    # Variants that failed in an earlier process, and must not run again.
    failed: frozenset[str]
    rng: random.Random
    announce: Announce
    # Makes the inputs of the job's operations, and returns each operation in each variant.
    benchmarks: Callable[[], list[Benchmark]]

    def shuffled(self, items: Sequence[_Item]) -> list[_Item]:
        return self.rng.sample(items, len(items))


@dataclass(frozen=True)
class Output:
    """What a task found: series to store as samples, and the rows of a table of its own."""

    series: Sequence[Series] = ()
    rows: Sequence[Row] = ()


class Task(Protocol):
    """What each worker of an experiment does. It is pickled, so it holds only plain data."""

    def run(self, context: WorkerContext) -> Output:
        """Measures. A VariantError or a crash is blamed on the variant announced last."""


@dataclass(frozen=True)
class TimeOperations:
    """The usual task: it times every operation of the plan in every variant."""

    condition: Condition = USUAL
    # Whether to take samples of one call too, for their distribution.
    single_calls: bool = True
    # The twins that are also timed with a planted slowdown.
    planted: tuple[str, ...] = ()

    def run(self, context: WorkerContext) -> Output:
        usual = context.benchmarks()
        benchmarks = under(self.condition, usual, context.targets, context.rng)
        sampler = context.sampler
        visits = sampler.prepare(benchmarks, single_calls=self.single_calls)
        twins = [v for v in visits if v.benchmark.variant in self.planted and not v.by_mean]
        calls = [v for v in twins if _is_whole_call(v.benchmark)]
        series = sampler.take([*visits, *map(sampler.plant, calls or twins)])
        check_known_input(sampler, series)
        if sampler.sampling.is_first:
            refuse_remembered_answers(sampler, usual)
        return Output(series)


def _is_whole_call(benchmark: Benchmark) -> bool:
    return describe(benchmark.scheme, benchmark.operation).group == "whole"


@dataclass(frozen=True)
class Job:
    """One process's work: it loads and checks the targets, and then runs the task, if any."""

    harness: Path
    targets: tuple[Target, ...]
    seed: int
    # By variant and scheme. A target with no entry takes all that it has.
    operations: Mapping[tuple[str, str], Sequence[str]] = field(default_factory=dict)
    # None: the whole correctness check, and no task.
    sampling: Sampling | None = None
    task: Task = field(default_factory=TimeOperations)
    failed: frozenset[str] = frozenset()
    # In bytes. None: each scheme's usual one.
    message_size: int | None = None


@dataclass(frozen=True)
class Samples:
    """A finished series, as the worker sends it back. The arrays have one entry a sample."""

    scheme: str
    operation: str
    variant: str
    single: bool
    planted: bool
    layout: int
    batch: int
    extra: NDArray[np.bool_]
    # A column for each of the probes' Readings.
    readings: NDArray[np.uint16]
    round: NDArray[np.int64]
    elapsed: Words
    stratum: NDArray[np.int64]

    @classmethod
    def of(cls, series: Series, stratum: Callable[[int], int] | None = None) -> Self:
        """`stratum` tells the work of each call of the pool, where that varies."""
        benchmark, visits = series.benchmark, [*series.taken, *series.extra]
        counts = [visit.elapsed.size for visit in visits]
        visit_of_sample = np.arange(len(visits)).repeat(counts)
        strata = np.zeros(sum(counts), np.int64)
        if stratum:
            calls = (v.first_call + i for v in visits for i in range(v.elapsed.size))
            strata[:] = [stratum(call % len(benchmark.inputs.calls)) for call in calls]
        return cls(
            **benchmark.names,
            single=series.single,
            planted=series.planted,
            layout=benchmark.layout,
            batch=series.batch,
            extra=visit_of_sample >= len(series.taken),
            readings=np.array([visit.readings for visit in visits], np.uint16)[visit_of_sample],
            round=np.array([visit.round for visit in visits])[visit_of_sample],
            elapsed=np.concatenate([visit.elapsed for visit in visits]),
            stratum=strata,
        )


@dataclass
class Answer:
    """All that a worker sends back."""

    # Of the correctness check: by variant and scheme, then by operation.
    findings: dict[tuple[str, str], dict[str, Finding]] = field(default_factory=dict)
    samples: list[Samples] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    timer: TimerFacts | None = None
    stack_offset: int = 0
    # The seconds spent on waiting for quiet, and on visits that were disturbed again.
    waited: float = 0.0
    # What the probes found, as fields of records.provenance.Process.
    core: dict[str, Any] = field(default_factory=dict)
