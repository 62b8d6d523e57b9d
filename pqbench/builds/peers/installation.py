"""What a project's module installs a peer with: its folder, the tools, and our shims' names."""

import json
import os
import re
import shlex
import shutil
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pqbench.builds.cache import find_files
from pqbench.builds.compilers import Compiler, compilers_on_path, find_compiler
from pqbench.builds.peers.catalogue import Peer
from pqbench.errors import MachineError
from pqbench.processes import capture
from pqbench.resources import PEER_SOURCES
from pqbench.schemes import FAMILIES

ManifestKeys = dict[str, Any]
CRATE_FILES = ("Cargo.toml", "Cargo.lock", "src/*.rs")
RUST_TARGET = "x86_64-unknown-linux-gnu"
NEEDS_NETWORK = "The first installation needs the network, or a mirror of the registry."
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
BOUND_ON_Z_ADDED = "with the test of the bound on z, which FIPS 204 requires and its source omits"


@dataclass(frozen=True)
class Installation:
    peer: Peer
    # All in it is kept, but for `scratch`.
    folder: Path

    @property
    def scratch(self) -> Path:
        return self.folder / "scratch"

    def keep(self, source: Path, name: str) -> None:
        """Copies a file or a folder into the installation."""
        target = self.folder / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            shutil.copytree(source, target)
        else:
            shutil.copyfile(source, target)

    def cargo(self, action: str, feature: str, *arguments: str, **extra: str) -> str:
        """Runs in a copy of our crate, as pqbench may be installed where nothing can be written."""
        for name in find_files(PEER_SOURCES, CRATE_FILES):
            self.keep(PEER_SOURCES / name, f"scratch/{name}")
        command = ["cargo", action, "--locked", "--features", feature, *arguments]
        hint = NEEDS_NETWORK if action == "metadata" else "A newer Rust may help: rustup update."
        return run_tool(command, self.scratch, hint=hint, extra=extra)

    def fetch_crates(self, feature: str) -> dict[str, Path]:
        """The folder of each crate that the feature needs, verified against Cargo.lock."""
        options = ("--format-version=1", f"--filter-platform={RUST_TARGET}")
        packages = json.loads(self.cargo("metadata", feature, *options))["packages"]
        return {package["name"]: Path(package["manifest_path"]).parent for package in packages}

    def rust_object(self, feature: str, *options: str) -> str:
        """Compiles our crate with one feature, and returns the name of the object file."""
        # After link-time optimisation, the crate's object holds all the code that it needs.
        release = ("--release", f"--target={RUST_TARGET}", "--target-dir=target")
        flags = f"-Ctarget-cpu={self.peer.cpu}"
        self.cargo("rustc", feature, *options, *release, "--", "--emit=obj", RUSTFLAGS=flags)
        (made,) = self.scratch.glob(f"target/{RUST_TARGET}/release/deps/pqbench_peers-*.o")
        return made.rename(self.folder / f"{feature}.o").name

    @property
    def rust_settings(self) -> str:
        """How `rust_object` compiles, for the manifest's description."""
        rustc = rust_toolchain(self.peer).partition(" (")[0]
        return f"{rustc}, -O3, LTO, target-cpu={self.peer.cpu}"

    def c_settings(self, *flags: str) -> ManifestKeys:
        """The manifest's compiler and flags. With no compiler named, it takes the study's."""
        named = {"compiler": compiler_setting(self.peer)} if self.peer.native else {}
        return named | {"cflags": [*self.peer.flags, *flags]}

    def schemes(self, **families: Callable[[str], ManifestKeys]) -> ManifestKeys:
        """The manifest's `schemes`. Each family's function gets a size, such as '768'."""
        return {
            scheme.name: part_for(scheme.name.rpartition("-")[2])
            for family, part_for in families.items()
            for scheme in FAMILIES[family].schemes
            if self.peer.all_sets or scheme.name == FAMILIES[family].usual_scheme
        }


def shim_symbols(family: str, size: str, operations: Iterable[str] = ()) -> dict[str, str]:
    """What our shims call the operations; by default, the family's whole calls."""
    names = operations or FAMILIES[family].whole_calls
    return {operation: f"peer_{family}{size}_{operation}" for operation in names}


