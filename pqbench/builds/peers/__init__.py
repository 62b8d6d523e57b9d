"""Public implementations as yardsticks. An installed peer is a manifest in the cache."""

from pathlib import Path

from pqbench.builds.peers.catalogue import KEM_PEER, PEERS, find_peer
from pqbench.errors import MachineError

PEER_NAMES = tuple(PEERS)


def peer_manifest(name: str) -> Path:
    from pqbench.builds.peers.store import installed_manifest, is_outdated, require_platform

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
    from pqbench.builds.peers.store import installed_manifest

    return [name for name, peer in PEERS.items() if name != KEM_PEER and installed_manifest(peer)]
