"""What an experiment is, and what a worker hands to it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from pqbench.builds.target import Target
from pqbench.errors import VariantError
from pqbench.timing.job import Sampling
from pqbench.timing.library import Cell, Harness
from pqbench.timing.sampler import Announce, Group, Sampler
from pqbench.timing.timer import TimerFacts

Row = dict[str, Any]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Loop:
    """One variant of one contest, batched as the study batches it."""

    group: Group
    variant: str
    batch: int
    # How long one batch takes.
    seconds: float
    stack_offset: int

    @property
    def name(self) -> Row:
        group = self.group
        return {"scheme": group.scheme, "operation": group.operation, "variant": self.variant}

    def cell(self, function: int | None = None) -> Cell:
        """Another `function` gets the same arguments."""
        function = function or self.group.functions[self.variant]
        return self.group.placed[self.variant].cell(function, self.batch, self.stack_offset)

    def announce(self, announce: Announce) -> None:
        announce(self.variant, f"{self.group.operation} of {self.group.scheme}")

    def require_success(self, status: int) -> None:
        if status and self.group.calls.returns_status:
            raise VariantError(f"{self.group.operation} returned an error while it was measured")


@dataclass(frozen=True)
class WorkerContext:
    """A pinned process whose libraries passed their check, with the inputs in place."""

    harness: Harness
    timer: TimerFacts
    sampler: Sampler
    sampling: Sampling
    targets: Sequence[Target]
    groups: list[Group]
    rng: random.Random
    announce: Announce

    def loops(self, group: Group) -> list[Loop]:
        trial = self.sampler.take([group], replace(self.sampling, rounds=1, samples_per_round=3))
        rate, offset = self.timer.rate_hz, self.sampler.stack_offset
        return [
            Loop(group, cell.variant, cell.batch, int(cell.elapsed.min()) / rate, offset)
            for cell in trial
            if not cell.single
        ]

    def shuffled(self, items: Sequence[_T]) -> list[_T]:
        return self.rng.sample(items, len(items))


class Experiment(Protocol):
    def run(self, context: WorkerContext) -> list[Row]:
        """One process's rows of a supplement."""
