"""File locks. The system drops them when a process dies, so none is ever left to clear."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from pqbench.terminal import show_status

# Not under $TMPDIR or the cache: every project and user on the machine must meet at one file.
_MACHINE_LOCK = "/tmp/pqbench-machine.lock"
_holding_machine = ContextVar("holding_machine", default=False)


@contextmanager
def hold_file(path: Path, *, shared: bool = False, waiting: str = "") -> Iterator[None]:
    """Holds the lock, and says `waiting` if that means a wait."""
    descriptor = _open(path)
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    try:
        try:
            fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            if waiting:
                show_status(waiting)
            fcntl.flock(descriptor, mode)
        yield
    finally:
        os.close(descriptor)


def own_machine() -> AbstractContextManager[None]:
    """For measuring: no other pqbench work runs meanwhile."""
    return _hold_machine(False, "Waiting for other pqbench work on this machine to end...")


def share_machine() -> AbstractContextManager[None]:
    """For all other work that takes CPU time: it waits while anyone measures."""
    return _hold_machine(True, "Waiting for a pqbench measurement on this machine to end...")


@contextmanager
def _hold_machine(shared: bool, waiting: str) -> Iterator[None]:
    if _holding_machine.get():
        yield
        return
    path = Path(os.environ.get("PQBENCH_LOCK") or _MACHINE_LOCK)
    with hold_file(path, shared=shared, waiting=waiting):
        token = _holding_machine.set(True)
        try:
            yield
        finally:
            _holding_machine.reset(token)


def _open(path: Path) -> int:
    # NFS needs the right to write; another user's file in /tmp refuses O_CREAT, or writing.
    for flags in (os.O_RDWR, os.O_RDONLY):
        with suppress(FileNotFoundError, PermissionError):
            return os.open(path, flags)
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o644)
    with suppress(PermissionError):
        os.fchmod(descriptor, 0o644)
    return descriptor
