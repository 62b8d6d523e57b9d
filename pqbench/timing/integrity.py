"""Checks that code which passed the correctness check still does its work while it is timed."""

import random
from collections.abc import Sequence
from dataclasses import replace

from pqbench.errors import VariantError
from pqbench.schemes.calls import Calls
from pqbench.timing.placement import PlacedCalls
from pqbench.timing.sampler import Benchmark, Sampler, Series

# Honest code is quicker on an input that it has seen, by its caches and branches; never this much.
_MOST_GAIN_FROM_REPEATING = 3


def check_known_input(sampler: Sampler, series: Sequence[Series]) -> None:
    """Ends each series with a timed call whose answer is known. Raises VariantError if it is wrong.

    The sampler checks each visit's last call, but knows only the first answers of a large pool.
    """
    for each in series:
        pool = len(each.benchmark.inputs.calls)
        if 0 < len(each.benchmark.answers) < pool and not each.single:
            sampler.time(replace(each, warm_up=0), (1 - each.batch) % pool, 1)


def refuse_remembered_answers(sampler: Sampler, benchmarks: Sequence[Benchmark]) -> None:
    """Raises VariantError for a whole call that is far quicker on inputs that it has seen before.

    The unseen inputs keep the keys, since code may fairly keep what it derives from a key.
    """
    unseen: dict[tuple[str, str], Calls] = {}
    for benchmark in benchmarks:
        calls, key = benchmark.inputs.calls, (benchmark.scheme, benchmark.operation)
        if calls.unseen is None or benchmark.layout:
            continue
        if key not in unseen:
            unseen[key] = calls.unseen()
        inputs = PlacedCalls(unseen[key], random.Random(0), benchmark.inputs.preparer)
        usual = sampler.series(benchmark, 1, warm_up=1)
        new = sampler.series(replace(benchmark, inputs=inputs, answers=()), 1, warm_up=0)
        gains = []
        for call in range(len(inputs.calls)):
            in_pool, first, again = (int(sampler.time(s, call, 1)[0]) for s in (usual, new, new))
            # Where the work depends on the input, only the same input is a fair match.
            gains.append(first / max(again if calls.stratum else min(again, in_pool), 1))
        # An interrupt raises one gain, and not the least of them.
        if min(gains) > _MOST_GAIN_FROM_REPEATING:
            raise VariantError(
                f"{benchmark.operation} is {min(gains):,.0f} times as fast on inputs that it has "
                "seen as on new ones, so it remembers answers and its time would mean nothing"
            )
