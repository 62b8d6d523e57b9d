"""Shuffled rounds over calls that take from a microsecond to a minute."""

import math
from dataclasses import dataclass, field

import numpy as np

from pqbench.errors import VariantError
from pqbench.records.migration import ERRATIC_BUDGET_SECONDS, SLOW_BUDGET_SECONDS, SLOW_SECONDS
from pqbench.timing.context import Row, WorkerContext
from pqbench.timing.library import Cell, Words


@dataclass
class Turn:
    """One operation of one algorithm."""

    scheme: str
    operation: str
    variant: str
    cell: Cell
    # Its time is a matter of luck, so a trial call would say nothing.
    erratic: bool = False
    batch: int = 1
    # Seconds in one process; 0 for a quick call, which gets every sample.
    budget: float = 0.0
    spent: float = 0.0
    # A slow call may still be quick enough for cold caches to count against it.
    warm_up_calls: int = 0
    rows: list[Row] = field(default_factory=list)

    def time(self, context: WorkerContext, slot: int, count: int, warm_up: int = 0) -> Words:
        # With no variant named, the supervisor waits for as long as it takes.
        context.announce("" if self.erratic else self.variant, f"{self.operation} of {self.scheme}")
        elapsed = np.zeros(count, np.uint64)
        if context.harness.sample(self.cell, slot, self.batch, warm_up, elapsed):
            context.announce(self.variant, f"{self.operation} of {self.scheme}")
            raise VariantError(f"{self.operation} returned an error while it was timed")
        return elapsed

    def keep(self, round_: int, elapsed: Words) -> None:
        name = {"scheme": self.scheme, "operation": self.operation, "variant": self.variant}
        self.rows += [
            name | {"round": round_, "batch": self.batch, "elapsed": int(each)} for each in elapsed
        ]


def take_turns(context: WorkerContext, turns: list[Turn]) -> list[Row]:
    """A slow call is timed once a round, while it has spent no more than its share of a budget."""
    sampling = context.sampling
    for turn in turns:
        _calibrate(context, turn)
    for round_ in range(sampling.rounds):
        for turn in context.shuffled(turns):
            slot = context.rng.randrange(1 << 16)
            if not turn.budget:
                count, warm_up = sampling.samples_per_round, context.sampler.warm_up
                turn.keep(round_, turn.time(context, slot, count, warm_up))
            elif turn.spent <= turn.budget * round_ / sampling.rounds:
                turn.keep(round_, elapsed := turn.time(context, slot, 1, turn.warm_up_calls))
                turn.spent += (1 + turn.warm_up_calls) * int(elapsed[0]) / context.timer.rate_hz
    return [row for turn in turns for row in turn.rows]


def _calibrate(context: WorkerContext, turn: Turn) -> None:
    if turn.erratic:
        turn.budget = ERRATIC_BUDGET_SECONDS
        return
    slow = SLOW_SECONDS * context.timer.rate_hz
    quickest = int(turn.time(context, 0, 1)[0])
    if quickest < 10 * slow:
        quickest, turn.warm_up_calls = int(turn.time(context, 1, 3).min()), 1
    turn.budget = SLOW_BUDGET_SECONDS * (quickest > slow)
    turn.batch = math.ceil(context.sampler.shortest_sample / max(quickest, context.timer.step))
