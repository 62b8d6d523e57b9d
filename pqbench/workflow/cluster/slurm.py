"""Asking Slurm about our jobs. Only squeue and scancel: they need no accounting."""

import os
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass

from pqbench.errors import MachineError

_SECONDS_FOR_AN_ANSWER = 60
# How a job may end, in words. Any other state is that of a job that Slurm still holds.
ENDINGS = {
    "COMPLETED": "ended without finishing the run",
    "FAILED": "failed",
    "CANCELLED": "was cancelled",
    "PREEMPTED": "was pre-empted, and not put back in the queue",
    "TIMEOUT": "reached its time limit (raise minutes)",
    "OUT_OF_MEMORY": "ran out of memory (raise memory_mb)",
    "NODE_FAIL": "lost its node",
    "BOOT_FAIL": "had a node that did not start",
    "DEADLINE": "missed its deadline",
}


@dataclass(frozen=True)
class Job:
    id: str
    name: str
    state: str
    # Why it waits, or how it failed.
    reason: str

    @property
    def has_ended(self) -> bool:
        return self.state in ENDINGS


def my_jobs() -> list[Job]:
    """With those that have just ended, and in hidden partitions too."""
    options = ("--all", "--noheader", "--states=all", f"--user={os.getuid()}")
    lines = _run("squeue", *options, "--format=%i|%j|%T|%r").splitlines()
    return [Job(*fields) for line in lines if len(fields := line.strip().split("|")) == 4]


def cancel(jobs: Iterable[Job]) -> None:
    if ids := [job.id for job in jobs if not job.has_ended]:
        _run("scancel", *ids)


def _run(*command: str) -> str:
    # A user's own defaults, such as SQUEUE_PARTITION, would hide jobs.
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("SQUEUE_", "SCANCEL_"))}
    try:
        done = subprocess.run(
            command,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SECONDS_FOR_AN_ANSWER,
        )
    except subprocess.TimeoutExpired as error:
        raise MachineError(f"{command[0]} gave no answer in {error.timeout:.0f} s") from error
    if done.returncode:
        raise MachineError(f"{command[0]} failed: {' '.join(done.stderr.split())}")
    return done.stdout
