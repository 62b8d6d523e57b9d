"""Running a job in a fresh process, and blaming a crash or a hang on the right variant."""

import os
import pickle
import select
import signal
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pqbench.errors import PqbenchError, VariantError
from pqbench.processes import describe_exit, describe_hang, raise_if_killed, raise_if_starved
from pqbench.system import emulator
from pqbench.timing.job import HEARTBEAT, HEARTBEAT_BYTES, JOB, OUTPUT, Answer, Job

# Code counts as hung when one check, or one visit's samples, take at least this long.
# Under an emulator, the correctness check's own model can take that long.
HANG_SECONDS = 200.0 if emulator() else 10.0
_TRACEBACK = "Traceback (most recent call last):\n"


class VariantFailed(VariantError):
    def __init__(self, variant: str, reason: str) -> None:
        super().__init__(f"{variant}: {reason}")
        self.variant, self.reason = variant, reason


def run_job(job: Job) -> Answer:
    """Does a job in a fresh process. Only VariantFailed blames the code that was to be measured."""
    with tempfile.TemporaryDirectory(prefix="pqbench-") as name:
        folder = Path(name)
        (folder / JOB).write_bytes(pickle.dumps(job))
        (folder / HEARTBEAT).write_bytes(bytes(HEARTBEAT_BYTES))
        answer, status = _run_worker(folder)
        variant, activity = _last_beat(folder)[1:3]
        output = (folder / OUTPUT).read_text(errors="replace").strip()
    if isinstance(answer, Answer):
        return answer
    if isinstance(answer, VariantError) and variant:
        raise VariantFailed(variant, f"{answer} ({activity.rpartition(' of ')[2]})")
    if isinstance(answer, PqbenchError):
        raise answer
    if status is not None:
        raise_if_killed(status, "A measuring process")
    _, traceback, exception = output.rpartition(_TRACEBACK)
    if traceback or not variant:
        raise_if_starved(exception)
    what = describe_hang(HANG_SECONDS) if status is None else describe_exit(status)
    if output:
        what += f", after printing: {exception.splitlines()[-1] if traceback else output[-2000:]}"
    if variant:
        raise VariantFailed(variant, f"{activity} {what}")
    raise PqbenchError(f"A measuring process {what}")


def _run_worker(folder: Path) -> tuple[object, int | None]:
    """The worker's reply and its exit status, which is None if it hung."""
    reading, writing = os.pipe()
    command = [sys.executable, "-P", "-m", "pqbench.timing.worker", str(folder), str(writing)]
    with (folder / OUTPUT).open("wb") as output, os.fdopen(reading, "rb") as pipe:
        try:
            worker = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                pass_fds=[writing],
                process_group=0,
                env=dict(os.environ) | {"OPENBLAS_NUM_THREADS": "1"},
            )
        finally:
            os.close(writing)
        with worker:
            sweeper = threading.Thread(target=_end_children, args=[worker])
            try:
                sweeper.start()
                if not _replies(pipe, folder):
                    return None, None
                reply = None
                with suppress(EOFError, pickle.UnpicklingError):
                    reply = pickle.load(pipe)
                sweeper.join()
                return None if worker.returncode else reply, worker.returncode
            finally:
                _kill_group(worker)


def _end_children(worker: subprocess.Popen[bytes]) -> None:
    """Ends what the measured code has forked, as soon as the worker ends: it holds the pipe."""
    worker.wait()
    _kill_group(worker)


def _kill_group(worker: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(worker.pid, signal.SIGKILL)


def _replies(pipe: BinaryIO, folder: Path) -> bool:
    """Waits for as long as the heartbeat moves, or no variant's code is running."""
    previous = None
    while not select.select([pipe], [], [], HANG_SECONDS)[0]:
        beat = _last_beat(folder)
        if beat == previous and beat[1]:
            return False
        previous = beat
    return True


def _last_beat(folder: Path) -> list[str]:
    """A count, the variant and the activity."""
    return ((folder / HEARTBEAT).read_bytes().decode(errors="replace") + "\0\0").split("\0")[:3]
