"""The programs that an installation runs."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from pqbench.builds.compilers import Compiler, find_compiler
from pqbench.builds.peers.catalogue import Peer
from pqbench.errors import MachineError

_HINTS = {
    "cargo": "Install Rust with rustup.",
    "rustc": "Install Rust with rustup.",
    "cmake": "Install it (Debian: apt install cmake make).",
    "pip": "Install it (Debian: apt install python3-pip).",
}
# These would change the code that is made. The rest, such as a proxy or a mirror, is the user's.
_BUILD_SETTINGS = re.compile(
    r"CC|ASM|(C|CPP|ASM|LD|RUST)FLAGS|CPATH|C_INCLUDE_PATH|CCC_OVERRIDE_OPTIONS|(CMAKE|LIBCRUX)_.*"
    r"|CARGO_(ENCODED_RUSTFLAGS|INCREMENTAL|(BUILD|PROFILE|TARGET)_.*)"
)
_LAST_LINES = 20


class NotFoundError(MachineError):
    """A peer that this machine cannot have: not for its platform, or not among its libraries."""


def find_tool(name: str) -> str:
    if path := shutil.which(name):
        return str(Path(path).absolute())
    raise MachineError(f"{name} was not found. {_HINTS.get(name, 'Put it on the PATH.')}")


def run_tool(
    command: Sequence[str], folder: Path, *, cure: str = "", extra: Mapping[str, str] | None = None
) -> str:
    """Its standard output. A failure shows the end of its messages, the command and `cure`."""
    kept = {name: text for name, text in os.environ.items() if not _BUILD_SETTINGS.fullmatch(name)}
    done = subprocess.run(
        [find_tool(command[0]), *command[1:]],
        cwd=folder,
        env=kept | dict(extra or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode == 0:
        return done.stdout
    ending = (done.stderr.strip() or done.stdout).splitlines()[-_LAST_LINES:]
    lines = [f"{Path(command[0]).name} failed:", *ending, f"The command was: {shlex.join(command)}"]
    raise MachineError("\n".join([*lines, cure]).strip())


def compiler_for(peer: Peer) -> Compiler:
    return find_compiler(best_compiler_name() if peer.native else None)


def compiler_setting(peer: Peer) -> str:
    """How a manifest names the compiler: with a path only where the PATH would give another."""
    path = Path(compiler_for(peer).path)
    return path.name if shutil.which(path.name) == str(path) else str(path)


def fixed_toolchain(peer: Peer) -> str:
    """For C that is compiled at installation."""
    return f"{compiler_setting(peer)} {compiler_for(peer).identity}"


def source_toolchain(peer: Peer) -> str:
    """For C that the manifest compiles: only a native build has a compiler of its own."""
    return fixed_toolchain(peer) if peer.native else ""


def best_compiler_name() -> str:
    """The newest Clang on the PATH, else GCC."""
    names = {path.name for folder in os.get_exec_path() for path in Path(folder).glob("clang*")}
    clangs = [
        name for name in sorted(names) if re.fullmatch(r"clang(-\d+)?", name) and shutil.which(name)
    ]
    return max(clangs, key=_clang_version, default="gcc")


def _clang_version(name: str) -> int:
    number = re.search(r"\d+", name) or re.search(r"\d+(?=\.)", find_compiler(name).version)
    return int(number[0]) if number else 0
