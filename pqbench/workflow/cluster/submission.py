"""One kind of node's job: its files, and the Snakemake that submits it."""

import hashlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pqbench.builds.cache import cache_folder
from pqbench.files import write_atomically
from pqbench.records import folder as stored
from pqbench.resources import PROFILES
from pqbench.workflow.cluster import node
from pqbench.workflow.cluster.settings import Kind

_SNAKEMAKE_LOG = "snakemake.log"
_JOB_LOGS = "slurm"
_MOST_DETAIL = 400


@dataclass
class Submission:
    name: str
    kind: Kind
    # Absolute, and the same on the nodes.
    folder: Path
    run: str
    _snakemake: subprocess.Popen[bytes] | None = None

    @property
    def data(self) -> Path:
        return self.folder / "data" / self.run

    @property
    def work(self) -> Path:
        return self.folder / "work" / self.run / "job"

    @property
    def prefix(self) -> str:
        """Of its job's name. A later command finds a job that an earlier one left by it."""
        return "pqbench-" + hashlib.sha256(os.fsencode(self.data)).hexdigest()[:12]

    @property
    def is_submitting(self) -> bool:
        return self._snakemake is not None and self._snakemake.poll() is None

    def start(self, settings: Mapping[str, str]) -> None:
        shutil.rmtree(self.work, ignore_errors=True)
        order = {"folder": str(self.folder), "settings": {**settings, "run": self.run}}
        order_file = self.work / "study.json"
        job = {"cpus": self.kind.cpus, "resources": self._resources()}
        write_atomically(order_file, json.dumps(order | job))
        write_atomically(self.work / "prelude.sh", self._prelude())
        profile = PROFILES / "slurm"
        command = [
            *(sys.executable, "-P", "-m", "snakemake", "--snakefile", str(profile / "Snakefile")),
            *("--profile", str(profile), "--workflow-profile", "none"),
            *("--configfile", order_file.name, "--precommand", ". ./prelude.sh"),
            *("--slurm-jobname-prefix", self.prefix, "--slurm-logdir", _JOB_LOGS),
            # Else each Snakemake that `stop` ends leaves a folder in the user's cache.
            *("--runtime-source-cache-path", str(self.work / "sources")),
        ]
        with (self.work / _SNAKEMAKE_LOG).open("w") as log:
            self._snakemake = subprocess.Popen(
                command,
                cwd=self.work,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def stop(self) -> None:
        """Ends Snakemake, which holds no file and may sleep for minutes. The job is not touched."""
        if self._snakemake and self.is_submitting:
            with suppress(ProcessLookupError):
                os.killpg(self._snakemake.pid, signal.SIGKILL)
            self._snakemake.wait()

    def _resources(self) -> dict[str, object]:
        kind = self.kind
        resources = {
            "slurm_partition": kind.partition,
            "constraint": kind.constraint,
            "slurm_account": kind.account,
            "qos": kind.qos,
            "runtime": kind.minutes,
            "mem_mb": kind.memory_mb,
            "nodes": 1,
            "slurm_extra": "--exclusive --open-mode=append",
        }
        return {name: value for name, value in resources.items() if value is not None}

    def _prelude(self) -> str:
        """The shell commands that come first on the node."""
        # Kinds may differ in their C library or linker, which no build's key holds.
        lines = [f"export PQBENCH_CACHE={shlex.quote(str(cache_folder() / 'kinds' / self.name))}"]
        if (conf := os.environ.get("SLURM_CONF")) is not None:
            # The plugin removes this variable before it calls srun.
            script = f'#!/bin/sh\nSLURM_CONF={shlex.quote(conf)} exec "$PQBENCH_SRUN" "$@"\n'
            write_atomically(self.work / "bin/srun", script)
            (self.work / "bin/srun").chmod(0o755)
            lines += ['export PQBENCH_SRUN="$(command -v srun)"', 'export PATH="$PWD/bin:$PATH"']
        lines.append(f"cd {shlex.quote(str(self.folder))} || exit")
        if self.kind.setup:
            failure = '{ echo "Error: its setup command ended with status $?" >&2; exit 1; }'
            lines.append(f"eval {shlex.quote(self.kind.setup)} || {failure}")
        python = shlex.quote(os.path.expanduser(self.kind.python or sys.executable))  # noqa: PTH111
        lines += [
            f"python=$(command -v {python}) || "
            f"{{ echo Error: the node has no Python at {python} >&2; exit 1; }}",
            'case $python in /*) ;; *) python="$PWD/$python" ;; esac',
            'python() { "$python" "$@"; }',
            f"cd {shlex.quote(str(self.work))} || exit",
        ]
        return "\n".join(lines) + "\n"

    def detail(self, has_job: bool) -> str:
        """The words in the logs that tell most of a failure."""
        if has_job:
            study, job = (
                _read(self.work / node.LOG),
                _read(*self.work.glob(f"{_JOB_LOGS}/**/*.log")),
            )
            found = _errors(study) or _errors(job) or (study or job).strip().splitlines()[-1:]
        else:
            log = _read(self.work / _SNAKEMAKE_LOG)
            found = re.findall(r"(?m)sbatch: error: (.*?)(?:'\.)?$", log) or _errors(log)
            found = found or log.strip().splitlines()[-1:]
        return "; ".join(dict.fromkeys(found))[:_MOST_DETAIL]

    def progress(self) -> str:
        if not (self.data / stored.SETUP).exists():
            return "Nothing was measured"
        plan = stored.read_setup(self.data).plan
        return f"{plan.progress(len(stored.process_files(self.data)))} are kept"


def _read(*paths: Path) -> str:
    return "".join(path.read_text(errors="replace") for path in paths if path.exists())


def _errors(log: str) -> list[str]:
    """The first message, ours or Python's: those after it follow from it."""
    return re.findall(r"(?m)^\w*Error:\s+(.+)", log)[:1]
