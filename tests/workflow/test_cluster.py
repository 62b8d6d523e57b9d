"""`pqbench cluster`, with the real plugin and a fake Slurm."""

import os
import sys

import pytest
from synthetic_machines import machine_run, save

from pqbench.errors import InputError, MachineError
from pqbench.workflow.cluster import command, watch
from pqbench.workflow.cluster.settings import Kind, read_kinds
from pqbench.workflow.cluster.slurm import Job
from pqbench.workflow.cluster.submission import Submission

# A job's partition says what becomes of it. One in `real` runs; its srun checks SLURM_CONF.
FAKES = {
    "sbatch": """
        echo "$@" >>"$FAKE/submitted"
        while [ $# -gt 0 ]; do
            case $1 in -p) partition=$2 ;; --job-name) name=$2 ;; --output) log=$2 ;; esac
            shift
        done
        case $partition in
        typo) echo "sbatch: error: invalid partition specified: typo" >&2; exit 1 ;;
        real) sh >"${log%/*}/$$.log" 2>&1 && state=COMPLETED || state=FAILED ;;
        good) cp -r "$FAKE/run/." "../../../data/cluster-$partition"; state=COMPLETED ;;
        *) state=PENDING ;;
        esac
        echo "$$|$name|$state|BadConstraints" >>"$FAKE/queue"
        echo $$""",
    "srun": '[ "$SLURM_CONF" = "my conf" ] && exec sh -s',
    "squeue": 'cat "$FAKE/queue"',
    "scancel": 'echo "$@" >>"$FAKE/cancelled"',
    "scontrol": "echo MinJobAge = 300 sec",
    "sacct": "exit 1",
}


@pytest.fixture
def fake(tmp_path, monkeypatch):
    folder = tmp_path / "slurm"
    folder.mkdir()
    for name, script in FAKES.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    (folder / "queue").touch()
    monkeypatch.setenv("FAKE", str(folder))
    # The command may add the plugin's folder, which other tests must not inherit.
    monkeypatch.setenv("PYTHONPATH", os.environ.get("PYTHONPATH", ""))
    monkeypatch.setenv("SLURM_CONF", "my conf")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(command, "POLL_SECONDS", 0.2)
    monkeypatch.setattr(watch, "SETTLING_SECONDS", 0.3)
    return folder


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "user's project"
    (folder / "data").mkdir(parents=True)
    return folder


def test_those_that_finish_reach_a_paper_that_names_the_rest(fake, project, capsys, monkeypatch):
    published = []
    monkeypatch.setattr(command, "publish", lambda *given: published.append(given))
    monkeypatch.setenv("CC", "/no/compiler/on/the/login/node")
    save(machine_run(), fake / "run")
    kept = save(machine_run(), project / "data/cluster-stuck", processes=3)
    (project / "cluster.yaml").write_text(
        """
        minutes: 45
        kinds:
          good: {partition: good, constraint: "a&b", cpus: 2}
          stuck: {partition: stuck}
          bare: {partition: real, setup: "export CC='/no such cc'"}
        """
    )
    assert command.run_cluster(project, "cluster", "quick") == 1
    finished, _, _, absent = published.pop()
    assert finished == [project / "data/cluster-good"]
    causes = {each.what: each.reason for each in absent}
    assert "can never start (BadConstraints). 3 of 8 processes are kept" in causes["stuck"]
    assert "failed: The C compiler '/no such cc' was not found" in causes["bare"]
    assert (fake / "cancelled").read_text().split()[0] in causes["stuck"]
    assert len(list(kept.glob("process-*"))) == 3
    assert "--name cluster --profile quick" in capsys.readouterr().err
    submitted = (fake / "submitted").read_text().splitlines()
    assert len(submitted) == 3
    assert all(o in line for line in submitted for o in ("--exclusive", "--requeue", "-t 45"))
    assert sum("-C a&b" in line and "--cpus-per-task=2" in line for line in submitted) == 1

    (project / "cluster.yaml").write_text("kinds: {good: , other: {partition: typo}}")
    assert command.run_cluster(project, "cluster", "quick") == 1
    assert len((fake / "submitted").read_text().splitlines()) == 4
    assert "submitted: invalid partition specified: typo" in published[0][3][0].reason


