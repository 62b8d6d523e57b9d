"""Calls into a library for Arm, through csrc/guest/main.c under qemu."""

import os
import select
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import cast

import numpy as np

from pqbench.builds.target import Target
from pqbench.errors import PqbenchError, VariantError
from pqbench.inspection.emulation.tools import Cpu, Tools
from pqbench.inspection.subject import Subject, make_subject
from pqbench.timing.calls import Array, Caller, Calls, InOut, Out
from pqbench.timing.library import Harness, Library
from pqbench.timing.supervisor import FAULTS

INSTRUCTION_BYTES = 4
# For one call.
HANG_SECONDS = 20.0
_WORD = 8
_SUBJECT, _OUTPUT = "subject", "output.txt"
_ANSWER, _COUNT = b"a", b"c"


class GuestEnded(PqbenchError):
    """A crash or a hang. No VariantError: the gate answers those with more calls."""


@dataclass(frozen=True)
class ArmProfile:
    """One operation's calls, each from the function's first instruction through its return."""

    # By address: each instruction that ran, and how often in all the calls together.
    executed: dict[int, tuple[bytes, int]]
    # For each call.
    instructions: Array
    stack_bytes: int


@contextmanager
def start_guest(tools: Tools, cpu: Cpu, target: Target) -> Iterator["Guest"]:
    """A crash or a hang leaves it as a VariantError."""
    with tempfile.TemporaryDirectory(prefix="pqbench-") as name:
        folder = Path(name)
        with (folder / _OUTPUT).open("wb") as output:
            process = subprocess.Popen(
                [*tools.command(cpu, tools.guest), str(target.library), _SUBJECT],
                bufsize=0,
                cwd=folder,
                # qemu takes options from the environment too.
                env={},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
            )
        with process:
            try:
                yield Guest(process, folder, target)
            except GuestEnded as error:
                raise VariantError(str(error)) from error
            finally:
                process.kill()


class Guest(Caller):
    """Stands wherever the caller of a library in this process does."""

    def __init__(self, process: "subprocess.Popen[bytes]", folder: Path, target: Target) -> None:
        # Only our own builds meet the gate here, and none of them draws randomness.
        library = SimpleNamespace(functions=target.symbols, drawn=0)
        super().__init__(cast(Harness, None), cast(Library, library))
        assert process.stdin
        assert process.stdout
        self._requests, self._replies = process.stdin, process.stdout
        self._process, self._folder, self._target = process, folder, target
        self._activity = "loading it"
        self._words(1)

    def attempt(self, operation: str, calls: Calls) -> tuple[list[int], list[Array]]:
        subject = self._request(_ANSWER, operation, calls)
        replies = self._read(len(calls) * (_WORD + subject.arena_bytes))
        rows = np.frombuffer(replies, np.uint8).reshape(len(calls), -1)
        outputs = []
        for index, argument in enumerate(calls.arguments):
            if isinstance(argument, Out):
                dtype, length = np.dtype(argument.dtype), argument.length
            elif isinstance(argument, InOut):
                dtype, length = argument.rows.dtype, argument.rows[0].size
            else:
                continue
            start = _WORD + subject.offsets[index]
            outputs.append(rows[:, start : start + length * dtype.itemsize].copy().view(dtype))
        return rows[:, :_WORD].copy().view("<i8").ravel().tolist(), outputs

    def profile(self, operation: str, calls: Calls) -> ArmProfile:
        self._request(_COUNT, operation, calls)
        so_far, stacks = self._words(2 * len(calls)).reshape(-1, 2).T
        executed: dict[int, tuple[bytes, int]] = {}
        for _ in range(self._words(1)[0]):
            start, runs, length = self._words(3).tolist()
            code = self._read(length * INSTRUCTION_BYTES)
            # Blocks overlap where a branch leads into the middle of one.
            for offset in range(0, len(code) if runs else 0, INSTRUCTION_BYTES):
                times = runs + executed.get(start + offset, (b"", 0))[1]
                executed[start + offset] = code[offset : offset + INSTRUCTION_BYTES], times
        return ArmProfile(executed, np.diff(so_far, prepend=0), int(stacks.max()))

    def _request(self, kind: bytes, operation: str, calls: Calls) -> Subject:
        self._activity = operation
        subject = make_subject(self._target, operation, calls, np.arange(len(calls)))
        (self._folder / _SUBJECT).write_bytes(subject.content)
        # If the guest has ended, reading its reply tells how.
        with suppress(BrokenPipeError):
            self._requests.write(kind)
        return subject

    def _words(self, count: int) -> Array:
        return np.frombuffer(self._read(count * _WORD), "<i8")

    def _read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            if not select.select([self._replies], [], [], HANG_SECONDS)[0]:
                raise GuestEnded(f"{self._activity} hung, and was stopped after {HANG_SECONDS:g} s")
            if not (piece := os.read(self._replies.fileno(), min(size - len(data), 1 << 16))):
                raise GuestEnded(f"{self._activity} {self._ending()}")
            data += piece
        return bytes(data)

    def _ending(self) -> str:
        status = self._process.wait()
        if status < 0 and -status not in FAULTS:
            raise PqbenchError(
                f"The emulator was ended from outside ({signal.strsignal(-status)}). "
                "Run the same command again."
            )
        if status < 0:
            return FAULTS[signal.Signals(-status)]
        said = " ".join((self._folder / _OUTPUT).read_text(errors="replace").split())[-300:]
        return f"failed: {said}" if said else f"ended the process with exit status {status}"
