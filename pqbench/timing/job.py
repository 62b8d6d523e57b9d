"""What a worker process is asked to do, and what it answers."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pqbench.builds.target import Target
from pqbench.schemes.workload import Finding
from pqbench.timing.library import Words
from pqbench.timing.timer import TimerFacts, Unit

if TYPE_CHECKING:
    from pqbench.timing.context import Experiment

# Files in the worker's folder.
JOB, HEARTBEAT, OUTPUT = "job.pickle", "heartbeat", "output.txt"
HEARTBEAT_BYTES = 4096


@dataclass(frozen=True)
class Condition:
    """What a call finds when it is timed. docs/counters.md describes each state of the caches."""

    caches: Literal["warm", "single", "after_call", "cold_data", "cold"] = "warm"
    fixed_inputs: bool = False


USUAL = Condition()


@dataclass(frozen=True)
class Sampling:
    rounds: int
    samples_per_round: int
    unit: Unit
    cpu: int
    condition: Condition = USUAL


@dataclass(frozen=True)
class Job:
    harness: Path
    targets: tuple[Target, ...]
    seed: int
    # Empty: all that each target has.
    operations: tuple[str, ...] = ()
    # None: the gate alone.
    sampling: Sampling | None = None
    # Takes the place of the usual samples.
    experiment: "Experiment | None" = None


@dataclass(frozen=True)
class CellSamples:
    scheme: str
    operation: str
    variant: str
    single: bool
    batch: int
    # One row for each round.
    elapsed: Words
    # For each round, the index in the pool of its first call.
    first_calls: list[int] = field(default_factory=list)
    # For each sample, where the calls have strata.
    strata: list[int] = field(default_factory=list)


@dataclass
class Answer:
    # By variant and scheme, then by operation.
    findings: dict[tuple[str, str], dict[str, Finding]] = field(default_factory=dict)
    samples: list[CellSamples] = field(default_factory=list)
    timer: TimerFacts | None = None
    stack_offset: int = 0
    # What the experiment found.
    rows: list[dict[str, Any]] = field(default_factory=list)
