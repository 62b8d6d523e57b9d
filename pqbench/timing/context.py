"""What an experiment is, and what a worker hands to it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from pqbench.errors import VariantError
from pqbench.timing.job import Sampling, Target
from pqbench.timing.library import Cell, Harness
from pqbench.timing.sampler import Announce, Contest, Sampler
from pqbench.timing.timer import TimerFacts

Row = dict[str, Any]
_T = TypeVar("_T")


class Unavailable(Exception):
    """An instrument cannot be read. The cure is a sentence, or empty if none is known."""

    def __init__(self, reason: str, cure: str = "") -> None:
        super().__init__(reason)
        self.reason, self.cure = reason, cure


@dataclass(frozen=True)
class Loop:
    """One variant of one contest, batched as the study batches it."""

    contest: Contest
    variant: str
    batch: int
    # How long one batch takes.
    seconds: float
    stack_offset: int

    @property
    def name(self) -> Row:
        contest = self.contest
        return {"scheme": contest.scheme, "operation": contest.operation, "variant": self.variant}

    def cell(self, function: int | None = None) -> Cell:
        """Another `function` gets the same arguments."""
        function = function or self.contest.functions[self.variant]
        return self.contest.placed[self.variant].cell(function, self.batch, self.stack_offset)

    def announce(self, announce: Announce) -> None:
        announce(self.variant, f"{self.contest.operation} of {self.contest.scheme}")

    def require_success(self, status: int) -> None:
        if status and self.contest.calls.returns_status:
            raise VariantError(f"{self.contest.operation} returned an error while it was measured")


@dataclass(frozen=True)
class Station:
    """A pinned process whose libraries passed their check, with the inputs in place."""

    harness: Harness
    timer: TimerFacts
    sampler: Sampler
    sampling: Sampling
    targets: Sequence[Target]
    contests: list[Contest]
    rng: random.Random
    announce: Announce

    def loops(self, contest: Contest) -> list[Loop]:
        trial = self.sampler.take([contest], replace(self.sampling, rounds=1, samples_per_round=3))
        rate, offset = self.timer.rate_hz, self.sampler.stack_offset
        return [
            Loop(contest, cell.variant, cell.batch, int(cell.elapsed.min()) / rate, offset)
            for cell in trial
            if not cell.single
        ]

    def shuffled(self, items: Sequence[_T]) -> list[_T]:
        return self.rng.sample(items, len(items))


class Experiment(Protocol):
    def run(self, station: Station) -> list[Row]:
        """One process's rows of a supplement."""
