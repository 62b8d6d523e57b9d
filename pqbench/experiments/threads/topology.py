"""Which of our CPUs share a core, and where each number of threads goes."""

import itertools
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from pqbench.records.migration import CORES, OVERSUBSCRIBED, SIBLINGS, UNPINNED
from pqbench.records.provenance import Missing
from pqbench.system import allowed_cpus, can_pin, cpu_list, text_of
from pqbench.timing.host import SYSFS_CPU

_COUNTS = (1, 2, 4, 8, 16)
# Favoured cores of one kind differ by a few percent in capacity.
_LITTLE_CAPACITY = 0.9


@dataclass(frozen=True)
class Core:
    # Only those that we may use.
    cpus: tuple[int, ...]
    efficient: bool = False


@dataclass(frozen=True)
class Placement:
    name: str
    # One for each thread; -1: wherever the system puts it.
    cpus: tuple[int, ...]
    cores: int
    # Two threads were on different CPUs of one core.
    smt: bool = False
    # Both kinds of core of a hybrid CPU.
    mixed_cores: bool = False
    # The most threads on one CPU.
    crowd: int = 1


def read_cores(allowed: Collection[int], sysfs: Path = SYSFS_CPU) -> list[Core] | None:
    """The fast ones first, and within a kind the last first, as interrupts favour CPU 0."""
    atoms = cpu_list(text_of(sysfs.parents[1] / "cpu_atom/cpus") or "")
    capacity = {cpu: int(text_of(sysfs / f"cpu{cpu}/cpu_capacity") or 0) for cpu in allowed}
    cores = set()
    for cpu in allowed:
        # Not core_siblings_list, which is the whole package.
        names = ("core_cpus_list", "thread_siblings_list")
        lists = (text_of(sysfs / f"cpu{cpu}/topology" / name) for name in names)
        if not (listed := next(filter(None, lists), None)):
            return None
        little = capacity[cpu] < _LITTLE_CAPACITY * max(capacity.values())
        cores.add(Core(tuple(sorted(cpu_list(listed) & set(allowed))), little or cpu in atoms))
    return sorted(cores, key=lambda core: (core.efficient, -core.cpus[0]))


def place_threads(cores: list[Core]) -> list[Placement]:
    """Separate cores while there are any; siblings as soon as they can be; then several a CPU."""
    layers = itertools.zip_longest(*(core.cpus for core in cores))
    spread = [cpu for layer in layers for cpu in layer if cpu is not None]
    packed = [cpu for core in cores if len(core.cpus) > 1 for cpu in core.cpus]
    fast = sum(core.efficient == cores[0].efficient for core in cores)
    placements = []
    for count in _counts([fast, len(cores)], len(spread)):
        if count > len(spread):
            cpus = list(itertools.islice(itertools.cycle(spread), count))
            placements.append(_placement(OVERSUBSCRIBED, cpus, cores))
            continue
        if count <= len(cores):
            placements.append(_placement(CORES, spread[:count], cores))
        if 1 < count <= len(packed):
            placements.append(_placement(SIBLINGS, packed[:count], cores))
        elif count > len(cores):
            placements.append(_placement(SIBLINGS, spread[:count], cores))
    return placements


def _counts(core_counts: Iterable[int], cpus: int) -> list[int]:
    return sorted({*_COUNTS, *core_counts, cpus, 2 * cpus})


def _placement(name: str, cpus: list[int], cores: list[Core]) -> Placement:
    used = {core: taken for core in cores if (taken := set(core.cpus) & set(cpus))}
    return Placement(
        name,
        tuple(cpus),
        cores=len(used),
        smt=any(len(taken) > 1 for taken in used.values()),
        mixed_cores=len({core.efficient for core in used}) > 1,
        crowd=cpus.count(cpus[0]),
    )


def this_machine(sysfs: Path = SYSFS_CPU) -> tuple[list[Placement], list[Missing]]:
    """Call it unpinned."""
    allowed = allowed_cpus()
    if not can_pin() or not (cores := read_cores(allowed, sysfs)):
        cpus = len(allowed)
        placements = [
            Placement(UNPINNED, (-1,) * count, min(count, cpus), crowd=-(-count // cpus))
            for count in _counts([], cpus)
        ]
        reason = "this system does not tell its topology, or cannot pin a thread"
        return placements, [Missing(what="threads on chosen cores or SMT siblings", reason=reason)]
    placements = place_threads(cores)
    if any(placement.smt for placement in placements):
        return placements, []
    hidden = text_of(sysfs / "smt/active") == "1"
    whose = "we may use" if hidden else "the system shows"
    no_smt = Missing(
        what="threads on SMT siblings",
        reason=f"no two of the CPUs that {whose} share a core",
        cure="Allow both CPUs of a core." if hidden else "",
    )
    return placements, [no_smt]
