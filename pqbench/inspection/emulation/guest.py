"""Calls into a library for Arm, through csrc/guest/main.c under qemu."""

import os
import select
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from pqbench.builds.cache import file_sha256
from pqbench.builds.compilers import Compiler, find_compiler
from pqbench.builds.target import Target
from pqbench.errors import Unavailable, VariantError
from pqbench.inspection.monitor import PackedCalls, build_program, pack_calls
from pqbench.processes import (
    ChildFailed,
    answer_of,
    describe_exit,
    describe_hang,
    last_words,
    raise_if_killed,
)
from pqbench.schemes.calls import Array, Caller, Calls, InOut, Out
from pqbench.variants import AARCH64, NEON, NEON_SHA3, THIS_ARCHITECTURE

QEMU, CROSS_COMPILER = "qemu-aarch64", "aarch64-linux-gnu-gcc"
# The guest's code runs amid the library's, whose vector registers it must leave alone.
GUEST_FLAGS = ("-std=c11", "-O2", "-mgeneral-regs-only", "-fvisibility=hidden", "-I.")
GUEST_SOURCES = ("guest/*.[chS]", "probe/subject.c")
_INSTALL_QEMU = "Install QEMU 7.1 or later (Debian: apt install qemu-user)."
_INSTALL_ALL = (
    "Install what is missing "
    "(Debian: apt install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)."
)
INSTRUCTION_BYTES = 4
# For one call.
HANG_SECONDS = 20.0
_WORD = 8
_SUBJECT, _OUTPUT = "subject", "output.txt"
_ANSWER, _COUNT = b"a", b"c"


@dataclass(frozen=True)
class Cpu:
    model: str
    features: tuple[str, ...]
    switches: tuple[str, ...] = ()

    @property
    def option(self) -> str:
        return ",".join([self.model, *self.switches])

    def __str__(self) -> str:
        return f"{self.model} ({'with' if 'sha3' in self.features else 'without'} SHA3)"


# With SVE, the C library would take its routines for that.
WITH_SHA3 = Cpu("max", NEON_SHA3, ("sve=off", "pauth=off"))
WITHOUT_SHA3 = Cpu("neoverse-n1", NEON)


@dataclass(frozen=True)
class Tools:
    compiler: Compiler
    qemu: str
    qemu_version: str
    # Arm's dynamic loader and C library.
    loader: Path
    libc: Path
    guest: Path

    @property
    def identity(self) -> tuple[str, ...]:
        return self.qemu_version, self.guest.name, file_sha256(self.libc)

    def command(self, cpu: Cpu, program: Path) -> list[str]:
        """The loader is named, so that the system's list of libraries plays no part."""
        path = filter(None, [str(self.libc.parent), os.environ.get("LD_LIBRARY_PATH")])
        loader = [str(self.loader), "--library-path", ":".join(path)]
        return [self.qemu, "-cpu", cpu.option, *loader, str(program)]


def find_tools(compiler: Compiler | None = None) -> Tools:
    """Finds qemu and builds the guest, or raises Unavailable.

    The compiler is by default Debian's cross-compiler; on Arm, the usual one.
    """
    if sys.platform != "linux":
        raise Unavailable("qemu-user runs only on Linux", "Use a Linux container or machine.")
    is_cross = compiler is None and THIS_ARCHITECTURE != AARCH64
    qemu = shutil.which(QEMU) or shutil.which(f"{QEMU}-static")
    if is_cross and not shutil.which(CROSS_COMPILER):
        lacking = f"{CROSS_COMPILER} was" if qemu else f"{CROSS_COMPILER} and {QEMU} were"
        raise Unavailable(f"{lacking} not found", _INSTALL_ALL)
    if not qemu:
        raise Unavailable(f"{QEMU} was not found", _INSTALL_QEMU)
    # qemu takes options from the environment too.
    version = answer_of(qemu, "-version", environment={}).partition("\n")[0]
    if WITHOUT_SHA3.model not in answer_of(qemu, "-cpu", "help", environment={}, any_status=True):
        raise Unavailable(f"{QEMU} does not work, or has no {WITHOUT_SHA3.model}", _INSTALL_QEMU)
    compiler = compiler or find_compiler(CROSS_COMPILER if is_cross else None)
    loader, libc, _ = (_find(compiler, n) for n in ("ld-linux-aarch64.so.1", "libc.so.6", "crt1.o"))
    guest = build_program(compiler, "the program for qemu", GUEST_FLAGS, GUEST_SOURCES)
    return Tools(compiler, qemu, version, loader, libc, guest)


def _find(compiler: Compiler, name: str) -> Path:
    path = Path(compiler.run([f"-print-file-name={name}"], Path.cwd()).strip())
    if not path.is_absolute():
        raise Unavailable(f"the C library for Arm has no {name}", _INSTALL_ALL)
    return path.resolve()


@dataclass(frozen=True)
class ArmExecution:
    """One operation's calls, each from the function's first instruction through its return."""

    # By address: each instruction that ran, and how often in all the calls together.
    executed: dict[int, tuple[bytes, int]]
    # For each call.
    instructions: Array
    stack_bytes: int


@contextmanager
def start_guest(tools: Tools, cpu: Cpu, target: Target) -> Iterator["Guest"]:
    """Loads the target under qemu. A crash or a hang leaves the block as a VariantError."""
    with tempfile.TemporaryDirectory(prefix="pqbench-") as name:
        folder = Path(name)
        with (folder / _OUTPUT).open("wb") as output:
            process = subprocess.Popen(
                [*tools.command(cpu, tools.guest), str(target.library), _SUBJECT],
                bufsize=0,
                cwd=folder,
                env={},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=output,
            )
        with process:
            try:
                yield Guest(process, folder, target)
            # Not sooner: the correctness check answers a VariantError with more calls.
            except ChildFailed as error:
                raise VariantError(str(error)) from error
            finally:
                process.kill()


class Guest(Caller):
    """Stands wherever the caller of a library in this process does."""

    def __init__(self, process: "subprocess.Popen[bytes]", folder: Path, target: Target) -> None:
        assert process.stdin
        assert process.stdout
        self._requests, self._replies = process.stdin, process.stdout
        self._process, self._folder, self._target = process, folder, target
        self._activity = "loading it"
        self._words(1)

    @property
    def drawn(self) -> int:
        """Only our own builds run here, and none of them draws randomness."""
        return 0

    @property
    def is_emulated(self) -> bool:
        return True

    def has(self, operation: str) -> bool:
        return operation in self._target.symbols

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

    def run_counted(self, operation: str, calls: Calls) -> ArmExecution:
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
        return ArmExecution(executed, np.diff(so_far, prepend=0), int(stacks.max()))

    def _request(self, kind: bytes, operation: str, calls: Calls) -> PackedCalls:
        self._activity = operation
        subject = pack_calls(self._target, operation, calls, np.arange(len(calls)))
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
                raise ChildFailed(f"{self._activity} {describe_hang(HANG_SECONDS)}")
            if not (piece := os.read(self._replies.fileno(), min(size - len(data), 1 << 16))):
                raise ChildFailed(f"{self._activity} {self._ending()}")
            data += piece
        return bytes(data)

    def _ending(self) -> str:
        status = self._process.wait()
        raise_if_killed(status, "The emulator")
        said = last_words((self._folder / _OUTPUT).read_bytes())
        return f"failed: {said}" if said and status >= 0 else describe_exit(status)
