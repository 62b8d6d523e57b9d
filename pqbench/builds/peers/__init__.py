"""Public implementations to measure against. An installed peer is a manifest in the cache."""

import hashlib
import importlib
import platform
import shutil
from pathlib import Path
from typing import Protocol, cast

import yaml

from pqbench.builds.cache import cache_folder, file_sha256
from pqbench.builds.peers import installation
from pqbench.builds.peers.catalogue import KEM_PEER, PEERS, Peer, find_peer
from pqbench.builds.peers.installation import Installation, ManifestKeys, NotFoundError, own_files
from pqbench.builds.recipe import hash_files
from pqbench.errors import MachineError
from pqbench.files import write_atomically
from pqbench.locks import hold_file, share_machine
from pqbench.resources import PEER_SOURCES

MANIFEST = "manifest.yaml"
CPUINFO = Path("/proc/cpuinfo")
PEER_NAMES = tuple(PEERS)


class Project(Protocol):
    """A module of pqbench.builds.peers.projects."""

    __file__: str
    # Patterns in peers/: the pins and shims that decide what it installs.
    OWN_FILES: tuple[str, ...]

    def toolchain(self, peer: Peer) -> str:
        """Identifies the compilers that `install` uses or names."""

    def install(self, installation: Installation) -> ManifestKeys:
        """Fills the folder, and returns the manifest's own part."""


def project_of(peer: Peer) -> Project:
    return cast(Project, importlib.import_module(f"{__package__}.projects.{peer.project}"))


def require_platform(peer: Peer) -> None:
    system, machine = platform.system(), platform.machine()
    if system != "Linux" or (machine != "x86_64" and not peer.is_from_system):
        needed = "Linux" if peer.is_from_system else "x86-64 Linux"
        here = f"{machine} {'macOS' if system == 'Darwin' else system}"
        raise NotFoundError(f"{peer.name} is built for {needed} only, and this machine is {here}.")


def installed_manifest(peer: Peer) -> Path | None:
    if not _any_installed(peer):
        return None
    try:
        manifest = _folder(peer) / MANIFEST
    except MachineError:
        return None
    return manifest if manifest.is_file() else None


def is_outdated(peer: Peer) -> bool:
    return _any_installed(peer) and not installed_manifest(peer)


def install(peer: Peer) -> Path:
    """The manifest. A finished build is left alone; a peer that is found is looked for again."""
    folder = _folder(peer)
    waiting = f"Waiting for another installation of {peer.name}..."
    with share_machine(), hold_file(_home(peer) / ".lock", waiting=waiting):
        if peer.is_from_system or not (folder / MANIFEST).is_file():
            installation = Installation(peer, _home(peer) / ".partial" / "new")
            shutil.rmtree(installation.folder.parent, ignore_errors=True)
            installation.scratch.mkdir(parents=True)
            try:
                _fill(installation)
                if folder.exists():
                    folder.rename(installation.folder.with_name("old"))
                installation.folder.rename(folder)
            finally:
                shutil.rmtree(installation.folder.parent, ignore_errors=True)
    return folder / MANIFEST


def _fill(installation: Installation) -> None:
    peer, project = installation.peer, project_of(installation.peer)
    for name in own_files(project.OWN_FILES):
        if name.startswith("shims/"):
            installation.keep(PEER_SOURCES / name, name)
    common = {"name": peer.name, "native": peer.native, "requires": list(peer.requires)}
    manifest = common | project.install(installation)
    shutil.rmtree(installation.scratch)
    write_atomically(installation.folder / MANIFEST, yaml.safe_dump(manifest, sort_keys=False))


def _home(peer: Peer) -> Path:
    return cache_folder() / "peers" / peer.name


def _any_installed(peer: Peer) -> bool:
    return any(_home(peer).glob(f"*/{MANIFEST}"))


def _folder(peer: Peer) -> Path:
    require_platform(peer)
    project = project_of(peer)
    inputs = (
        peer,
        hash_files(PEER_SOURCES, own_files(project.OWN_FILES)),
        [file_sha256(Path(file)) for file in (project.__file__, installation.__file__)],
        project.toolchain(peer),
        _cpu() if peer.native else None,
    )
    return _home(peer) / hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]


def _cpu() -> list[str]:
    """What -march=native depends on. Machines may share one cache."""
    first = CPUINFO.read_text().partition("\n\n")[0].splitlines()
    return [
        line for line in first if line.startswith(("vendor_id", "cpu family", "model", "flags"))
    ]


def peer_manifest(name: str) -> Path:

    peer = find_peer(name)
    require_platform(peer)
    if manifest := installed_manifest(peer):
        return manifest
    state = (
        "was installed for another compiler, CPU or version of pqbench"
        if is_outdated(peer)
        else "is not installed"
    )
    raise MachineError(f"The peer {name} {state}. Run: pqbench peers install {name}")


def default_peers() -> list[str]:
    """The installed peers of ML-KEM and ML-DSA, which a default study includes."""

    return [name for name, peer in PEERS.items() if name != KEM_PEER and installed_manifest(peer)]
