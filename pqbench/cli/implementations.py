"""`pqbench init` and `pqbench peers`, which bring in others' code."""

import shlex
from pathlib import Path

import yaml

from pqbench.builds.drafting import draft
from pqbench.builds.implementations import Implementation
from pqbench.builds.manifests.schema import MANIFEST_FILE, Manifest, read_manifest
from pqbench.builds.peers import install, installed_manifest, is_outdated, wrong_platform
from pqbench.builds.peers.catalogue import KEM_PEER, KEM_PEER_COMES_WITH, PEERS, Peer, find_peer
from pqbench.cli.check import check
from pqbench.errors import InputError, MachineError, PqbenchError, Unavailable
from pqbench.files import write_atomically
from pqbench.locks import share_machine
from pqbench.schemes import SCHEMES
from pqbench.terminal import say
from pqbench.terminal_table import print_table
from pqbench.timing.toolchain import Toolchain
from pqbench.yaml_file import validate


def init(folder: Path) -> int:
    path = folder / MANIFEST_FILE
    if not folder.is_dir():
        raise InputError(f"{folder} is no folder. Name the folder that holds the sources.")
    if path.exists() or path.is_symlink():
        raise InputError(f"{path} exists, and is never overwritten. Move it to draft a new one.")
    with share_machine():
        text, warnings = draft(folder)
    fault = _fault_of_draft(text, path)
    heading = "".join(f"# {line}\n" for line in fault.splitlines())
    write_atomically(path, heading + text, replace=False)
    for warning in warnings:
        say(warning)
    print(f"Wrote {path}")
    for scheme, operations in read_manifest(path).operations.items():
        print(f"  {scheme}: {', '.join(operations)}")
    if fault:
        print(f"{fault}\nMend it, then: pqbench check {shlex.quote(str(path))}")
    else:
        is_known = not SCHEMES.keys().isdisjoint(read_manifest(path).operations)
        sides = ["o3", str(path)] if is_known else [str(path), f"{path}+-O2"]
        print(f"It passes its check. Next: pqbench measure {shlex.join(sides)}")
    return 0


def _fault_of_draft(text: str, path: Path) -> str:
    """Why a draft that is to be written at `path` does not pass its check; or nothing."""
    manifest = validate(Manifest, yaml.load(text, yaml.BaseLoader), "manifest key")
    drafted = Implementation(manifest.name, "manifest", path.absolute(), manifest)
    found = Toolchain(implementations=[drafted]).verify(drafted.name, list(drafted.operations))
    return f"This draft does NOT pass its check: {found.skipped.reason}" if found.skipped else ""


def install_peers(names: list[str]) -> int:
    status = 0
    for peer in [find_peer(name) for name in dict.fromkeys(names or PEERS)]:
        say(f"Installing {peer.name}...")
        status = max(status, _install(peer, by_name=bool(names)))
        brings_more = peer.name == KEM_PEER_COMES_WITH and names and KEM_PEER not in names
        if brings_more and installed_manifest(peer):
            status = max(status, install_peers([KEM_PEER]))
    return status


def _install(peer: Peer, *, by_name: bool) -> int:
    try:
        install(peer)
    except PqbenchError as error:
        print(f"{peer.name}: FAILED: {error}", flush=True)
        return error.exit_status
    except Unavailable as error:
        why = f"{error.reason}. {error.hint}".rstrip()
        if by_name:
            print(f"{peer.name}: FAILED: {why}", flush=True)
            return MachineError.exit_status
        if not installed_manifest(peer):
            print(f"{peer.name}: skipped: {why}", flush=True)
            return 0
    return check([peer.name], [])


def list_peers() -> None:
    print_table(["Peer", "State", "Version", "Description"], map(_row, PEERS.values()), left=1)


def _row(peer: Peer) -> list[str]:
    if reason := wrong_platform(peer):
        return [peer.name, "unavailable", "", f"{reason}."]
    if path := installed_manifest(peer):
        manifest = yaml.safe_load(path.read_text())
        return [peer.name, "installed", manifest["version"], manifest["description"]]
    return [peer.name, "outdated" if is_outdated(peer) else "not installed", "", ""]
