"""RAPL, on fake powercap files; and on the real ones if this machine has them."""

import itertools
from pathlib import Path
from types import SimpleNamespace

import pytest
from workers import begun, in_this_process, runner_of

from pqbench.experiments.energy import measuring as energy
from pqbench.experiments.energy import rapl, task
from pqbench.timing import runner

WRAP = 5_000_000
ONE_SOCKET = {"0": "package-0", "0:0": "core", "0:1": "dram", "1": "psys"}


@pytest.fixture
def powercap(tmp_path, monkeypatch):
    """Makes zones whose counters gain a joule in each of pqbench's waits."""

    def advance(_):
        for file in tmp_path.rglob("energy_uj"):
            file.write_text(f"{(int(file.read_bytes()) + 1_000_000) % WRAP}\n")

    def make(zones, package=0):
        folders = {f"intel-rapl:{n}": name for n, name in zones.items()}
        files = {
            f"devices/system/cpu/cpu{cpu}/topology/physical_package_id": package for cpu in [3]
        }
        for folder, name in (folders | {"intel-rapl-mmio:0": "package-0"}).items():
            contents = {"name": name, "energy_uj": WRAP - 1, "max_energy_range_uj": WRAP}
            files |= {f"class/powercap/{folder}/{file}": text for file, text in contents.items()}
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        return tmp_path

    monkeypatch.setattr(rapl, "time", SimpleNamespace(sleep=advance))
    monkeypatch.setattr(rapl, "SYSFS", tmp_path)
    return make


def folders(zones):
    return {z.name: [f.parent.name.partition(":")[2] for f in z.files] for z in zones}


def test_zones_go_by_name_and_by_the_package_of_our_cpu(powercap):
    two = {"0": "package-1", "0:0": "dram", "1": "package-0", "1:0": "core", "1:1": "dram"}
    zones, refused = rapl.find_zones(3, powercap(two, package=1))
    assert (folders(zones), refused) == ({"package": ["0"], "dram": ["0:0"]}, {})


def test_dies_add_up_and_each_wraps_alone(powercap):
    dies = {"0": "package-0-die-0", "1": "package-0-die-1", "2": "package-1-die-0"}
    (zone,), _ = rapl.find_zones(3, powercap(dies))
    assert zone.joules([WRAP - 300_000, 100], [200_000, 1_000_100]) == 1.5


def test_a_missing_dram_zone_is_named_and_the_package_remains(powercap):
    powercap({"0": "package-0", "0:0": "core"})
    zones, missing = energy.find_zones()
    assert (folders(zones), [gap.what for gap in missing]) == ({"package": ["0"]}, ["dram energy"])


def test_without_rapl_or_rights_or_movement_there_is_a_reason_and_no_row(powercap, monkeypatch):
    def reason():
        found = energy.measure(runner_of(None, SimpleNamespace(plan=SimpleNamespace(cpu=None))))
        assert found.table.empty
        return " ".join(map(str, found.missing))

    def deny(_):
        raise PermissionError

    assert "modprobe" in reason()
    powercap(ONE_SOCKET)
    monkeypatch.setattr(rapl.time, "sleep", lambda _: None)
    assert "stands still" in reason()
    monkeypatch.setattr(rapl.Zone, "read", deny)
    assert "chmod a+r" in reason()


def test_each_window_has_its_joules_across_wraps_and_the_idle_power(
    toolchain, powercap, monkeypatch
):
    """Every window lasts a fake half second, and costs a fake joule."""
    sysfs, ticks = powercap(ONE_SOCKET), itertools.count()
    real = task.MeterEnergy._meter

    def meter(self, work):
        return real(self, lambda: (work(), rapl.time.sleep(0)))

    clock = SimpleNamespace(sleep=lambda _: None, perf_counter=lambda: next(ticks) / 2)
    monkeypatch.setattr(task, "time", clock)
    monkeypatch.setattr(task.MeterEnergy, "_meter", meter)
    monkeypatch.setattr(runner, "run_job", in_this_process)
    operations = ("ntt", "gen_a", "keygen", "encaps")
    found = energy.measure(begun(toolchain, "o3", ("ML-KEM-768",), operations, 1, "full"))
    assert int(Path(sysfs, "class/powercap/intel-rapl:0/energy_uj").read_text()) < WRAP - 1
    assert set(found.table["operation"]) == {"gen_a", "keygen", "encaps"}
    assert set(found.table["zone"]) == {"package", "dram"}
    readings = found.table[["joules", "seconds", "idle_watts"]].drop_duplicates()
    assert readings.to_numpy().tolist() == [[1, 0.5, 2]]


def test_real_rapl_gives_a_plausible_power(toolchain):
    zones, missing = energy.find_zones()
    if not zones:
        pytest.skip(str(missing[0]))
    table = energy.measure(begun(toolchain, "o3", ("ML-KEM-768",), ("keygen",), 1)).table
    assert (table["joules"] / table["seconds"]).between(0, 2000, inclusive="neither").all()
