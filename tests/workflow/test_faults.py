"""The workflow when it is stopped, when a stage fails, and when the machine has changed."""

import shutil
import subprocess
from pathlib import Path

import psutil
import pytest
from commands import PQBENCH, ROOT, SNAKEMAKE, run
from manifests import write

from pqbench.experiments.migration.building import build_bridge
from pqbench.locks import hold_file
from pqbench.records import folder
from pqbench.records.migration import SURVEY
from pqbench.records.supplements import Supplement, write_supplement
from pqbench.workflow import stages
from pqbench.workflow.study import find_study, find_targets

FIXTURES = ROOT / "tests/fixtures"


def store_handshake(data, host, openssl):
    setup = folder.read_setup(FIXTURES / "format-1-experiments/handshake")
    folder.write_setup(data / "handshake", setup.model_copy(update={"host": host}))
    write_supplement(data / "handshake", SURVEY, Supplement(facts={"openssl": openssl}))
    folder.finish(data / "handshake")


def test_sigterm_ends_every_stage(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES / "format-2", tmp_path / "data/a")
    monkeypatch.setenv("PQBENCH_LOCK", str(tmp_path / "lock"))
    command = [*PQBENCH, "run", "--name", "a", "--dir", tmp_path]
    # The lock keeps the first stage waiting.
    with hold_file(tmp_path / "lock"), subprocess.Popen(command, stderr=subprocess.PIPE) as study:
        assert any(b"Waiting for" in line for line in study.stderr)
        started = psutil.Process(study.pid).children(recursive=True)
        study.terminate()
        assert study.wait() == 143
        assert all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in started)


def test_a_stage_that_the_machine_fails_gives_status_2(tmp_path):
    shutil.copytree(FIXTURES / "format-2", tmp_path / "data/a")
    run(SNAKEMAKE, "--config", "run=a", cwd=tmp_path, status=2, PQBENCH_LOCK=tmp_path)


def test_failed_checks_are_repeated_after_a_run_that_stopped(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manifest = write(tmp_path / "code", {"f.c": "no C"})
    study = find_study(Path(), {"variants": [manifest], "profile": "quick", "run": "a"})
    study.work.mkdir(parents=True)
    study.request_file.write_text(study.request.model_dump_json())
    verified = [study.verification(n) for n in range(len(study.request.plan.variants))]
    for position, file in enumerate(verified):
        stages.verify(study.request_file, position, file)
    log = study.work / "log"
    files = study.samples("study"), study.stamp("study"), study.request_file, *verified
    with pytest.raises(stages.PqbenchError):
        stages.main(log, files[0], "measure", "study", study.config.model_dump_json(), *files)
    assert (study.work / stages.CHECK_FAILED).exists()
    assert not any(file.exists() for file in (*verified, study.data))


def test_openssl_that_has_come_since_makes_a_new_run(toolchain, tmp_path, monkeypatch):
    if missing := build_bridge(toolchain.compiler)[1]:
        pytest.skip(str(missing))
    settings = {"profile": "quick", "variants": "o3"}
    first = find_study(tmp_path, settings)
    store_handshake(tmp_path / first.data, toolchain.host, openssl="")
    assert find_study(tmp_path, settings).name != first.name
    monkeypatch.setenv("PQBENCH_LIBCRYPTO", "none")
    assert find_study(tmp_path, settings).name == first.name


@pytest.mark.parametrize("settings", [{}, {"compiler": "absent"}])
def test_experiments_from_another_cpu_need_no_study(toolchain, tmp_path, settings):
    store_handshake(tmp_path / "data/a", toolchain.host.model_copy(update={"cpu": "Z80"}), "3")
    study = find_study(tmp_path, {"run": "a"} | settings)
    targets = find_targets(study, (), tmp_path)
    assert (study.request, targets.experiments, targets.has_paper) == (None, ("handshake",), False)
