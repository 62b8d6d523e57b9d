"""Running other programs, and saying how one crashed or hung. Keep it light."""

import errno
import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from pqbench.errors import MachineError, Unavailable, Unsupported

# The signals that a program's own code brings about. Any other came from outside.
_FAULTS: dict[int, str] = {
    signal.SIGILL: "hit an illegal instruction",
    signal.SIGSEGV: "crashed with a segmentation fault",
    signal.SIGBUS: "crashed with a bus error",
    signal.SIGFPE: "crashed with an arithmetic fault",
    signal.SIGABRT: "aborted",
    signal.SIGTRAP: "hit a trap",
}
_ANSWER_SECONDS = 60
_SHORTAGES = (errno.ENOSPC, errno.EDQUOT, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.EAGAIN)
# How Python, the loader, GCC, Clang, the linker and Valgrind say that they got no memory.
_NO_MEMORY = re.compile(
    r"MemoryError|out of memory|memory exhausted|cannot allocate memory|bad_alloc|"
    r"failed to map segment|can't start new thread|"
    r"Killed signal terminated|unable to execute command: Killed|terminated with signal 9",
    re.IGNORECASE,
)


class ChildFailed(Unavailable):
    """A child process did not start, crashed, hung, or ended with an error."""


def describe_exit(status: int) -> str:
    """How a process ended, to follow its subject. A negative status is a signal's number."""
    if status >= 0:
        return f"ended the process with exit status {status}"
    return _FAULTS.get(-status, f"was ended from outside ({signal.strsignal(-status)})")


def describe_hang(seconds: float) -> str:
    """That a process passed its time limit, to follow its subject."""
    return f"hung, and was stopped after {seconds:g} s"


def raise_if_killed(status: int, subject: str) -> None:
    """Raises MachineError for a process that was ended from outside: its code is not to blame."""
    if status < 0 and -status not in _FAULTS:
        cure = "If memory ran out, free some. " if status == -signal.SIGKILL else ""
        raise MachineError(f"{subject} {describe_exit(status)}. {cure}Run the same command again.")


def raise_if_starved(said: str) -> None:
    """Raises OSError if a failed tool says that the machine ran short: no code is to blame."""
    # A compiler quotes the source, after a margin or before a line that points into it.
    said = re.sub(r"(?m)^ *\d+ \|.*|^.*\n[ ~]*\^[ ~]*$", "", said)
    for code in _SHORTAGES:
        if os.strerror(code) in said or (code == errno.ENOMEM and _NO_MEMORY.search(said)):
            raise OSError(code, os.strerror(code))


def is_machine_fault(error: BaseException) -> bool:
    """Whether the same work may succeed once the machine is mended."""
    if isinstance(error, OSError):
        return error.errno in (*_SHORTAGES, errno.EFBIG, errno.EROFS, errno.EIO)
    return isinstance(error, MachineError | MemoryError) and not isinstance(error, Unsupported)


def last_words(output: bytes) -> str:
    """The end of what a process printed, on one line."""
    return " ".join(output.decode(errors="replace").split())[-300:]


def run_child(
    command: Sequence[str],
    folder: Path,
    *,
    seconds: float,
    environment: Mapping[str, str] | None = None,
) -> None:
    """Runs a program in `folder` for at most `seconds`, for the files that it leaves there.

    Raises ChildFailed unless it succeeds, or the machine is at fault. The reason is the program's
    own, if it printed one.
    """
    # Not a pipe, which would stay open for as long as any child of the program lives.
    with tempfile.TemporaryFile() as errors:
        try:
            done = subprocess.run(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            raise ChildFailed(f"it {describe_hang(seconds)}") from None
        except OSError as error:
            if is_machine_fault(error):
                raise
            raise ChildFailed(f"{command[0]} does not start: {error.strerror}") from error
        errors.seek(0)
        printed = errors.read()
    if -done.returncode in (signal.SIGKILL, signal.SIGTERM):
        raise_if_killed(done.returncode, Path(command[0]).name)
    if done.returncode > 0 and (said := last_words(printed)):
        raise_if_starved(printed.decode(errors="replace"))
        raise ChildFailed(said)
    if done.returncode:
        raise ChildFailed(f"it {describe_exit(done.returncode)}")


def capture(
    command: Sequence[str | Path],
    folder: Path | None = None,
    *,
    environment: Mapping[str, str] | None = None,
    given: str = "",
    seconds: float | None = None,
) -> subprocess.CompletedProcess[str]:
    """Runs a tool with `given` as its input, and returns its status and text, even if it fails."""
    return subprocess.run(
        command,
        cwd=folder,
        env=environment,
        input=given,
        capture_output=True,
        errors="replace",
        timeout=seconds,
    )


def answer_of(
    *command: str, environment: Mapping[str, str] | None = None, any_status: bool = False
) -> str:
    """What a tool prints for a question such as --version. Empty if it does not work."""
    try:
        done = capture(command, environment=environment, seconds=_ANSWER_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.strip() if any_status or not done.returncode else ""
