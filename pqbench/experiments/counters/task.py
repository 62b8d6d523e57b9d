"""What each worker of the `counters` supplement does."""

import math
from collections import Counter, defaultdict
from contextlib import ExitStack
from dataclasses import dataclass

from pqbench.experiments.counters.events import Counters, EventGroup, opened
from pqbench.timing.job import Output, Row, WorkerContext
from pqbench.timing.sampler import Series

_WINDOW_SECONDS = 400e-6
_FEWEST_BATCHES = 4


@dataclass(frozen=True)
class CountEvents:
    """Counts one group of events at a time, so that none of ours competes with another."""

    groups: tuple[EventGroup, ...]

    def run(self, context: WorkerContext) -> Output:
        sampler = context.sampler
        visits = sampler.prepare(context.benchmarks())
        sampler.take(visits, rounds=1)  # Tells how long a batch takes.
        totals: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        with ExitStack() as stack:
            groups = [stack.enter_context(opened(context.harness, g)) for g in self.groups]
            for _, first_call, visit in sampler.shuffled_rounds(visits, sampler.sampling.rounds):
                for counters in context.shuffled(groups):
                    found = _window(context, visit.series[0], first_call, counters)
                    for event, counts in found.items():
                        totals[*visit.benchmark.names.values(), event].update(counts)
        rows = [
            dict(zip(("scheme", "operation", "variant", "event"), key, strict=True))
            | {column: total[column] for column in ("calls", "count", "control", "rejected")}
            for key, total in totals.items()
        ]
        return Output(rows=rows)


def _window(
    context: WorkerContext, series: Series, first_call: int, counters: Counters
) -> dict[str, Row]:
    """Each event's count over some batches; and as a control, over as many empty calls."""
    benchmark, batch = series.benchmark, series.batch
    batches = _FEWEST_BATCHES
    # Where the work depends on the input, all variants must make the same calls.
    if not benchmark.inputs.calls.stratum:
        batches = max(batches, math.ceil(_WINDOW_SECONDS * context.timer.rate_hz / series.quickest))
    context.announce(benchmark.variant, benchmark.activity)
    status, counts = counters.count(series.cell, first_call, batch, series.warm_up, batches)
    benchmark.require_success(status)
    empty = benchmark.inputs.cell(context.harness.nothing, batch, context.sampler.stack_offset)
    _, controls = counters.count(empty, first_call, batch, series.warm_up // 10, batches)
    if counts is None or controls is None:
        return {event.name: {"rejected": 1} for event in counters.group}
    return {
        event.name: {"calls": batches * batch, "count": count, "control": control}
        for event, count, control in zip(counters.group, counts, controls, strict=True)
    }
