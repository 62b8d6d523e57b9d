"""What a worker process is asked to do, what its task is given, and what it answers."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from pqbench.builds.target import Target
from pqbench.schemes.workload import Finding
from pqbench.timing.conditions import USUAL, Condition, under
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

    def run(self, context: WorkerContext) -> Output:
        benchmarks = under(self.condition, context.benchmarks(), context.targets, context.rng)
        sampler = context.sampler
        return Output(sampler.take(sampler.prepare(benchmarks, single_calls=True)))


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


@dataclass(frozen=True)
class Samples:
    """A finished series, as the worker sends it back. The arrays have one entry a sample."""

    scheme: str
    operation: str
    variant: str
    single: bool
    batch: int
    round: NDArray[np.int64]
    elapsed: Words
    stratum: NDArray[np.int64]


@dataclass
class Answer:
    """All that a worker sends back."""

    # Of the correctness check: by variant and scheme, then by operation.
    findings: dict[tuple[str, str], dict[str, Finding]] = field(default_factory=dict)
    samples: list[Samples] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    timer: TimerFacts | None = None
    stack_offset: int = 0
