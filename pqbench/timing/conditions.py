"""What a call finds when it is timed: warm or cold caches, and rotating or fixed inputs."""

import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import numpy as np

from pqbench.builds.target import Target
from pqbench.errors import Unsupported
from pqbench.schemes.calls import Calls, In
from pqbench.timing.library import Span
from pqbench.timing.placement import PlacedCalls
from pqbench.timing.sampler import Benchmark

STREAM_BYTES = 1 << 20
MAPS = Path("/proc/self/maps")
NO_MAPS = "finding what to flush needs Linux's /proc"


@dataclass(frozen=True)
class Condition:
    """The state of the caches, which docs/counters.md describes, and the choice of inputs."""

    caches: Literal["warm", "single", "after_call", "cold_data", "cold"] = "warm"
    fixed_inputs: bool = False


USUAL = Condition()


def under(
    condition: Condition,
    benchmarks: Sequence[Benchmark],
    targets: Sequence[Target],
    rng: random.Random,
    preceding: Sequence[Benchmark] = (),
) -> list[Benchmark]:
    """The same benchmarks under a condition.

    For "after_call", `preceding` holds the call that comes first in each scheme and variant.
    """
    if condition.fixed_inputs:
        # Variants that shared their inputs still do.
        pools = dict.fromkeys(each.inputs for each in benchmarks if len(each.inputs.calls) > 1)
        firsts = {pool: PlacedCalls(pool.calls.taken([0]), rng, pool.preparer) for pool in pools}
        benchmarks = [replace(b, inputs=firsts.get(b.inputs, b.inputs)) for b in benchmarks]
    calls_before = {(each.scheme, each.variant): each for each in preceding}
    libraries = {(target.scheme, target.variant): target for target in targets}

    def disturbed(benchmark: Benchmark) -> Benchmark:
        key = benchmark.scheme, benchmark.variant
        if condition.caches == "warm":
            return benchmark
        if condition.caches == "single":
            return replace(benchmark, disturbance=([], None))
        if condition.caches == "after_call":
            before = calls_before[key]
            return replace(benchmark, disturbance=([], before.inputs.cell(before.function, 1, 0)))
        files = [libraries[key].library, *map(Path, libraries[key].dependencies.values())]
        loaded = mapped(files, benchmark.function, code=condition.caches == "cold")
        return replace(benchmark, disturbance=([*loaded, *benchmark.inputs.spans()], None))

    return list(map(disturbed, benchmarks))


def memory_stream(read_lines: int, rng: random.Random) -> Benchmark:
    """The benchmark of memory's bandwidth: one core reads a buffer that no cache holds."""
    inputs = PlacedCalls(Calls((In(np.ones((1, STREAM_BYTES), np.uint8)), STREAM_BYTES)), rng)
    return Benchmark("", "read_memory", "", read_lines, inputs, (inputs.spans(), None))


def mapped(files: list[Path], function: int, *, code: bool) -> list[Span]:
    """Where the files, and the one that holds `function`, can be read in this process."""
    mappings = list(_mappings())
    wanted = {os.path.realpath(file) for file in files}
    wanted |= {path for (start, size), _, path in mappings if 0 <= function - start < size}
    return [
        span
        for span, rights, path in mappings
        if path in wanted and "r" in rights and (code or "x" not in rights)
    ]


def _mappings() -> Iterator[tuple[Span, str, str]]:
    if not MAPS.exists():
        raise Unsupported(f"Cold caches cannot be timed here: {NO_MAPS}.")
    for line in MAPS.read_bytes().splitlines():
        addresses, rights, _, _, _, *path = os.fsdecode(line).split(maxsplit=5)
        start, end = (int(address, 16) for address in addresses.split("-"))
        if path:
            yield (start, end - start), rights, path[0]
