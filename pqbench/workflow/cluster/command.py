"""Submitting a job for each kind of node, waiting for them, and writing the paper."""

import importlib.util
import os
import shlex
import shutil
import signal
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from pqbench.builds.selection import known_schemes
from pqbench.config import read_config
from pqbench.errors import InputError, MachineError
from pqbench.locks import hold_file
from pqbench.records import folder as stored
from pqbench.records.provenance import Missing
from pqbench.terminal import say
from pqbench.workflow.cluster import slurm
from pqbench.workflow.cluster.settings import read_kinds
from pqbench.workflow.cluster.submission import Submission
from pqbench.workflow.cluster.watch import Watch
from pqbench.workflow.machines import MOST_MACHINES, check_destination, publish

POLL_SECONDS = 10
SILENCE_SECONDS = 900
_PLUGIN = "snakemake_executor_plugin_slurm"


def run_cluster(folder: Path, name: str, profile: str | None) -> int:
    """The exit status: 1 if any kind of node is missing from the paper."""
    check_destination(name, folder)
    kinds = read_kinds(folder)
    if len(kinds) > MOST_MACHINES:
        raise InputError(f"One paper holds {MOST_MACHINES} kinds of node, not {len(kinds)}.")
    settings = {"profile": profile} if profile else {}
    everyone = [Submission(k, kind, folder.resolve(), f"{name}-{k}") for k, kind in kinds.items()]
    for each in everyone:
        # Now, and not after hours in the queue.
        known_schemes(read_config(folder, settings | {"run": each.run}).schemes or ())
    waiting = f"Waiting for another `pqbench cluster` on {name} to end..."
    with hold_file(folder / "work" / name / "lock", waiting=waiting):
        wanted = [each for each in everyone if not stored.is_finished(each.data)]
        for each in everyone:
            if each not in wanted:
                say(f"{each.name}: using data/{each.run}, which is never measured again")
        causes = _measure(wanted, settings) if wanted else {}
        missing = [each for each in wanted if not stored.is_finished(each.data)]
        absent = [
            Missing(what=each.name, reason=f"{causes[each.name]}. {each.progress()}")
            for each in missing
        ]
        if finished := [each.data for each in everyone if each not in missing]:
            publish(finished, name, folder, absent)
    for each, gap in zip(missing, absent, strict=True):
        say(f"\nMissing {gap.what}: {gap.reason}. The logs are in {each.work}.")
    if missing:
        options = [
            "--dir",
            str(folder),
            "--name",
            name,
            *["--profile", str(profile)] * bool(profile),
        ]
        say(f"{'' if finished else 'No run finished, so there is no new paper. '}To resume:")
        say(f"  pqbench cluster {shlex.join(options)}")
    return int(bool(missing))


def _measure(wanted: Sequence[Submission], settings: Mapping[str, str]) -> dict[str, str]:
    """Why each kind that did not finish was given up. No job of ours outlives this."""
    earlier = _earlier_jobs(wanted)
    stopping = (signal.SIGTERM, signal.SIGHUP)
    # Under nohup, a hang-up stays ignored.
    caught = [number for number in stopping if signal.getsignal(number) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, signal.default_int_handler)
    try:
        for each in wanted:
            each.start(settings)
        return _wait(wanted, earlier)
    except KeyboardInterrupt:
        say("Cancelling the jobs. Finished processes are kept, and the same command resumes.")
        raise
    finally:
        _withdraw([each for each in wanted if each.is_submitting or not _is_done(each)])
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def _require_plugin() -> None:
    """`make setup` keeps it apart, where only the programs that we start here will find it."""
    if importlib.util.find_spec(_PLUGIN):
        return
    apart = Path(sys.prefix, "slurm")
    if not (apart / _PLUGIN).is_dir():
        raise MachineError(
            "Snakemake's Slurm plugin is missing. Install it: pip install '.[slurm]'"
        )
    paths = [os.environ.get("PYTHONPATH"), str(apart)]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))


def _earlier_jobs(wanted: Sequence[Submission]) -> set[str]:
    _require_plugin()
    for program in ("sbatch", "squeue", "scancel"):
        if not shutil.which(program):
            raise MachineError(
                f"{program} was not found. Run this on a Slurm cluster's login node."
            )
    try:
        jobs = slurm.my_jobs()
    except MachineError as error:
        raise MachineError(f"{error}. Try again when `squeue` works.") from error
    for each in wanted:
        if live := [job.id for job in _jobs_of(each, jobs) if not job.has_ended]:
            raise MachineError(
                f"Job {live[0]}, from an earlier command, is still on {each.run}. "
                f"Let it end or run `scancel {live[0]}`, and then run this again."
            )
    return {job.id for job in jobs}


def _wait(wanted: Sequence[Submission], earlier: set[str]) -> dict[str, str]:
    answered = time.monotonic()
    watches = {each.name: Watch(each.kind, answered) for each in wanted}
    said: dict[str, str] = {}
    causes: dict[str, str] = {}
    while pending := [each for each in wanted if each.name in watches]:
        time.sleep(POLL_SECONDS)
        try:
            jobs = [job for job in slurm.my_jobs() if job.id not in earlier]
        except MachineError as error:
            if time.monotonic() - answered > SILENCE_SECONDS:
                cause = f"Slurm was silent for {SILENCE_SECONDS // 60} minutes ({error})"
                return causes | dict.fromkeys(watches, cause)
            continue
        answered = time.monotonic()
        for each in pending:
            job = next(iter(_jobs_of(each, jobs)), None)
            given_up = watches[each.name].give_up(job, each.is_submitting, answered)
            if _is_done(each) and (given_up or not job or job.has_ended):
                news = f"finished data/{each.run}"
                each.stop()
                del watches[each.name]
            elif given_up:
                news = causes[each.name] = _explain(each, watches.pop(each.name), given_up)
                _withdraw([each])
            else:
                news = _describe(job) if job else said.get(each.name, "submitting")
            if said.get(each.name) != news:
                said[each.name] = news
                say(f"{each.name}: {news}")
    return causes


def _is_done(submission: Submission) -> bool:
    return stored.is_finished(submission.data)


def _jobs_of(submission: Submission, jobs: Sequence[slurm.Job]) -> list[slurm.Job]:
    return [job for job in jobs if job.name.startswith(submission.prefix)]


def _describe(job: slurm.Job) -> str:
    reason = f" ({job.reason})" if job.state == "PENDING" and job.reason != "None" else ""
    return f"job {job.id}: {job.state.lower()}{reason}"


def _explain(submission: Submission, watch: Watch, cause: str) -> str:
    """The logs of a job that Slurm stopped hold only the effects of that."""
    in_logs = watch.job is None or watch.job.state in ("FAILED", "COMPLETED")
    detail = submission.detail(has_job=watch.job is not None) if in_logs else ""
    return f"{cause}: {detail.rstrip('.')}" if detail else cause


def _withdraw(submissions: Sequence[Submission]) -> None:
    """Snakemake first, so that it cannot submit a job that is then missed."""
    for each in submissions:
        each.stop()
    try:
        jobs = slurm.my_jobs() if submissions else []
        slurm.cancel(job for each in submissions for job in _jobs_of(each, jobs))
    except MachineError as error:
        say(f"Warning: {error}. Cancel the jobs named pqbench-* yourself.")
