"""The emulator, the compiler for Arm, and the program that runs under the one by the other."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from pqbench.builds.cache import file_sha256
from pqbench.builds.compilers import Compiler, find_compiler
from pqbench.errors import MachineError
from pqbench.inspection.probe import build_program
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
_ANSWER_SECONDS = 60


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


class MissingTool(MachineError):
    def __init__(self, reason: str, cure: str) -> None:
        super().__init__(f"Arm cannot be emulated: {reason}. {cure}")
        self.reason, self.cure = reason, cure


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
    """By default with Debian's cross-compiler; on Arm, with the usual compiler."""
    if sys.platform != "linux":
        raise MissingTool("qemu-user runs only on Linux", "Use a Linux container or machine.")
    is_cross = compiler is None and THIS_ARCHITECTURE != AARCH64
    qemu = shutil.which(QEMU) or shutil.which(f"{QEMU}-static")
    if is_cross and not shutil.which(CROSS_COMPILER):
        lacking = f"{CROSS_COMPILER} was" if qemu else f"{CROSS_COMPILER} and {QEMU} were"
        raise MissingTool(f"{lacking} not found", _INSTALL_ALL)
    if not qemu:
        raise MissingTool(f"{QEMU} was not found", _INSTALL_QEMU)
    version = _ask(qemu, "-version").partition("\n")[0]
    if WITHOUT_SHA3.model not in _ask(qemu, "-cpu", "help"):
        raise MissingTool(f"{QEMU} does not work, or has no {WITHOUT_SHA3.model}", _INSTALL_QEMU)
    compiler = compiler or find_compiler(CROSS_COMPILER if is_cross else None)
    loader, libc, _ = (_find(compiler, n) for n in ("ld-linux-aarch64.so.1", "libc.so.6", "crt1.o"))
    guest = build_program(compiler, "the program for qemu", GUEST_FLAGS, GUEST_SOURCES)
    return Tools(compiler, qemu, version, loader, libc, guest)


def _ask(*command: str) -> str:
    try:
        done = subprocess.run(
            command, env={}, capture_output=True, errors="replace", timeout=_ANSWER_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout


def _find(compiler: Compiler, name: str) -> Path:
    path = Path(compiler.run([f"-print-file-name={name}"], Path.cwd()).strip())
    if not path.is_absolute():
        raise MissingTool(f"the C library for Arm has no {name}", _INSTALL_ALL)
    return path.resolve()
