"""One process's energy: long windows of calls, shuffled among idle ones."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pqbench.experiments.energy.rapl import Zone
from pqbench.schemes.calls import InOut
from pqbench.timing.context import Loop, Row, WorkerContext

_BUSY_FOR_EACH_IDLE = 4
# Of a window: the time for the core to wake, or to fall asleep, before it.
_SETTLING = 0.1


@dataclass(frozen=True)
class Metering:
    zones: tuple[Zone, ...]
    window_seconds: float

    def run(self, context: WorkerContext) -> list[Row]:
        # Restoring an in-place call's inputs would be metered with it.
        loops = [
            loop
            for group in context.groups
            if not any(isinstance(argument, InOut) for argument in group.calls.arguments)
            for loop in context.loops(group)
        ]
        rests = [None] * math.ceil(len(loops) / _BUSY_FOR_EACH_IDLE)
        rows, idle = [], []
        for loop in context.shuffled([*loops, *rests]):
            if loop:
                rows += self._busy(context, loop)
            else:
                context.announce("", "idling")
                time.sleep(_SETTLING * self.window_seconds)
                seconds, joules = self._meter(lambda: time.sleep(self.window_seconds))
                idle.append({zone: spent / seconds for zone, spent in joules.items()})
        # The median passes over an idle window in which another program woke.
        return [r | {"idle_watts": float(np.median([w[r["zone"]] for w in idle]))} for r in rows]

    def _busy(self, context: WorkerContext, loop: Loop) -> list[Row]:
        cell, harness = loop.cell(), context.harness
        elapsed = np.ones(math.ceil(self.window_seconds / loop.seconds), np.uint64)
        loop.announce(context.announce)
        harness.sample(cell, 0, loop.batch, 0, elapsed[: math.ceil(_SETTLING * elapsed.size)])
        seconds, joules = self._meter(
            lambda: loop.require_success(harness.sample(cell, 0, loop.batch, 0, elapsed))
        )
        window = loop.name | {"calls": elapsed.size * loop.batch, "seconds": seconds}
        return [window | {"zone": zone, "joules": spent} for zone, spent in joules.items()]

    def _meter(self, work: Callable[[], None]) -> tuple[float, dict[str, float]]:
        before, began = [zone.read() for zone in self.zones], time.perf_counter()
        work()
        after, seconds = [zone.read() for zone in self.zones], time.perf_counter() - began
        readings = zip(self.zones, before, after, strict=True)
        return seconds, {zone.name: zone.joules(start, end) for zone, start, end in readings}
