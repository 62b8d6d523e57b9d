"""A fault of the machine is never stored as a result, and foreign code never outlives a worker."""

import errno
import shutil
from contextlib import suppress

import psutil
import pytest
from commands import ROOT
from manifests import write

from pqbench import load
from pqbench.builds.implementations import resolve
from pqbench.config import Config
from pqbench.errors import DataError, MachineError
from pqbench.records import folder, store
from pqbench.records.provenance import Plan, Skipped
from pqbench.timing import runner as runner_module
from pqbench.timing.job import TimeOperations
from pqbench.timing.runner import Runner
from pqbench.timing.toolchain import Toolchain

FORKS = """#include <stdio.h>
#include <unistd.h>
void f(void *p) {
  static int child;
  if (!child && !(child = fork())) { sleep(600); _exit(0); }
  FILE *file = fopen(PID_FILE, "w"); fprintf(file, "%d", child); fclose(file);
  ENDING;
}
"""


def plan_of(variant, seed=0):
    counts = {"processes": 1, "rounds": 1, "samples_per_round": 1, "seed": seed}
    return Plan(profile="quick", schemes=("custom",), variants=(variant,), **counts)


def test_a_run_in_which_all_failed_is_not_kept(tmp_path, monkeypatch):
    variant = write(tmp_path / "code", {"f.c": "void f(char *p) { *p = 1; }"})
    runner = Runner(tmp_path / "run", Config(), Toolchain(implementations=resolve([variant])))
    runner.begin(plan_of("mine"))
    link = runner_module.link_layout

    def unloadable(*arguments):
        library = link(*arguments)
        library.write_bytes(b"")
        return library

    with monkeypatch.context() as patch, pytest.raises(MachineError):
        patch.setattr(runner_module, "link_layout", unloadable)
        runner.sample(TimeOperations())
    assert not folder.process_files(runner.folder)

    # With no samples to mix, even other settings may take its place.
    runner.begin(plan_of("mine", seed=1))
    runner.sample(TimeOperations())
    runner.finish()
    assert len(load(runner.folder).samples)


def test_memory_that_runs_out_in_a_worker_fails_no_variant(toolchain, tmp_path, monkeypatch):
    variant = write(tmp_path / "code", {"f.c": "void f(char *p) { *p = 1; }"})
    (tmp_path / "sitecustomize.py").write_text(
        "from pqbench.timing import library\nlibrary.Library.__init__ = lambda *_: bytes(1 << 60)\n"
    )
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{ROOT}")
    with pytest.raises(OSError) as raised:
        toolchain.verify(variant, ["custom"])
    assert raised.value.errno == errno.ENOMEM


def test_a_stored_run_without_samples_is_refused(tmp_path):
    fixture = ROOT / "tests/fixtures/format-2"
    shutil.copy(fixture / folder.SETUP, tmp_path)
    process, _ = next(store.read_processes(fixture))
    failed = (Skipped(variant="o3", reason="it does not load", failed=True),)
    empty = runner_module.to_table(0, [])
    store.write_process(tmp_path, process.model_copy(update={"failed": failed}), empty)
    folder.finish(tmp_path)
    with pytest.raises(DataError, match="it does not load"):
        load(tmp_path)


@pytest.mark.parametrize("ending", ["return", "_exit(3)"])
def test_a_forked_child_ends_with_the_worker(toolchain, tmp_path, ending):
    source = FORKS.replace("PID_FILE", f'"{tmp_path}/pid"').replace("ENDING", ending)
    skipped = toolchain.verify(write(tmp_path, {"f.c": source}), ["custom"]).skipped
    assert not skipped if ending == "return" else "exit status 3" in skipped.reason
    with suppress(psutil.NoSuchProcess):
        child = psutil.Process(int((tmp_path / "pid").read_text()))
        with suppress(psutil.TimeoutExpired):
            child.wait(0.5)
        assert child.status() == psutil.STATUS_ZOMBIE
