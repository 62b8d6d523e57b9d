"""Building and calling csrc/migration, with OpenSSL where the machine has it."""

import os
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pqbench.builds.binaries.elf import LIBRARY_FOLDERS, shared_dependencies
from pqbench.builds.build import Built, build
from pqbench.builds.cache import hash_files, mask_text
from pqbench.builds.compilers import Compiler
from pqbench.builds.hidden_inputs import hash_linked
from pqbench.builds.recipe import Recipe
from pqbench.builds.target import Target
from pqbench.errors import InputError, VariantError
from pqbench.records.migration import OPENSSL
from pqbench.records.supplements import Missing
from pqbench.resources import CSRC
from pqbench.schemes.calls import Calls, Values
from pqbench.system import is_macos
from pqbench.timing.library import Harness, Library
from pqbench.timing.placement import PlacedCalls

Bytes = NDArray[np.uint8]
Argument = int | NDArray[np.generic]
PREFIX_VARIABLE = "PQBENCH_LIBCRYPTO"
_HINT = (
    "Install OpenSSL 3's headers (Debian: apt install libssl-dev), or set "
    f"{PREFIX_VARIABLE} to the folder that holds its include and lib."
)
_LINE = 128
_FOLDER = CSRC / "migration"
_NEEDS_OPENSSL = "The rest needs OpenSSL 3"


def _sources_sha256() -> str:
    files = [*_FOLDER.rglob("*.[ch]"), CSRC / "declassify.h"]
    return hash_files(CSRC, (path.relative_to(CSRC).as_posix() for path in files))


def bridge_recipe(compiler: Compiler, *, openssl: bool) -> Recipe:
    header = (_FOLDER / "migration.h").read_text()
    declared = header if openssl else header.partition(_NEEDS_OPENSSL)[0]
    sources = sorted(_FOLDER.glob("**/*.c" if openssl else "*.c"))
    prefix = _prefix() if openssl else None
    folders = [f"{prefix}/{name}" for name in LIBRARY_FOLDERS if prefix]
    search = [w for f in folders for w in (f"-L{f}", "-Xlinker", "-rpath", "-Xlinker", f)]
    link_flags = ("-pthread", *search, *(["-lcrypto"] if openssl else []))
    return Recipe(
        variant=OPENSSL if openssl else "migration",
        scheme="",
        description="key exchanges, handshakes and threads",
        compiler=compiler,
        root=CSRC,
        sources=tuple(path.relative_to(CSRC).as_posix() for path in sources),
        source_sha256=_sources_sha256(),
        flags=("-O2", "-pthread", *([f"-I{prefix}/include"] if prefix else [])),
        common_flags=("-std=c11", "-fPIC", "-fvisibility=hidden", "-I."),
        symbols={name: f"pqb_{name}" for name in re.findall(r"^int pqb_(\w+)\(", declared, re.M)},
        link_flags=link_flags,
        bound_to=repr(hash_linked(compiler, (), link_flags)) if openssl else "",
    )


def build_bridge(compiler: Compiler) -> tuple[Built, Missing | None]:
    """Builds csrc/migration with OpenSSL; or else without it, and says why."""
    reason = f"{PREFIX_VARIABLE} is none"
    if os.environ.get(PREFIX_VARIABLE) != "none":
        try:
            return build(bridge_recipe(compiler, openssl=True)), None
        except VariantError as error:
            reason = _why_not(str(error))
    without = build(bridge_recipe(compiler, openssl=False))
    return without, Missing(what="all that needs OpenSSL", reason=reason, cure=_HINT)


def bridge_target(built: Built) -> Target:
    """How to load it: Python's own libcrypto must not stand in for the one that we linked."""
    needed = {} if is_macos() else shared_dependencies(built.library)
    return replace(built.target(), dependencies=needed)


def _why_not(failure: str) -> str:
    if re.search(r"openssl/\w+\.h\W+(No such file|file not found)", failure):
        return "OpenSSL's headers were not found"
    first = re.search(r"(error: |cannot find|undefined).*", failure)
    return f"the OpenSSL here does not serve ({mask_text(first[0] if first else failure, None)})"


def _prefix() -> Path | None:
    if not (given := os.environ.get(PREFIX_VARIABLE)):
        return None
    if not Path(given, "include/openssl").is_dir():
        raise InputError(
            f"{PREFIX_VARIABLE} is {given}, which has no include/openssl. Name the folder in "
            "which OpenSSL 3 is installed, or none, or unset it."
        )
    return Path(given).absolute()


def words(*values: Argument) -> NDArray[np.uint64]:
    """Arguments as machine words. An array stands for its address, and must outlive its use."""
    return np.array([v if isinstance(v, int) else v.ctypes.data for v in values], np.uint64)


def blank(size: int, fill: int = 0) -> Bytes:
    """A buffer in cache lines of its own, so that no two threads share one."""
    room = np.full(size + 2 * _LINE, fill, np.uint8)
    return room[-room.ctypes.data % _LINE :][:size]


def text(name: str) -> Bytes:
    """A C string."""
    return np.frombuffer(name.encode() + b"\0", np.uint8)


def pool(rows: list[tuple[Argument, ...]]) -> PlacedCalls:
    """Rows of arguments for the timed loop, which rotates through them."""
    columns = np.stack([words(*row) for row in rows]).T
    return PlacedCalls(Calls(tuple(map(Values, columns)), returns_status=True), random.Random(0))


class Bridge:
    """csrc/migration's functions in this process, by their names without `pqb_`."""

    def __init__(self, harness: Harness, target: Target) -> None:
        self._harness = harness
        self.functions = Library(target).functions

    @property
    def openssl_version(self) -> str:
        """Empty without OpenSSL."""
        version = blank(64)
        if "openssl_version" in self.functions:
            self.call("openssl_version", version, version.size)
        return version.tobytes().partition(b"\0")[0].decode()

    def status(self, name: str, *arguments: Argument) -> int:
        return self._harness.call(self.functions[name], words(*arguments))

    def call(self, name: str, *arguments: Argument) -> None:
        """Raises VariantError unless the call succeeds."""
        if self.status(name, *arguments):
            raise VariantError(f"{name} returned an error")

    def new(self, kind: str, *arguments: Argument) -> int:
        """Makes an object in C, and returns its address."""
        made = words(0)
        if self.status(f"new_{kind}", made, *arguments):
            raise VariantError(f"this OpenSSL does not provide what its {kind} needs")
        return int(made[0])

    def steps(self, calls: list[tuple[str, tuple[Argument, ...]]]) -> NDArray[np.uint64]:
        """An array of pqb_step."""
        rows = (words(self.functions[name], *row, *[0] * (4 - len(row))) for name, row in calls)
        return np.stack(list(rows))
