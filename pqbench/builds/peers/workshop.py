"""The folder in which one peer is put together."""

import json
import shutil
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pqbench.builds.peers.catalogue import Peer
from pqbench.builds.peers.tools import compiler_setting, run_tool
from pqbench.resources import PEER_SOURCES
from pqbench.schemes import mldsa, mlkem

Entry = dict[str, Any]
CRATE_FILES = ("Cargo.toml", "Cargo.lock", "src/*.rs")
RUST_TARGET = "x86_64-unknown-linux-gnu"
NEEDS_NETWORK = "The first installation needs the network, or a mirror of the registry."
KEM_CALLS = ("keygen", "encaps", "decaps")
DSA_CALLS = ("keygen", "sign", "verify")


@dataclass(frozen=True)
class Workshop:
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
        for name in own_files(CRATE_FILES):
            self.keep(PEER_SOURCES / name, f"scratch/{name}")
        command = ["cargo", action, "--locked", "--features", feature, *arguments]
        cure = NEEDS_NETWORK if action == "metadata" else "A newer Rust may help: rustup update."
        return run_tool(command, self.scratch, cure=cure, extra=extra)

    def fetch_crates(self, feature: str) -> dict[str, Path]:
        """The folder of each crate that the feature needs, verified against Cargo.lock."""
        options = ("--format-version=1", f"--filter-platform={RUST_TARGET}")
        packages = json.loads(self.cargo("metadata", feature, *options))["packages"]
        return {package["name"]: Path(package["manifest_path"]).parent for package in packages}

    def c_settings(self, *flags: str) -> Entry:
        """The manifest's compiler and flags. With no compiler named, it takes the study's."""
        named = {"compiler": compiler_setting(self.peer)} if self.peer.native else {}
        return named | {"cflags": [*self.peer.flags, *flags]}

    @property
    def mlkem_sets(self) -> list[str]:
        """Such as '768'."""
        return _sizes(mlkem.PARAMETERS) if self.peer.all_sets else ["768"]

    @property
    def mldsa_sets(self) -> list[str]:
        return _sizes(mldsa.PARAMETERS) if self.peer.all_sets else ["65"]


def _sizes(schemes: Iterable[str]) -> list[str]:
    return [name.rpartition("-")[2] for name in schemes]


def mlkem_symbols(size: str, operations: Iterable[str] = KEM_CALLS) -> dict[str, str]:
    """As the shims name them."""
    return {operation: f"peer_mlkem{size}_{operation}" for operation in operations}


def mldsa_symbols(size: str, operations: Iterable[str] = DSA_CALLS) -> dict[str, str]:
    return {operation: f"peer_mldsa{size}_{operation}" for operation in operations}


def prefixed(prefix: str, functions: Mapping[str, str]) -> dict[str, str]:
    """For a peer's own functions, where they have the harness's signatures and need no shim."""
    return {operation: prefix + name for operation, name in functions.items()}


def always_checked(symbols: Mapping[str, str]) -> dict[str, str]:
    """For an API that cannot leave out the key checks: both forms are one function."""
    return {**symbols, "encaps_checked": symbols["encaps"], "decaps_checked": symbols["decaps"]}


def own_files(patterns: Iterable[str]) -> list[str]:
    paths = (path for pattern in patterns for path in sorted(PEER_SOURCES.glob(pattern)))
    return [path.relative_to(PEER_SOURCES).as_posix() for path in paths]


def crate_version(name: str) -> str:
    packages = tomllib.loads((PEER_SOURCES / "Cargo.lock").read_text())["package"]
    return str(next(package["version"] for package in packages if package["name"] == name))


def crate_versions(*names: str) -> str:
    return ", ".join(f"{name} {crate_version(name)}" for name in names)
