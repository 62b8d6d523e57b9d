"""Public implementations to measure against. An installed peer is a manifest in the cache."""

import importlib
import platform
import shutil
from pathlib import Path
from typing import Protocol, cast

import yaml

from pqbench.builds.cache import cache_folder, entry_path, find_files, hash_files, make_folder
from pqbench.builds.peers.catalogue import KEM_PEER, PEERS, Peer, find_peer
from pqbench.builds.peers.installation import Installation, ManifestKeys
from pqbench.errors import MachineError, Unavailable
from pqbench.files import code_sha256, write_atomically
from pqbench.resources import PEER_SOURCES

MANIFEST = "manifest.yaml"
CPUINFO = Path("/proc/cpuinfo")
_CPU_FIELDS = ("vendor_id", "cpu family", "model", "flags")
PEER_NAMES = tuple(PEERS)


class Project(Protocol):
    """What each module of pqbench.builds.peers.projects has."""

    __name__: str
    # Patterns in peers/: the pins and shims that decide what it installs.
    OWN_FILES: tuple[str, ...]

    def toolchain(self, peer: Peer) -> str:
        """Identifies the compilers that `install` uses or names."""

    def install(self, installation: Installation) -> ManifestKeys:
        """Fills the folder, and returns the manifest's own part."""


def default_peers() -> list[str]:
    """The installed peers of our own schemes, which a default study includes."""
    return [name for name, peer in PEERS.items() if name != KEM_PEER and installed_manifest(peer)]


def peer_manifest(name: str) -> Path:
    """The manifest of an installed peer. Raises MachineError for any other."""
    peer = find_peer(name)
    if reason := wrong_platform(peer):
        raise MachineError(f"{reason}.")
    if manifest := installed_manifest(peer):
        return manifest
    state = "is not installed"
    if is_outdated(peer):
        state = "was installed for another compiler, CPU or version of pqbench"
    raise MachineError(f"The peer {name} {state}. Run: pqbench peers install {name}")


def wrong_platform(peer: Peer) -> str | None:
    """The reason, if the peer cannot be built for this machine."""
    system, machine = platform.system(), platform.machine()
    if system == "Linux" and (machine == "x86_64" or peer.is_from_system):
        return None
    needed = "Linux" if peer.is_from_system else "x86-64 Linux"
    here = f"{machine} {'macOS' if system == 'Darwin' else system}"
    return f"{peer.name} is built for {needed} only, and this machine is {here}"


def installed_manifest(peer: Peer) -> Path | None:
    """The peer's manifest, if it is installed for this compiler, CPU and version of pqbench."""
    if wrong_platform(peer) or not _was_installed(peer):
        return None
    try:
        manifest = _folder(peer) / MANIFEST
    except MachineError:
        return None
    return manifest if manifest.is_file() else None


def is_outdated(peer: Peer) -> bool:
    """Whether the peer was installed, but must be installed again."""
    return _was_installed(peer) and not installed_manifest(peer)


def install(peer: Peer) -> Path:
    """Installs a peer, and returns its manifest. Only one from the system is installed anew.

    Raises Unavailable if this machine cannot have the peer, and MachineError if a tool fails.
    """
    if reason := wrong_platform(peer):
        raise Unavailable(reason)
    folder = make_folder(
        _folder(peer),
        lambda empty: _fill(Installation(peer, empty)),
        is_usable=lambda entry: not peer.is_from_system and (entry / MANIFEST).is_file(),
        waiting=f"Waiting for another installation of {peer.name}...",
    )
    return folder / MANIFEST


def _project_of(peer: Peer) -> Project:
    return cast(Project, importlib.import_module(f"{__package__}.projects.{peer.project}"))


def _fill(installation: Installation) -> None:
    peer, project = installation.peer, _project_of(installation.peer)
    installation.scratch.mkdir()
    for name in find_files(PEER_SOURCES, project.OWN_FILES):
        if name.startswith("shims/"):
            installation.keep(PEER_SOURCES / name, name)
    common = {"name": peer.name, "native": peer.native, "requires": list(peer.requires)}
    manifest = common | project.install(installation)
    shutil.rmtree(installation.scratch)
    write_atomically(installation.folder / MANIFEST, yaml.safe_dump(manifest, sort_keys=False))


def _was_installed(peer: Peer) -> bool:
    return any((cache_folder() / "peers" / peer.name).glob(f"*/{MANIFEST}"))


def _folder(peer: Peer) -> Path:
    project = _project_of(peer)
    return entry_path(
        f"peers/{peer.name}",
        peer,
        hash_files(PEER_SOURCES, find_files(PEER_SOURCES, project.OWN_FILES)),
        code_sha256(project.__name__, Installation.__module__),
        project.toolchain(peer),
        _cpu() if peer.native else None,
    )


def _cpu() -> list[str]:
    """What -march=native depends on. Machines may share one cache."""
    lines = CPUINFO.read_text().partition("\n\n")[0].splitlines()
    return [line for line in lines if line.startswith(_CPU_FIELDS)]
