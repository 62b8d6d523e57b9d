"""perf events: the real kernel through software events, a real PMU if there is one, and fakes."""

import errno
import random
from pathlib import Path
from types import SimpleNamespace

import manifests
import numpy as np
import pytest
from workers import begun, in_this_process, runner_of

from pqbench import system
from pqbench.builds.implementations import resolve
from pqbench.errors import MachineError
from pqbench.experiments.counters import events
from pqbench.experiments.counters import measuring as counters
from pqbench.experiments.counters.events import SOFTWARE, Event, hardware_groups, opened, survey
from pqbench.schemes.calls import Calls, Out
from pqbench.timing import runner, timer
from pqbench.timing.placement import PlacedCalls
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import AARCH64, THIS_ARCHITECTURE, X86_64

TASK_CLOCK, FAULTS = Event("task_clock", SOFTWARE, 1), Event("faults", SOFTWARE, 2)
THREE_FAULTS = """#define _GNU_SOURCE
#include <sys/mman.h>
void f(void *scratch) {
    volatile char *p = mmap(0, 3 * 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    p[0] = p[4096] = p[8192] = 1;
    munmap((void *)p, 3 * 4096);
}
"""
# 1 + 2 * 1000 instructions and 1000 branches, besides the return.
LOOP = {
    X86_64: ".globl f\n.type f, @function\nf: mov $1000, %ecx\n1: dec %ecx\njnz 1b\nret\n",
    AARCH64: ".globl f\n.type f, @function\nf: mov w1, 1000\n1: subs w1, w1, 1\nb.ne 1b\nret\n",
}[THIS_ARCHITECTURE]


@pytest.fixture
def perf(toolchain):
    if refused := survey(toolchain.harness, [(TASK_CLOCK,)])[1]:
        pytest.skip(refused[TASK_CLOCK.name].reason)


def counted(manifest):
    """The whole way: a build, fresh processes, the supplement. Events for each call."""
    toolchain = Toolchain(implementations=resolve([manifest]))
    found = counters.measure(begun(toolchain, "mine", ("custom",)))
    table = found.table.set_index("event")
    return (table["count"] - table["control"]) / table["calls"], found


def test_the_kernel_counts_a_group_of_software_events_exactly(perf, tmp_path, monkeypatch):
    monkeypatch.setattr(events, "survey", lambda *_: ([(TASK_CLOCK, FAULTS)], {}))
    each, found = counted(manifests.write(tmp_path, {"f.c": THREE_FAULTS}))
    assert list(each["faults"]) == [3, 3]
    assert not found.table["rejected"].any()
    assert found.facts["groups"] == [{"task_clock": "1:0x1", "faults": "1:0x2"}]


def test_a_real_pmu_counts_a_known_loop(toolchain, tmp_path):
    groups, missing = counters.find_counters(toolchain)
    if not {"cycles", "instructions"} <= {e.name for group in groups for e in group}:
        pytest.skip(str(missing[0]))
    each, _ = counted(manifests.write(tmp_path, {"f.S": LOOP}))
    assert list(each["instructions"]) == pytest.approx([2001] * 2, rel=0.01)
    if "branches" in each:
        assert list(each["branches"]) == pytest.approx([1000] * 2, rel=0.01)
    assert (each["cycles"] > 0).all()


def test_the_kernels_refusal_or_silence_costs_only_that_event(perf, toolchain):
    unknown, silent = Event("unknown", SOFTWARE, 9999), Event("dummy", SOFTWARE, 9)
    before = list(Path("/proc/self/fd").iterdir())
    groups, refused = survey(toolchain.harness, [(unknown, TASK_CLOCK), (silent,)])
    assert groups == [(TASK_CLOCK,)]
    assert "no such event" in refused["unknown"].reason
    assert "stays at zero" in refused["dummy"].reason
    assert list(Path("/proc/self/fd").iterdir()) == before


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (errno.EACCES, "perf_event_paranoid=2"),
        (errno.EPERM, "CAP_PERFMON"),
        (errno.ENOENT, "virtual machine"),
        (errno.EMFILE, "Too many open files"),
    ],
)
def test_a_refusal_gives_a_reason_and_no_rows(toolchain, monkeypatch, code, said):
    monkeypatch.setattr(toolchain.harness, "open_counter", lambda *_: -code)
    found = counters.measure(runner_of(toolchain, SimpleNamespace(plan=SimpleNamespace(cpu=None))))
    assert found.table.empty
    assert [said in str(missing) for missing in found.missing] == [True]


def tamper(monkeypatch, harness, change):
    """Real readings, changed before pqbench sees them."""
    real = harness.count

    def count(*arguments):
        status = real(*arguments)
        change(arguments[-1])
        return status

    monkeypatch.setattr(harness, "count", count)


def multiplex(readings):
    readings[1, 1] += 1


def fail_to_read(readings):
    readings[1, 0] = 0


