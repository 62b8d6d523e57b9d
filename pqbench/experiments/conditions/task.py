"""What each worker of the `conditions` supplement does."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pqbench.timing.conditions import USUAL, Condition, memory_stream, under
from pqbench.timing.job import Output, WorkerContext
from pqbench.timing.library import Words
from pqbench.timing.sampler import Series

AFTER_CALL = "after_call"
CONDITIONS = {
    "warm": USUAL,
    "fixed": Condition(fixed_inputs=True),
    "single": Condition("single"),
    AFTER_CALL: Condition("after_call"),
    "cold_data": Condition("cold_data"),
    "cold": Condition("cold"),
}
_TRIMMED = 0.2


@dataclass(frozen=True)
class TimeConditions:
    """Times every operation under each condition, and the memory's bandwidth, all interleaved."""

    # By scheme and operation: the names of its conditions.
    conditions: Mapping[tuple[str, str], tuple[str, ...]]
    # By scheme: the operation that comes first in "after_call".
    preceding: Mapping[str, str]

    def run(self, context: WorkerContext) -> Output:
        usual = context.benchmarks()
        preceding = [each for each in usual if each.operation == self.preceding.get(each.scheme)]
        stream = memory_stream(context.harness.read_lines, context.rng)
        benchmarks, labels = [stream], {stream.operation: (stream.operation, "cold_data")}
        for name, condition in CONDITIONS.items():
            chosen = [b for b in usual if name in self.conditions.get((b.scheme, b.operation), ())]
            for each in under(condition, chosen, context.targets, context.rng, preceding):
                # To the sampler, an operation under each condition is an operation of its own.
                benchmarks.append(replace(each, operation=f"{each.operation} ({name})"))
                labels[benchmarks[-1].operation] = each.operation, name
        rows = []
        for series in context.sampler.take(context.sampler.prepare(benchmarks)):
            operation, name = labels[series.benchmark.operation]
            samples = _quiet_samples(series)
            rows.append(
                series.benchmark.names
                | {"operation": operation, "condition": name}
                | {"samples": samples.size, "batch": series.batch}
                | {"elapsed": _trimmed_mean(samples), "overhead": context.timer.overhead}
            )
        return Output(rows=rows)


def _quiet_samples(series: Series) -> Words:
    """Those of the quiet visits; or all, if under a quarter were quiet."""
    quiet = [visit for visit in series.taken if visit.quiet]
    visits = quiet if 4 * len(quiet) >= len(series.taken) else series.taken
    return np.concatenate([visit.elapsed for visit in visits])


def _trimmed_mean(samples: Words) -> float:
    """Wider than the study's centre, which would stick to the timer's steps on single calls."""
    ordered = np.sort(samples)
    cut = int(_TRIMMED * ordered.size)
    return float(ordered[cut : ordered.size - cut].mean())
