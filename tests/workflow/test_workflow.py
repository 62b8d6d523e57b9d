"""The whole workflow on a tiny study, in a folder with an awkward name."""

import os
import shutil
import signal
import subprocess
import sys
import time
import zipfile

import pytest
from commands import ROOT, SNAKEMAKE, pqbench, run

from pqbench import load
from pqbench.report.tex import missing_tex
from pqbench.timing.sampler import TIMER_SHARE

pytestmark = pytest.mark.xdist_group("workflow")
NAME = "user's run (1)"
TINY = f"""
run: {NAME}
schemes: [ML-KEM-768]
variants: [o0, o3, avx2]
operations: [frommsg, keygen]
processes: 6
rounds: 3
"""


def contents(folder):
    return {p.name: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.glob("[!.]*")}


def path_with_only(folder, *programs):
    folder.mkdir()
    for program in programs:
        (folder / program).symlink_to(shutil.which(program))
    return folder


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Killed while it measures, then resumed with the same command."""
    folder = tmp_path_factory.mktemp("workflow") / NAME
    folder.mkdir()
    (folder / "config.yaml").write_text(TINY)
    data = folder / "data" / NAME
    with subprocess.Popen(
        SNAKEMAKE, cwd=folder, stderr=subprocess.DEVNULL, start_new_session=True
    ) as first:
        while not (data / "process-001.parquet").exists():
            assert first.poll() is None
            time.sleep(0.02)
        os.killpg(first.pid, signal.SIGKILL)
    kept = contents(data)
    refused = run(SNAKEMAKE, "--config", "rounds=4", cwd=folder, status=2)
    return folder, kept, refused, run(SNAKEMAKE, cwd=folder)


def test_a_killed_run_resumes_and_keeps_its_processes(study):
    folder, kept, _, resumed = study
    assert "run.json" not in kept
    assert kept.items() <= contents(folder / "data" / NAME).items()
    assert "finished processes are kept" in resumed.stderr
    assert [process.index for process in load(folder / "data" / NAME).processes] == [*range(6)]


def test_other_settings_never_add_to_an_unfinished_run(study):
    assert "begun with rounds 3, not 4" in study[2].stderr


def test_the_summary_names_outputs_that_exist(study):
    lines = study[3].stderr.splitlines()
    named = {line[:9].strip(): line[9:] for line in lines if line[9:10] == "/"}
    assert named.keys() >= {"Samples", "Figures", "Report", "Paper"}
    assert all((study[0] / named[key]).exists() for key in ("Figures", "Report", "Paper"))
    assert named["Paper"].endswith(".tex" if missing_tex() else ".pdf")
    assert "Twins" in study[3].stderr


def test_the_run_follows_the_method_and_holds_no_local_path(study):
    data = study[0] / "data" / NAME
    stored = load(data)
    assert "o3-twin" in set(stored.samples["variant"])
    assert len({process.seed for process in stored.processes}) == 6
    timer = stored.setup.timer
    assert TIMER_SHARE * stored.samples["elapsed"].median() > timer.step + timer.overhead
    recorded = (data / "setup.json").read_text() + repr(stored.processes)
    assert not [path for path in (ROOT, study[0].parent.parent) if str(path) in recorded]


def test_a_second_run_does_nothing(study):
    assert "Nothing to be done" in run(SNAKEMAKE, cwd=study[0]).stderr


def test_deleted_samples_are_measured_again(study, tmp_path):
    folder = shutil.copytree(study[0], tmp_path / "copy")
    shutil.rmtree(folder / "data")
    planned = run(SNAKEMAKE, "--dry-run", "--quiet", "host", cwd=folder).stdout
    assert "rule measure" in planned
    assert "rule paper" in planned


def test_older_samples_in_their_place_are_analysed(study, tmp_path):
    folder = shutil.copytree(study[0], tmp_path / "copy", ignore=shutil.ignore_patterns(".snake*"))
    shutil.rmtree(folder / "data")
    for file in shutil.copytree(ROOT / "tests/fixtures/format-2", folder / "data" / NAME).iterdir():
        os.utime(file, (0, 0))
    planned = run(SNAKEMAKE, "--dry-run", "--quiet", "host", cwd=folder).stdout
    assert all(f"rule {rule}" in planned for rule in ("analyse", "figures", "paper"))


def test_no_flag_measures_again_or_deletes_samples(study, tmp_path):
    folder = shutil.copytree(study[0], tmp_path / "copy")
    before = contents(folder / "data" / NAME)
    planned = run(SNAKEMAKE, "--forceall", "--dry-run", "--quiet", "host", cwd=folder).stdout
    assert "analyse" in planned
    assert "rule measure" not in planned
    run(SNAKEMAKE, "--delete-all-output", cwd=folder)
    assert contents(folder / "data" / NAME) == before


def test_a_stored_run_gives_the_same_report_without_a_compiler_or_tex(study, tmp_path):
    shutil.copytree(study[0] / "data", tmp_path / "data")
    bare = path_with_only(tmp_path / "bin", "bash")
    done = pqbench("run", "--name", NAME, "--dir", tmp_path, PATH=bare, CC="")
    assert sum("No PDF" in line for line in done.stderr.splitlines()) == 1
    for file in ("paper.tex", "report.html"):
        built = f"paper/build/{NAME}/{file}"
        assert (tmp_path / built).read_bytes() == (study[0] / built).read_bytes()


def test_a_damaged_run_is_refused_clearly(study, tmp_path):
    shutil.copytree(study[0] / "data", tmp_path / "data")
    (tmp_path / "data" / NAME / "process-003.parquet").write_bytes(b"PAR1")
    done = run(SNAKEMAKE, "--config", f"run={NAME}", cwd=tmp_path, status=2)
    assert "process-003.parquet is damaged" in done.stderr


def test_a_misspelt_key_names_the_nearest(tmp_path):
    done = run(SNAKEMAKE, "--config", "profle=quick", cwd=tmp_path, status=2)
    assert "Did you mean 'profile'" in done.stderr


def test_the_wheel_runs_a_study_alone_on_a_cpu_without_avx2(tmp_path):
    run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    where = [sys.executable, "-P", "-c", "from pqbench.resources import ROOT; print(ROOT)"]
    assert run(where, PYTHONPATH=site).stdout.startswith(str(site))
    folder = tmp_path / "empty"
    folder.mkdir()
    (folder / "config.yaml").write_text(TINY.replace(f"run: {NAME}", ""))
    options = {"cwd": folder, "PYTHONPATH": site, "PQBENCH_HIDE_FEATURES": "avx2"}
    assert "avx2: skipped: this CPU lacks AVX2" in pqbench("run", **options).stderr
    assert len(list(folder.glob("paper/build/*/report.html"))) == 1

    with (site / "pqbench/stats/__init__.py").open("a") as statistics:
        statistics.write("# An edit.\n")
    os.utime(statistics.name, (0, 0))
    snakemake = [*SNAKEMAKE[:-1], site / "pqbench/bundle/Snakefile"]
    planned = run(snakemake, "--dry-run", "--quiet", "host", **options).stdout
    assert "rule analyse" in planned
    assert "rule measure" not in planned
