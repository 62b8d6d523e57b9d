"""The stored format. tests/fixtures/format-N is a run as release N wrote it: never edit one."""

import errno
import json
import shutil

import pytest
from commands import ROOT

import pqbench
from pqbench.errors import DataError
from pqbench.experiments.study.analysis import analyse
from pqbench.records import folder, store

FIXTURES = ROOT / "tests/fixtures"


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(FIXTURES / f"format-{folder.FORMAT}", tmp_path / "copy")


@pytest.mark.parametrize("version", range(1, folder.FORMAT + 1))
def test_every_released_format_opens_whole(version):
    run = pqbench.load(FIXTURES / f"format-{version}")
    plan = run.setup.plan
    cells = run.samples.groupby(["scheme", "operation", "variant"], observed=True).size()
    assert len(cells) == sum(
        len(set(b.operations) & set(plan.operations)) for b in run.setup.builds
    )
    assert set(cells) == {plan.processes * plan.rounds * plan.samples_per_round}
    assert (run.samples["value"] * run.samples["batch"]).round().eq(run.samples["elapsed"]).all()
    assert len(run.single_calls) == len(run.samples)
    assert len({layout.sha256 for p in run.processes for layout in p.layouts}) == (
        plan.processes * len(run.setup.builds)
    )
    assert len(analyse(run).centres) == len(cells)


@pytest.mark.parametrize("name", ["setup.json", "run.json", "process-001.parquet"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_truncated_file_is_named(copy, name, kept):
    content = (copy / name).read_bytes()
    (copy / name).write_bytes(content[: int(kept * len(content))])
    with pytest.raises(DataError, match=f"{name} is damaged or cut short"):
        pqbench.load(copy)


def test_a_missing_or_foreign_process_is_named(copy):
    (copy / "process-002.parquet").rename(copy / "process-099.parquet")
    with pytest.raises(DataError, match=r"process-002\.parquet is missing"):
        pqbench.load(copy)
    shutil.copy(copy / "process-099.parquet", copy / "process-002.parquet")
    with pytest.raises(DataError, match=r"process-099\.parquet is no part"):
        pqbench.load(copy)


@pytest.mark.parametrize("name", ["setup.json", "run.json"])
def test_a_newer_format_asks_for_an_upgrade(copy, name):
    (copy / name).write_text(json.dumps(json.loads((copy / name).read_text()) | {"format": 99}))
    with pytest.raises(DataError, match=r"newer format 99.*Upgrade"):
        pqbench.load(copy)


def test_a_newer_parquet_file_asks_for_an_upgrade(copy, monkeypatch):
    process, samples = next(store.read_processes(copy))
    folder.process_file(copy, 0).unlink()
    with monkeypatch.context() as patch:
        patch.setattr(folder, "FORMAT", 99)
        store.write_process(copy, process, samples)
    with pytest.raises(DataError, match="newer format 99"):
        pqbench.load(copy)


def test_an_unfinished_run_opens_with_a_warning(copy):
    (copy / "run.json").unlink()
    (copy / "process-004.parquet").unlink()
    with pytest.warns(UserWarning, match="4 of 5 processes"):
        assert len(pqbench.load(copy).processes) == 4


def test_samples_are_never_overwritten(copy):
    process, samples = next(store.read_processes(copy))
    with pytest.raises(FileExistsError):
        store.write_process(copy, process, samples.slice(1))
    folder.check_whole(copy)


def test_a_full_disk_leaves_no_part_of_a_file(copy, monkeypatch, tmp_path):
    def no_space(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", no_space)
    with pytest.raises(OSError, match=r"process-000\.parquet"):
        store.write_process(tmp_path / "new", *next(store.read_processes(copy)))
    assert not list((tmp_path / "new").iterdir())


def test_format_2_gives_the_cycles_and_labels_that_its_probes_recorded():
    centres = analyse(pqbench.load(FIXTURES / "format-2")).centres.set_index(
        ["variant", "operation"]
    )
    assert centres["quiet"].all()
    assert centres.loc[("o3", "encaps"), "cycles"] == pytest.approx(169_451, abs=1)


def test_format_1_has_no_cycles_and_no_warning_about_that():
    centres = analyse(pqbench.load(FIXTURES / "format-1")).centres
    assert centres["cycles"].isna().all()
    assert not centres["quiet"].any()
    assert not any("quiet" in warning for each in centres["warnings"] for warning in each)
