"""Finding the C compiler, and running it untouched by the environment."""

import functools
import hashlib
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pqbench.errors import MachineError, VariantError
from pqbench.processes import capture, raise_if_killed, raise_if_starved

# Everything else, such as CPATH or CCC_OVERRIDE_OPTIONS, could change the code that is made.
KEPT_VARIABLES = ("PATH", "TMPDIR", "LD_LIBRARY_PATH", "SDKROOT", "DEVELOPER_DIR")
_INSTALL_HINT = (
    "Install one (Debian: apt install gcc; macOS: xcode-select --install), "
    "or name yours with CC=/path/to/compiler."
)
_OLDEST_GCC, _OLDEST_CLANG = (11,), (12,)


@dataclass(frozen=True)
class Compiler:
    path: str
    version: str
    # Changes whenever the compiler does.
    identity: str
    # As -dumpmachine gives it, such as aarch64-linux-gnu.
    target: str = ""

    @property
    def is_for_macos(self) -> bool:
        return "-apple-" in self.target

    @property
    def is_clang(self) -> bool:
        return "clang" in self.version

    @property
    def number(self) -> tuple[int, ...]:
        """The version, such as (12, 2, 0). What is in parentheses is the packager's."""
        found = re.search(r"\s(\d+(\.\d+)+)", re.sub(r"\(.*?\)", "", self.version))
        return tuple(map(int, found[1].split("."))) if found else ()

    def run(self, arguments: Sequence[str], folder: Path) -> str:
        """The compiler's standard output. A failure shows its message and the command."""
        command = [self.path, *arguments]
        done = _run(command, folder)
        if done.returncode == 0:
            return done.stdout
        raise_if_killed(done.returncode, "The compiler")
        raise_if_starved(done.stderr)
        shown = shlex.join([Path(self.path).name, *arguments])
        raise VariantError(f"it does not build:\n{done.stderr.strip()}\nThe command was: {shown}")

    def transcript(self, arguments: Sequence[str], folder: Path) -> str:
        """All that the compiler prints, whether or not it succeeds."""
        done = _run([self.path, *arguments], folder)
        return f"{done.stdout}\n{done.stderr}"


def find_compiler(name: str | None = None) -> Compiler:
    """The compiler of that name; else the one in $CC; else the first of gcc, clang and cc."""
    wanted = name or os.environ.get("CC")
    for candidate in [wanted] if wanted else ["gcc", "clang", "cc"]:
        if path := shutil.which(candidate):
            return _identify(str(Path(path).absolute()))
    missing = f"The C compiler '{wanted}' was not found" if wanted else "No C compiler was found"
    raise MachineError(f"{missing}. {_INSTALL_HINT}")


def compilers_on_path() -> list[str]:
    """The names of GCC and Clang, with and without a version."""
    names = {path.name for folder in os.get_exec_path() for path in Path(folder).glob("*")}
    likely = (name for name in names if re.fullmatch(r"(gcc|clang)(-?[\d.]+)?", name))
    return sorted(filter(shutil.which, likely))


def other_family(usual: Compiler) -> str | None:
    """The newest Clang on PATH beside a GCC, or the reverse."""
    family, oldest = ("gcc", _OLDEST_GCC) if usual.is_clang else ("clang", _OLDEST_CLANG)
    numbers = {}
    for name in compilers_on_path():
        with suppress(MachineError):
            if name.startswith(family) and find_compiler(name).is_clang != usual.is_clang:
                numbers[name] = find_compiler(name).number
    usable = (name for name in numbers if numbers[name] >= oldest)
    # Of two names for one compiler, the one that tells its version.
    return max(usable, key=lambda name: (numbers[name], len(name)), default=None)


def is_same_compiler(name: str, usual: Compiler) -> bool:
    path = shutil.which(name)
    return path is not None and Path(path).samefile(usual.path)


@functools.cache
def _identify(path: str) -> Compiler:
    try:
        done = _run([path, "--version"], Path.cwd())
    except OSError as error:
        raise MachineError(f"The C compiler {path} does not start. {_INSTALL_HINT}") from error
    if done.returncode != 0 or not done.stdout.strip():
        raise MachineError(f"{path} does not work as a C compiler. {_INSTALL_HINT}")
    identity = hashlib.sha256(done.stdout.encode() + Path(path).read_bytes()).hexdigest()
    target = _run([path, "-dumpmachine"], Path.cwd()).stdout.strip()
    return Compiler(path, done.stdout.splitlines()[0], identity, target)


def _run(command: Sequence[str], folder: Path) -> subprocess.CompletedProcess[str]:
    environment = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
    return capture(command, folder, environment=environment | {"LC_ALL": "C"})