def prepared_symbols(
    family: str, size: str, calls: Sequence[str] = (), *, released: bool = False
) -> dict[str, str]:
    """What our shims call the prepared forms of some whole calls, and their keys' functions.

    By default it takes all that have such a form. `released` is for keys that allocate.
    """
    names: list[str] = []
    for operation, preparation in FAMILIES[family].schemes[0].preparations.items():
        if not calls or preparation.call in calls:
            names += [operation, *preparation.required, *[preparation.release] * released]
    return shim_symbols(family, size, names)


def prefixed(prefix: str, functions: Mapping[str, str]) -> dict[str, str]:
    """The symbols of a peer's own functions, where their signatures need no shim."""
    return {operation: prefix + name for operation, name in functions.items()}


def always_checked(symbols: Mapping[str, str]) -> dict[str, str]:
    """Adds the checked forms as the same functions, for an API that always checks keys."""
    calls = (name for name in ("encaps", "decaps") if name in symbols)
    return {**symbols, **{f"{name}_checked": symbols[name] for name in calls}}


def add_bound_on_z(sign_c: Path) -> None:
    """Mends a copy of pq-crystals' AVX2 verification, which accepts a z that FIPS 204 refuses."""
    unpacking = r"(\w*)polyz_unpack\(&z\.vec\[i\], sig .*;"
    test = r"\g<0> if (\1poly_chknorm(&z.vec[i], GAMMA1 - BETA)) return -1;"
    sign_c.write_text(re.sub(unpacking, test, sign_c.read_text()))


def crate_version(name: str) -> str:
    packages = tomllib.loads((PEER_SOURCES / "Cargo.lock").read_text())["package"]
    return str(next(package["version"] for package in packages if package["name"] == name))


def crate_versions(*names: str) -> str:
    return ", ".join(f"{name} {crate_version(name)}" for name in names)


def find_tool(name: str) -> str:
    if path := shutil.which(name):
        return str(Path(path).absolute())
    raise MachineError(f"{name} was not found. {_HINTS.get(name, 'Put it on the PATH.')}")


def run_tool(
    command: Sequence[str], folder: Path, *, hint: str = "", extra: Mapping[str, str] | None = None
) -> str:
    """Its standard output. A failure shows the end of its messages, the command and `hint`."""
    kept = {name: text for name, text in os.environ.items() if not _BUILD_SETTINGS.fullmatch(name)}
    program = find_tool(command[0])
    done = capture([program, *command[1:]], folder, environment=kept | dict(extra or {}))
    if done.returncode == 0:
        return done.stdout
    ending = (done.stderr.strip() or done.stdout).splitlines()[-_LAST_LINES:]
    lines = [f"{Path(command[0]).name} failed:", *ending, f"The command was: {shlex.join(command)}"]
    raise MachineError("\n".join([*lines, hint]).strip())


def compiler_for(peer: Peer) -> Compiler:
    return find_compiler(best_compiler_name() if peer.native else None)


def compiler_setting(peer: Peer) -> str:
    """How a manifest names the compiler: with a path only where the PATH would give another."""
    path = Path(compiler_for(peer).path)
    return path.name if shutil.which(path.name) == str(path) else str(path)


def fixed_toolchain(peer: Peer) -> str:
    """Identifies the compiler of C that is compiled at installation."""
    return f"{compiler_setting(peer)} {compiler_for(peer).identity}"


def source_toolchain(peer: Peer) -> str:
    """Identifies the compiler of C that the manifest compiles. Only a native build names one."""
    return fixed_toolchain(peer) if peer.native else ""


def rust_toolchain(peer: Peer) -> str:
    """Identifies the compiler of Rust."""
    return run_tool(["rustc", "--version"], PEER_SOURCES).strip()


def best_compiler_name() -> str:
    """The newest Clang on the PATH, else GCC."""
    clangs = [name for name in compilers_on_path() if re.fullmatch(r"clang(-\d+)?", name)]
    return max(clangs, key=_clang_version, default="gcc")


def _clang_version(name: str) -> int:
    number = re.search(r"\d+", name) or re.search(r"\d+(?=\.)", find_compiler(name).version)
    return int(number[0]) if number else 0
