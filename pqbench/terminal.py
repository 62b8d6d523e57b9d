"""What every command shares: errors without tracebacks, tables, and progress."""

import codecs
import errno
import io
import math
import os
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn, Self

from pqbench.errors import MachineError, PqbenchError

# As a shell reports a program that the signal ended.
_INTERRUPTED, _CLOSED_PIPE = 128 + signal.SIGINT, 128 + signal.SIGPIPE
# A tool that fills a disk removes its files as it fails, so a full disk may show this much room.
_NEARLY_FULL_BYTES = 16 << 20
_RESUME = "and run the same command again: stored samples are kept."
_IN_ASCII = {
    **dict(zip("×µμ−–—─“”‘’·†≈\xa0", "xuu----\"\"''*+~ ", strict=True)),
    **{"±": "+/-", "≥": ">=", "≤": "<=", "≠": "!=", "→": "->", "…": "...", "∞": "inf"},
    **{"²": "^2", "‖": "||", "α": "alpha", "δ": "delta", "ζ": "zeta", "ρ": "rho", "ω": "omega"},
}
_SECONDS_BETWEEN_LOG_LINES = 10
_CLEAR_LINE = "\r\033[K"


def say(message: str) -> None:
    """Prints progress or a warning, on standard error."""
    print(_CLEAR_LINE * _has_status_line() + message, file=sys.stderr, flush=True)


def show_status(line: str) -> None:
    """Shows what is going on: on a terminal in one line, which the next replaces."""
    if _has_status_line():
        room = shutil.get_terminal_size().columns - 1
        # Ending at the line's start lets any other program's output replace it too.
        print(f"{_CLEAR_LINE}{line[:room]}\r", end="", file=sys.stderr, flush=True)
    else:
        say(line)


def _has_status_line() -> bool:
    return sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def minutes(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(round(max(0, seconds)), 60))


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    """Writes our signs for a terminal that lacks them. Other characters are escaped."""
    assert isinstance(error, UnicodeEncodeError)
    spelt = "".join(_IN_ASCII.get(sign, sign) for sign in error.object[error.start : error.end])
    return spelt.encode("ascii", "backslashreplace").decode(), error.end


@contextmanager
def clear_errors() -> Iterator[None]:
    """Turns an error inside the block into a message and an exit status, with no traceback."""
    codecs.register_error("spell_out", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spell_out")
    try:
        try:
            yield
        except SystemExit as stop:
            # Typer and Rich answer a closed pipe with the status of a failed gate.
            if isinstance(stop.__context__, BrokenPipeError):
                raise stop.__context__ from None
            raise
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except PqbenchError as error:
        _leave(error.exit_status, f"Error: {error}")
    except BrokenPipeError:
        _leave(_CLOSED_PIPE)
    except (OSError, MemoryError) as error:
        _leave(MachineError.exit_status, f"Error: {explain(error)}")
    except KeyboardInterrupt:
        _leave(_INTERRUPTED, "Interrupted.")


def _leave(status: int, message: str = "") -> NoReturn:
    if message:
        with suppress(OSError):
            say(message)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            # Or else Python tries again as it exits, and changes the status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def exit_when_terminated() -> None:
    """Makes SIGTERM and SIGHUP unwind this process, so that it ends its children and tidies up."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a hang-up stays ignored.
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda caught, _: sys.exit(128 + caught))


def explain(error: OSError | MemoryError) -> str:
    """What the machine refused, and what to do about it."""
    if isinstance(error, MemoryError) or error.errno == errno.ENOMEM:
        return f"Memory ran out. Free some or raise its limit, {_RESUME}"
    if error.errno in (errno.EMFILE, errno.ENFILE, errno.EAGAIN):
        return f"{error.strerror}. Raise the limit on open files or processes (ulimit), {_RESUME}"
    place = f" ({error.filename})" if error.filename else ""
    if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return (
            f"{error.strerror or error}{place}. Check the path and your rights to it; "
            "PQBENCH_CACHE moves the build cache."
        )
    scratch = os.environ.get("TMPDIR") or "/tmp"
    if str(error.filename or scratch).startswith(scratch) and _is_nearly_full(scratch):
        return f"The disk of {scratch} is full. Free some space or set TMPDIR elsewhere, {_RESUME}"
    place = place or " (that of the output, or of the build cache, which PQBENCH_CACHE moves)"
    return f"The disk is full{place}. Free some space {_RESUME}"


def _is_nearly_full(folder: str) -> bool:
    try:
        disk = os.statvfs(folder)
    except OSError:
        return False
    return disk.f_bavail * disk.f_frsize < _NEARLY_FULL_BYTES or disk.f_favail < 16 < disk.f_files


class Progress:
    """A line on how many processes are done. It is drawn between them, never while one is timed."""

    # Words the line, from the processes and the seconds left. A workflow puts its own here.
    wording: Callable[[str, float], str] = staticmethod(
        lambda done, seconds: f"Measuring: {done}, {minutes(seconds)} remaining"
    )

    def __init__(self, done: int) -> None:
        self._done_before, self._began, self._shown = done, time.monotonic(), -math.inf

    def show(self, done: int, total: int, most_seconds: float = math.inf) -> None:
        now = time.monotonic()
        remaining = (now - self._began) / (done - self._done_before) * (total - done)
        if _has_status_line() or done == total or now - self._shown > _SECONDS_BETWEEN_LOG_LINES:
            show_status(
                Progress.wording(f"{done} of {total} processes", min(remaining, most_seconds))
            )
            self._shown = now

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if _has_status_line():
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
