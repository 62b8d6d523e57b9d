"""The inputs that are counted: the pools that the timing uses, from fixed seeds."""

import itertools
import threading
from dataclasses import replace
from functools import cache

import numpy as np

from pqbench.schemes import describe
from pqbench.schemes.workloads import Workload, make_workload
from pqbench.timing.calls import Calls, In

SEED = 0
# An operation whose centre is the mean has a long tail, which few inputs would miss.
_FEWEST_FOR_A_MEAN, _MOST = 256, 512
_one_at_a_time = threading.Lock()


@cache
def _workload(scheme: str, seed: int) -> Workload:
    return make_workload(scheme, seed)


def counted_calls(scheme: str, operation: str) -> Calls:
    fewest = _FEWEST_FOR_A_MEAN if describe(scheme, operation).centre == "mean" else 1
    pools: list[Calls] = []
    seeds = itertools.count(SEED)
    with _one_at_a_time:
        while sum(map(len, pools)) < fewest:
            pool = _workload(scheme, next(seeds)).calls(operation)
            pools.append(pool.taken(range(min(len(pool), _MOST))))
    arguments = (
        replace(first, rows=np.concatenate([a.rows for a in (first, *rest) if isinstance(a, In)]))
        if isinstance(first, In)
        else first
        for first, *rest in zip(*(pool.arguments for pool in pools), strict=True)
    )
    return replace(pools[0], arguments=tuple(arguments))
