"""What each worker of the `energy` supplement does."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pqbench.experiments.energy.rapl import Zone
from pqbench.schemes.calls import InOut
from pqbench.timing.job import Output, Row, WorkerContext
from pqbench.timing.sampler import Series

_BUSY_FOR_EACH_IDLE = 4
# Of a window: the time for the core to wake, or to fall asleep, before it.
_SETTLING = 0.1


@dataclass(frozen=True)
class MeterEnergy:
    """Meters long windows of calls, shuffled among idle ones."""

    zones: tuple[Zone, ...]
    window_seconds: float

    def run(self, context: WorkerContext) -> Output:
        # Restoring an in-place call's inputs would be metered with it.
        benchmarks = [
            each
            for each in context.benchmarks()
            if not any(isinstance(argument, InOut) for argument in each.inputs.calls.arguments)
        ]
        # One round tells how long a batch takes.
        busy = context.sampler.take(context.sampler.prepare(benchmarks), rounds=1)
        rests = [None] * math.ceil(len(busy) / _BUSY_FOR_EACH_IDLE)
        rows, idle = [], []
        for series in context.shuffled([*busy, *rests]):
            if series:
                rows += self._busy(context, series)
            else:
                context.announce("", "idling")
                time.sleep(_SETTLING * self.window_seconds)
                seconds, joules = self._meter(lambda: time.sleep(self.window_seconds))
                idle.append({zone: spent / seconds for zone, spent in joules.items()})
        for row in rows:
            # The median passes over an idle window in which another program woke.
            row["idle_watts"] = float(np.median([watts[row["zone"]] for watts in idle]))
        return Output(rows=rows)

    def _busy(self, context: WorkerContext, series: Series) -> list[Row]:
        benchmark = series.benchmark
        batches = math.ceil(self.window_seconds * context.timer.rate_hz / series.quickest)

        def call(count: int) -> None:
            elapsed = np.ones(count, np.uint64)
            benchmark.require_success(
                context.harness.sample(series.cell, 0, series.batch, 0, elapsed)
            )

        context.announce(benchmark.variant, benchmark.activity)
        call(math.ceil(_SETTLING * batches))
        seconds, joules = self._meter(lambda: call(batches))
        window = benchmark.names | {"calls": batches * series.batch, "seconds": seconds}
        return [window | {"zone": zone, "joules": spent} for zone, spent in joules.items()]

    def _meter(self, work: Callable[[], None]) -> tuple[float, dict[str, float]]:
        before, began = [zone.read() for zone in self.zones], time.perf_counter()
        work()
        after, seconds = [zone.read() for zone in self.zones], time.perf_counter() - began
        readings = zip(self.zones, before, after, strict=True)
        return seconds, {zone.name: zone.joules(start, end) for zone, start, end in readings}
