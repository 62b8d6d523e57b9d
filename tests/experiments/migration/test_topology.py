"""Where threads go, on machines that sysfs only claims to be."""

import os

import pytest

from pqbench.experiments.threads import topology


def machine(folder, cores, *, atoms="", capacities=(), name="core_cpus_list"):
    sysfs = folder / "devices/system/cpu"
    everyone = sorted(cpu for core in cores for cpu in core)
    for core in cores:
        for cpu in core:
            (place := sysfs / f"cpu{cpu}/topology").mkdir(parents=True)
            (place / name).write_text(",".join(map(str, core)) + "\n")
            (place / "core_siblings_list").write_text(f"0-{everyone[-1]}\n")
    for cpu, capacity in enumerate(capacities):
        (sysfs / f"cpu{cpu}/cpu_capacity").write_text(f"{capacity}\n")
    (sysfs / "smt").mkdir()
    (sysfs / "smt/active").write_text(f"{int(len(everyone) > len(cores))}\n")
    (folder / "devices/cpu_atom").mkdir()
    (folder / "devices/cpu_atom/cpus").write_text(atoms)
    return sysfs


@pytest.fixture
def place(monkeypatch):
    def on(sysfs, allowed):
        monkeypatch.setattr(topology, "allowed_cpus", lambda: list(allowed))
        placements, missing = topology.this_machine(sysfs)
        assert all(set(p.cpus) <= {*allowed, -1} for p in placements)
        assert len(placements[0].cpus) == 1
        return {(len(p.cpus), p.name): p for p in placements}, missing

    return on


@pytest.mark.parametrize("name", ["core_cpus_list", "thread_siblings_list"])
@pytest.mark.parametrize(
    "cores", [[(0, 4), (1, 5), (2, 6), (3, 7)], [(0, 1), (2, 3), (4, 5), (6, 7)]]
)
def test_four_cores_with_smt(tmp_path, place, cores, name):
    found, missing = place(machine(tmp_path, cores, name=name), range(8))
    assert not missing
    assert {key: (p.cores, p.smt, p.crowd) for key, p in found.items()} == {
        (1, "cores"): (1, False, 1),
        (2, "cores"): (2, False, 1),
        (2, "siblings"): (1, True, 1),
        (4, "cores"): (4, False, 1),
        (4, "siblings"): (2, True, 1),
        (8, "siblings"): (4, True, 1),
        (16, "oversubscribed"): (4, True, 2),
    }
    assert found[2, "siblings"].cpus in cores
    assert all(len(set(core) & set(found[4, "cores"].cpus)) == 1 for core in cores)


def test_a_hybrid_intel_fills_its_fast_cores_first(tmp_path, place):
    cores = [*((cpu, cpu + 1) for cpu in range(0, 12, 2)), *((cpu,) for cpu in range(12, 20))]
    found, _ = place(machine(tmp_path, cores, atoms="12-19"), range(20))
    assert {count for count, _ in found} == {1, 2, 4, 6, 8, 14, 16, 20, 40}
    assert max(found[6, "cores"].cpus) < 12
    mixed = {key for key, placement in found.items() if placement.mixed_cores}
    assert mixed == {
        *((8, "cores"), (14, "cores")),
        *((16, "siblings"), (20, "siblings"), (40, "oversubscribed")),
    }
    assert all(p.smt == (p.name != "cores") for p in found.values())


def test_big_and_little_cores_go_by_capacity(tmp_path, place):
    sysfs = machine(tmp_path, [(cpu,) for cpu in range(6)], capacities=[1024, 1000, *[400] * 4])
    found, missing = place(sysfs, range(6))
    assert set(found[2, "cores"].cpus) == {0, 1}
    assert [found[count, "cores"].mixed_cores for count in (2, 4)] == [False, True]
    assert not any(placement.smt for placement in found.values())
    assert "the system shows" in missing[0].reason


def test_a_cpu_set_without_siblings_is_never_called_smt(tmp_path, place):
    found, missing = place(machine(tmp_path, [(0, 4), (1, 5), (2, 6), (3, 7)]), [1, 2, 7])
    assert [name for _, name in found] == ["cores"] * 3 + ["oversubscribed"] * 4
    assert not any(placement.smt for placement in found.values())
    assert "we may use" in missing[0].reason


def test_a_cpu_set_of_one_core_has_only_siblings(tmp_path, place):
    found, _ = place(machine(tmp_path, [(0, 2), (1, 3)]), [1, 3])
    assert (2, "cores") not in found
    assert (found[2, "siblings"].smt, found[2, "siblings"].cores) == (True, 1)


def test_without_a_topology_nothing_is_pinned(tmp_path, place):
    found, missing = place(tmp_path / "devices/system/cpu", range(3))
    assert {name for _, name in found} == {"unpinned"}
    assert (found[16, "unpinned"].crowd, found[16, "unpinned"].smt) == (6, False)
    assert "topology" in missing[0].reason


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="this system cannot pin")
def test_the_real_cpu_set_is_kept_to():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        placements, _ = topology.this_machine()
    finally:
        os.sched_setaffinity(0, allowed)
    assert {cpu for placement in placements for cpu in placement.cpus} <= {max(allowed), -1}
    assert [placement.crowd for placement in placements] == [1, 2, 4, 8, 16]
