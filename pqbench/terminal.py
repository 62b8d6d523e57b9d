"""What every command shares: errors without tracebacks, tables, and progress."""

import errno
import io
import math
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Self

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pqbench.errors import MachineError, PqbenchError

_INTERRUPTED = 130
_SECONDS_BETWEEN_LOG_LINES = 10


def say(message: str) -> None:
    """Prints progress or a warning, on standard error."""
    print(message, file=sys.stderr, flush=True)


@contextmanager
def clear_errors() -> Iterator[None]:
    """Turns an error inside the block into a message and an exit status, with no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A user's name for a variant may not fit the terminal's encoding.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        yield
    except PqbenchError as error:
        say(f"Error: {error}")
        sys.exit(error.exit_status)
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:
        say(f"Error: {explain(error)}")
        sys.exit(MachineError.exit_status)
    except KeyboardInterrupt:
        say("Interrupted.")
        sys.exit(_INTERRUPTED)


def explain(error: OSError) -> str:
    """What went wrong with a file, and what to do about it."""
    place = f" ({error.filename})" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return (
            f"The disk is full{place}. Free some space and run the same command again: "
            "stored samples are kept."
        )
    return (
        f"{error.strerror or error}{place}. Check the path and your rights to it; "
        "PQBENCH_CACHE moves the build cache."
    )


def print_table(headers: Sequence[str], rows: Iterable[Sequence[str]], *, left: int) -> None:
    """Prints a table as `format_table` sets it, folded to the terminal's width."""
    Console(width=None if sys.stdout.isatty() else 160).print(_table(headers, rows, left))


def format_table(headers: Sequence[str], rows: Iterable[Sequence[str]], *, left: int) -> str:
    """A table as plain text, never folded, so that a name can be searched for in a log.

    The first `left` columns and the last are text; the others are numbers.
    """
    text = io.StringIO()
    console = Console(file=text, width=sys.maxsize, color_system=None, force_jupyter=False)
    console.print(_table(headers, rows, left), crop=False)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]], left: int) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, header in enumerate(headers):
        is_text = index < left or index == len(headers) - 1
        table.add_column(Text(header), justify="left" if is_text else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    return table


class Progress:
    """A line on how many processes are done. It is drawn between them, never while one is timed."""

    def __init__(self, done: int) -> None:
        self._done_before, self._began, self._shown = done, time.monotonic(), -math.inf
        self._unfinished_line = False

    def show(self, done: int, total: int, most_seconds: float = math.inf) -> None:
        now = time.monotonic()
        remaining = (now - self._began) / (done - self._done_before) * (total - done)
        minutes, seconds = divmod(round(max(0, min(remaining, most_seconds))), 60)
        line = f"Measuring: {done} of {total} processes, {minutes}:{seconds:02} remaining"
        if sys.stderr.isatty():
            print(f"\r{line}\033[K", end="", file=sys.stderr, flush=True)
            self._unfinished_line = True
        elif done == total or now - self._shown > _SECONDS_BETWEEN_LOG_LINES:
            say(line)
            self._shown = now

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._unfinished_line:
            print(file=sys.stderr)
