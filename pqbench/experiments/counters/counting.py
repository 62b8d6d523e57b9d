"""One process's counts of hardware events."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass

from pqbench.experiments.counters.events import Counters, Group, opened
from pqbench.schemes import describe
from pqbench.timing.context import Loop, Row, WorkerContext

_WINDOW_SECONDS = 400e-6
_WARM_UP_SECONDS = 100e-6
_FEWEST_BATCHES = 4


@dataclass(frozen=True)
class Counting:
    """One group at a time, so that none of ours competes with another."""

    groups: tuple[Group, ...]

    def run(self, context: WorkerContext) -> list[Row]:
        loops = [context.loops(group) for group in context.groups]
        totals: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        with ExitStack() as stack:
            groups = [stack.enter_context(opened(context.harness, g)) for g in self.groups]
            for loop, slot in _visits(context, loops):
                for counters in context.shuffled(groups):
                    for event, found in _window(context, loop, slot, counters).items():
                        totals[*loop.name.values(), event].update(found)
        return [
            dict(zip(("scheme", "operation", "variant", "event"), key, strict=True))
            | {column: total[column] for column in ("calls", "count", "control", "rejected")}
            for key, total in totals.items()
        ]


def _visits(context: WorkerContext, groups: list[list[Loop]]) -> Iterator[tuple[Loop, int]]:
    for _ in range(context.sampling.rounds):
        for loops in context.shuffled(groups):
            slot = context.rng.randrange(len(loops[0].group.calls))
            yield from ((loop, slot) for loop in context.shuffled(loops))


def _window(context: WorkerContext, loop: Loop, slot: int, counters: Counters) -> dict[str, Row]:
    """The control is the same loop around an empty function: the harness's own events."""
    batches = max(_FEWEST_BATCHES, math.ceil(_WINDOW_SECONDS / loop.seconds))
    if describe(loop.group.scheme, loop.group.operation).centre == "mean":
        batches = _FEWEST_BATCHES  # The work depends on the input: give all variants the same.
    warm_up = round(_WARM_UP_SECONDS * context.timer.rate_hz)
    loop.announce(context.announce)
    status, counts = counters.count(loop.cell(), slot, loop.batch, warm_up, batches)
    loop.require_success(status)
    empty = loop.cell(context.harness.nothing)
    _, controls = counters.count(empty, slot, loop.batch, warm_up // 10, batches)
    if counts is None or controls is None:
        return {event.name: {"rejected": 1} for event in counters.group}
    return {
        event.name: {"calls": batches * loop.batch, "count": count, "control": control}
        for event, count, control in zip(counters.group, counts, controls, strict=True)
    }