def test_a_job_left_by_an_earlier_command_is_not_doubled(fake, project):
    (project / "cluster.yaml").write_text("kinds: {one: }")
    prefix = Submission("one", Kind(), project, "cluster-one").prefix
    (fake / "queue").write_text(f"12|{prefix}_x|RUNNING|None\n")
    with pytest.raises(MachineError, match="scancel 12"):
        command.run_cluster(project, "cluster", None)
    assert not (fake / "submitted").exists() and not (fake / "cancelled").exists()


def test_a_silent_slurm_is_not_waited_on_for_ever(fake, project, monkeypatch, capsys):
    (project / "cluster.yaml").write_text("kinds: {one: }")
    monkeypatch.setattr(command, "SILENCE_SECONDS", 0.3)
    monkeypatch.setattr(Submission, "start", lambda *_: (fake / "queue").unlink())
    assert command.run_cluster(project, "cluster", None) == 1
    assert "Missing one: Slurm was silent" in capsys.readouterr().err


def test_an_interrupt_cancels_our_jobs_alone(fake, project, monkeypatch):
    def start(self, _):
        (fake / "queue").write_text(f"5|other|RUNNING|None\n6|{self.prefix}_x|RUNNING|None\n")
        raise KeyboardInterrupt

    (project / "cluster.yaml").write_text("kinds: {one: }")
    monkeypatch.setattr(Submission, "start", start)
    with pytest.raises(KeyboardInterrupt):
        command.run_cluster(project, "cluster", None)
    assert (fake / "cancelled").read_text() == "6\n"


@pytest.mark.parametrize(
    ("minutes_in_each_state", "cause"),
    [
        ([("PENDING", 29), ("RUNNING", 59), ("COMPLETED", 1)], None),
        ([("RUNNING", 5), ("PREEMPTED", 0.1), ("PENDING", 5), ("RUNNING", 5)], None),
        ([("RUNNING", 5), ("PREEMPTED", 1)], "was pre-empted"),
        ([("RUNNING", 5), ("CANCELLED", 1)], "was cancelled"),
        ([("RUNNING", 60), ("TIMEOUT", 1)], "time limit"),
        ([("RUNNING", 5), ("COMPLETED", 2)], "ended without finishing"),
        ([("RUNNING", 5), (None, 2)], "left the queue"),
        ([("PENDING", 31)], "waited for longer"),
        ([("PENDING", 20), ("RUNNING", 1), ("SUSPENDED", 20)], "waited for longer"),
        ([("RUNNING", 101)], "outlasted"),
        ([(None, 11)], "no job was submitted"),
    ],
)
def test_every_wait_ends(minutes_in_each_state, cause):
    watcher = watch.Watch(Kind(minutes=60, wait_minutes=30), began=0)
    states = [state for state, minutes in minutes_in_each_state for _ in range(int(minutes * 10))]
    answers = (
        watcher.give_up(state and Job("7", "name", state, "Priority"), True, 6 * tick)
        for tick, state in enumerate(states)
    )
    found = next(filter(None, answers), None)
    assert found is None if cause is None else cause in found


def test_keys_beside_the_kinds_are_their_defaults(tmp_path):
    (tmp_path / "cluster.yaml").write_text(
        f"Account: 007\ncpus: 8\nkinds:\n  a:\n  b: {{cpus: 4, python: {sys.executable}}}\n"
    )
    assert read_kinds(tmp_path) == {
        "a": Kind(account="007", cpus=8),
        "b": Kind(account="007", cpus=4, python=sys.executable),
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "is missing"),
        ("partition: cpu", "under one `kinds`"),
        ("kinds: [a, b]", "under one `kinds`"),
        ("kinds: {a: cpu}", "needs keys"),
        ("kinds: {../a: }", "cannot name a kind"),
        ("kinds: {a: {partion: cpu}}", "Did you mean 'partition'"),
        ("kinds: {a: {partition: 'x,y'}}", "its own kind"),
        ("kinds: {a: {constraint: '$(reboot)'}}", "no constraint"),
        ("minutes: '2:00:00'\nkinds: {a: }", "'minutes' cannot be"),
        ("kinds: {a: {wait_minutes: 0}}", "'wait_minutes' cannot be"),
    ],
)
def test_bad_settings_are_refused(tmp_path, text, message):
    if text:
        (tmp_path / "cluster.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_kinds(tmp_path)
