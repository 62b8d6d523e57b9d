"""The hardware events: their encodings, their groups, and which of them this machine counts."""

import errno
import fcntl
import os
import random
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace

import numpy as np

from pqbench.errors import Unavailable
from pqbench.system import CPUINFO, core_pmu, text_of
from pqbench.timing.conditions import mapped, memory_stream
from pqbench.timing.library import Cell, Harness

# From linux/perf_event.h.
HARDWARE, SOFTWARE, CACHE, RAW = 0, 1, 3, 4
_READ_MISS = 1 << 16
_ENABLE, _DISABLE = 0x2400, 0x2401
_HEADER_WORDS = 3
_FIRST_ZEN = 0x17
_PMU_SHIFT = 32
# The numbers of the Arm architecture's common events.
_ARM_GROUPS = (
    {"cycles": 0x11, "instructions": 0x08},
    {"branches": 0x21, "branch_misses": 0x10},
    {"l1d_misses": 0x03, "l1i_misses": 0x01},
    {"l2_misses": 0x17, "llc_misses": 0x37},
)

SHARED = Unavailable(
    "the kernel shared the counters with another user of them",
    "Stop any profiler, or free a counter with: sysctl kernel.nmi_watchdog=0",
)
_ABSENT = Unavailable(
    "the CPU or its hypervisor offers no such event",
    "A virtual machine needs a host that exposes its performance monitoring unit.",
)
_FORBIDDEN = Unavailable(
    "the system does not allow perf_event_open",
    "Run sysctl kernel.perf_event_paranoid=2 as root; a container also needs CAP_PERFMON.",
)
_REFUSALS = {
    **dict.fromkeys((errno.ENOENT, errno.ENODEV, errno.EOPNOTSUPP, errno.EINVAL), _ABSENT),
    **dict.fromkeys((errno.EACCES, errno.EPERM, errno.ENOSYS), _FORBIDDEN),
    errno.EBUSY: SHARED,
}


@dataclass(frozen=True)
class Event:
    name: str
    kind: int
    config: int


EventGroup = tuple[Event, ...]


def hardware_groups(cpuinfo: str, has_l3: bool, pmu: int | None = None) -> list[EventGroup]:
    """The events to count on a CPU, in groups that fit its counters.

    No group needs over two general counters beside those of cycles and instructions. `pmu` is the
    type of the core's own PMU, where the kernel would otherwise choose among several.
    """
    if "CPU implementer" in cpuinfo:
        return [tuple(Event(name, pmu or RAW, g[name]) for name in g) for g in _ARM_GROUPS]
    family = re.search(r"^cpu family\s*: (\d+)", cpuinfo, re.MULTILINE)
    outer: EventGroup = (Event("llc_misses", CACHE, 2 | _READ_MISS),)
    # The kernel has no generic L2 event, and its "cache-misses" means L2 on Zen and L3 on Intel.
    if "GenuineIntel" in cpuinfo:
        outer = (Event("l2_misses", HARDWARE, 2),) * has_l3 + (Event("llc_misses", HARDWARE, 3),)
    elif "AuthenticAMD" in cpuinfo and family and int(family[1]) >= _FIRST_ZEN:
        outer = (Event("l2_misses", RAW, 0x0964), *outer)
    groups = [
        (Event("cycles", HARDWARE, 0), Event("instructions", HARDWARE, 1)),
        (Event("branches", HARDWARE, 4), Event("branch_misses", HARDWARE, 5)),
        (Event("l1d_misses", CACHE, _READ_MISS), Event("l1i_misses", CACHE, 1 | _READ_MISS)),
        outer,
    ]
    return [
        tuple(replace(event, config=event.config | (pmu or 0) << _PMU_SHIFT) for event in group)
        for group in groups
    ]


class Counters:
    """One group, which the kernel schedules whole or not at all."""

    def __init__(self, harness: Harness, group: EventGroup, leader: int) -> None:
        self._harness, self.group, self._leader = harness, group, leader

    def count(
        self, cell: Cell, slot: int, batch: int, warm_up: int, samples: int
    ) -> tuple[int, list[int] | None]:
        """The calls' status, and each event's count; None unless the group ran all the time."""
        readings = np.zeros((2, _HEADER_WORDS + len(self.group)), np.uint64)
        fcntl.ioctl(self._leader, _ENABLE)
        status = self._harness.count(cell, slot, batch, warm_up, samples, self._leader, readings)
        fcntl.ioctl(self._leader, _DISABLE)
        _, enabled, running, *counts = (int(b) - int(a) for a, b in readings.T)
        whole = (readings[:, 0] == len(self.group)).all() and 0 < enabled <= running
        return status, counts if whole else None


@contextmanager
def opened(harness: Harness, group: EventGroup) -> Iterator[Counters]:
    """Opens a group of events for this thread. Raises Unavailable if the kernel refuses."""
    with ExitStack() as stack:
        leader = -1
        for event in group:
            descriptor = harness.open_counter(event.kind, event.config, leader)
            if descriptor < 0:
                other = Unavailable(f"perf_event_open fails ({os.strerror(-descriptor)})")
                known = _REFUSALS.get(-descriptor, other)
                raise Unavailable(known.reason, known.hint)
            stack.callback(os.close, descriptor)
            leader = descriptor if leader < 0 else leader
        yield Counters(harness, group, leader)


def survey(
    harness: Harness, groups: Sequence[EventGroup]
) -> tuple[list[EventGroup], dict[str, Unavailable]]:
    """The groups cut down to the events that count here, and the reason for each of the others."""
    usable, refused = [], {}
    for group in groups:
        working = []
        for event in group:
            try:
                _provoke(harness, (event,))
                working.append(event)
            except Unavailable as reason:
                refused[event.name] = reason
        try:
            if working:
                _provoke(harness, tuple(working))
                usable.append(tuple(working))
        except Unavailable:
            usable += [(event,) for event in working]
    return usable, refused


def _provoke(harness: Harness, group: EventGroup) -> None:
    """Some hypervisors accept an event and never count it, so cause every kind and look."""
    stream = memory_stream(harness.read_lines, random.Random(0))
    cell = stream.inputs.cell(harness.read_lines, 1, 0)
    own_code = mapped([harness.path], harness.read_lines, code=True)
    cell.disturb([*stream.inputs.spans(), *own_code], None)
    with opened(harness, group) as counters:
        _, counts = counters.count(cell, 0, 1, 0, 4)
    if counts is None:
        raise Unavailable(SHARED.reason, SHARED.hint)
    if not all(counts):
        raise Unavailable("the counter opens, but stays at zero", _ABSENT.hint)


def this_machines_groups(has_l3: bool) -> list[EventGroup]:
    """The groups for the CPU that this process is pinned to."""
    return hardware_groups(text_of(CPUINFO) or "", has_l3, core_pmu())