@pytest.mark.parametrize("change", [multiplex, fail_to_read])
def test_a_window_that_was_not_counted_whole_is_rejected(perf, toolchain, monkeypatch, change):
    cell = PlacedCalls(Calls((Out(1),)), random.Random(0)).cell(toolchain.harness.nothing, 1, 0)
    with opened(toolchain.harness, (TASK_CLOCK,)) as group:
        assert group.count(cell, 0, 1, 0, 100)[1][0] > 0
        tamper(monkeypatch, toolchain.harness, change)
        assert group.count(cell, 0, 1, 0, 100)[1] is None
    assert "nmi_watchdog" in survey(toolchain.harness, [(TASK_CLOCK,)])[1]["task_clock"].hint


def test_a_group_that_does_not_fit_is_split(perf, toolchain, monkeypatch):
    other = Event("cpu_clock", SOFTWARE, 0)
    assert survey(toolchain.harness, [(TASK_CLOCK, other)])[0] == [(TASK_CLOCK, other)]
    tamper(monkeypatch, toolchain.harness, lambda r: multiplex(r) if r.shape[1] > 4 else None)
    assert survey(toolchain.harness, [(TASK_CLOCK, other)]) == ([(TASK_CLOCK,), (other,)], {})


def test_rejected_windows_are_reported_and_never_scaled(perf, tmp_path, monkeypatch):
    monkeypatch.setattr(events, "survey", lambda *_: ([(FAULTS,), (TASK_CLOCK,)], {}))
    monkeypatch.setattr(runner, "run_job", in_this_process)
    real = events.Counters.count

    def count(self, *arguments):
        status, counts = real(self, *arguments)
        return status, None if self.group == (TASK_CLOCK,) else counts

    monkeypatch.setattr(events.Counters, "count", count)
    each, found = counted(manifests.write(tmp_path, {"f.c": THREE_FAULTS}))
    assert set(each.index) == {"faults"}
    assert "6 of the windows of task_clock: the kernel shared" in str(found.missing[-1])


@pytest.mark.parametrize(
    ("vendor", "family", "has_l3", "outer"),
    [
        ("GenuineIntel", 6, True, {"l2_misses": (0, 2), "llc_misses": (0, 3)}),
        ("GenuineIntel", 6, False, {"llc_misses": (0, 3)}),
        ("AuthenticAMD", 25, True, {"l2_misses": (4, 0x964), "llc_misses": (3, 0x10002)}),
        ("AuthenticAMD", 21, True, {"llc_misses": (3, 0x10002)}),
    ],
)
def test_the_outer_caches_events_depend_on_the_cpu(vendor, family, has_l3, outer):
    groups = hardware_groups(f"vendor_id\t: {vendor}\ncpu family\t: {family}\n", has_l3)
    assert {event.name: (event.kind, event.config) for event in groups[-1]} == outer


@pytest.mark.parametrize(
    ("cpuinfo", "cpu", "instructions"),
    [
        ("CPU implementer\t: 0x41\n", 1, (8, 0x08)),
        ("CPU implementer\t: 0x41\n", 6, (9, 0x08)),
        ("vendor_id\t: GenuineIntel\n", 6, (0, 9 << 32 | 1)),
        ("vendor_id\t: GenuineIntel\n", 8, (0, 1)),
    ],
)
def test_events_are_for_the_pmu_of_the_pinned_core(
    tmp_path, monkeypatch, cpuinfo, cpu, instructions
):
    files = {"little/cpus": "0-3", "little/type": "8", "big/cpus": "4-7", "big/type": "9"}
    for name, text in (files | {"uncore/cpumask": "0-8", "cpuinfo": cpuinfo}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(system, "PMUS", tmp_path)
    monkeypatch.setattr(events, "CPUINFO", tmp_path / "cpuinfo")
    monkeypatch.setattr(system, "allowed_cpus", lambda: [cpu])
    event = events.this_machines_groups(has_l3=True)[0][1]
    assert (event.name, event.kind, event.config) == ("instructions", *instructions)


def test_cycles_are_the_unit_only_if_they_count_and_are_cheap_to_read(toolchain, monkeypatch):
    monkeypatch.setattr(toolchain.harness, "use_cycles", lambda: 0)
    monkeypatch.setattr(timer, "_seconds_a_read", lambda _: 20e-9)
    assert timer.choose_timer(toolchain.harness).unit == "cycles"
    monkeypatch.setattr(timer, "_seconds_a_read", lambda _: 2e-6)
    assert "2000 ns" in timer.choose_timer(toolchain.harness).note
    monkeypatch.setattr(toolchain.harness, "probe_timer", lambda n, _: np.zeros(n, np.uint64))
    assert "does not count" in timer.choose_timer(toolchain.harness).note


def test_an_evicted_cycle_counter_is_an_error_and_not_zeros():
    with pytest.raises(MachineError, match="Stop any profiler"):
        timer.require_counter(SimpleNamespace(lost_cycles=lambda: True))
