"""What is counted, and on which inputs: the pools that the timing uses, from fixed seeds."""

import itertools
import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from pqbench.builds.target import Target
from pqbench.records.provenance import Build
from pqbench.schemes import describe, make_workload
from pqbench.schemes.calls import Calls, In
from pqbench.schemes.workload import Pools
from pqbench.timing.library import Harness, Library
from pqbench.timing.placement import LibraryCaller

SIMULATION = "Callgrind's simulation"
SEED = 0
# An operation whose centre is the mean has a long tail, which few inputs would miss.
_FEWEST_FOR_A_MEAN, _MOST = 256, 512
# Key generation may run a billion instructions.
_DRAWS = 4
_one_at_a_time = threading.Lock()
# A loaded library's stream goes on, so a second making would give other inputs.
_made: dict[Path, dict[str, Calls]] = {}
_workload = cache(make_workload)


@dataclass(frozen=True)
class CountRequest:
    """What to count of a build that passed the correctness check."""

    record: Build
    operations: Sequence[str]
    # Those among them that Callgrind should run too.
    simulated: Sequence[str]


def calls_to_count(target: Target, operation: str, harness: Harness | None) -> Calls:
    """The calls of one operation.

    A scheme that only its manifest describes makes its own inputs, in this process and through
    `harness`, so it must have passed the correctness check.
    """
    if not target.sizes:
        return counted_calls(target.scheme, operation)
    assert harness
    with _one_at_a_time:
        if target.library not in _made:
            call = LibraryCaller(harness, Library(target))
            workload = make_workload(target.scheme, SEED, _DRAWS, sizes=target.sizes, call=call)
            _made[target.library] = {name: _fed(workload.calls(name)) for name in target.symbols}
    return _made[target.library][operation]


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


def _fed(calls: Calls) -> Calls:
    """Adds an argument that the function ignores, whose bytes the probe gives to randombytes."""
    coins = In(Pools(SEED, _DRAWS).random("coins"))
    return replace(calls, arguments=(*calls.arguments, coins), may_draw=True)
