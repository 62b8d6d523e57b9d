"""Timing calls with cold caches, on one fixed input, or straight after a whole call."""

import os
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pqbench.errors import MachineError
from pqbench.schemes.calls import Calls, In
from pqbench.timing.context import Row, WorkerContext
from pqbench.timing.job import USUAL, Condition
from pqbench.timing.library import Cell, Span, Words
from pqbench.timing.placement import PlacedCalls
from pqbench.timing.sampler import Group

CONDITIONS = {
    "warm": USUAL,
    "fixed": Condition(fixed_inputs=True),
    "single": Condition("single"),
    "after_call": Condition("after_call"),
    "cold_data": Condition("cold_data"),
    "cold": Condition("cold"),
}
STREAM_BYTES = 1 << 20
MAPS = Path("/proc/self/maps")
NO_MAPS = "finding what to flush needs Linux's /proc"
_TRIMMED = 0.2


def under(
    condition: Condition, group: Group, context: WorkerContext, preceding: Group | None = None
) -> Group:
    """The same contest under a condition. "after_call" needs `preceding`."""
    if condition.fixed_inputs and len(group.calls) > 1:
        # Variants that shared their inputs still do.
        pools = dict.fromkeys(group.placed.values())
        firsts = {pool: PlacedCalls(pool.calls.taken([0]), context.rng) for pool in pools}
        group = replace(group, placed={v: firsts[pool] for v, pool in group.placed.items()})
    if condition.caches == "warm":
        return group

    def disturbance(variant: str) -> tuple[list[Span], Cell | None]:
        if preceding and condition.caches == "after_call":
            return [], preceding.placed[variant].cell(preceding.functions[variant], 1, 0)
        if condition.caches == "single":
            return [], None
        target = next(
            t for t in context.targets if (t.variant, t.scheme) == (variant, group.scheme)
        )
        files = [target.library, *map(Path, target.dependencies.values())]
        loaded = mapped(files, group.functions[variant], code=condition.caches == "cold")
        return [*loaded, *group.placed[variant].spans()], None

    return replace(group, disturbances={name: disturbance(name) for name in group.functions})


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
        raise MachineError(f"Cold caches cannot be timed here: {NO_MAPS}.")
    for line in MAPS.read_bytes().splitlines():
        addresses, rights, _, _, _, *path = os.fsdecode(line).split(maxsplit=5)
        start, end = (int(address, 16) for address in addresses.split("-"))
        if path:
            yield (start, end - start), rights, path[0]


def memory_stream(read_lines: int, rng: random.Random) -> Group:
    """One core reads a buffer that no cache holds, from end to end."""
    placed = PlacedCalls(Calls((In(np.ones((1, STREAM_BYTES), np.uint8)), STREAM_BYTES)), rng)
    return Group("", "read_memory", {"": placed}, {"": read_lines}, {"": (placed.spans(), None)})


@dataclass(frozen=True)
class Contrasts:
    """Every operation under each condition, and the memory's bandwidth, all interleaved."""

    # By scheme and operation: the names of its conditions.
    conditions: Mapping[tuple[str, str], tuple[str, ...]]
    # By scheme: the operation that comes first in "after_call".
    preceding: Mapping[str, str]

    def run(self, context: WorkerContext) -> list[Row]:
        usual = {(group.scheme, group.operation): group for group in context.groups}
        stream = memory_stream(context.harness.read_lines, context.rng)
        groups, labels = [stream], {stream.operation: (stream.operation, "cold_data")}
        for (scheme, operation), names in self.conditions.items():
            preceding = usual.get((scheme, self.preceding.get(scheme, "")))
            for name in names:
                group = under(CONDITIONS[name], usual[scheme, operation], context, preceding)
                groups.append(replace(group, operation=f"{operation} ({name})"))
                labels[groups[-1].operation] = operation, name
        rows = []
        for cell in context.sampler.take(groups, context.sampling):
            if not cell.single:
                operation, name = labels[cell.operation]
                rows.append(
                    {"scheme": cell.scheme, "operation": operation, "variant": cell.variant}
                    | {"condition": name, "samples": cell.elapsed.size, "batch": cell.batch}
                    | {"elapsed": _trimmed_mean(cell.elapsed), "overhead": context.timer.overhead}
                )
        return rows


def _trimmed_mean(elapsed: Words) -> float:
    """Wider than the study's centre, which would stick to the timer's steps on single calls."""
    ordered, cut = np.sort(elapsed, axis=None), int(_TRIMMED * elapsed.size)
    return float(ordered[cut : ordered.size - cut].mean())
