"""The KEMs besides ML-KEM that manifests and peers bring."""

from collections.abc import Iterable
from dataclasses import dataclass

from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.peers import installed_manifest, is_outdated, wrong_platform
from pqbench.builds.peers.catalogue import KEM_PEER, KEM_PEER_COMES_WITH, PEERS
from pqbench.records.supplements import Missing
from pqbench.variants import twin_of

_WHAT = "The other KEMs of liboqs"


@dataclass(frozen=True)
class OtherKem:
    variant: str
    scheme: str
    # In bytes.
    public_key: int
    secret_key: int
    ciphertext: int
    shared_secret: int
    # NIST's security category, or 0 if it is unknown.
    level: int


def other_kems(implementations: Iterable[Implementation]) -> list[OtherKem]:
    """Each once, and none of a twin."""
    found = (
        OtherKem(implementation.name, scheme, **part.sizes.model_dump(), level=part.level)
        for implementation in implementations
        if implementation.manifest and not twin_of(implementation.name)
        for scheme, part in implementation.manifest.schemes.items()
        if part.sizes and scheme in implementation.operations
    )
    return list(dict.fromkeys(found))


def peer_kems() -> tuple[list[Implementation], Missing | None]:
    """The installed peers that hold other KEMs, or else why there are none."""
    if reason := wrong_platform(PEERS[KEM_PEER]):
        return [], Missing(what=_WHAT, reason=f"{reason}.", cure="A manifest can add any KEM.")
    if installed_manifest(PEERS[KEM_PEER]):
        return resolve([KEM_PEER]), None
    old = any(is_outdated(PEERS[name]) for name in (KEM_PEER, KEM_PEER_COMES_WITH))
    reason = f"the peer {KEM_PEER_COMES_WITH} is out of date" if old else "they are not installed"
    cure = f"Run: pqbench peers install {KEM_PEER_COMES_WITH}"
    return [], Missing(what=_WHAT, reason=reason, cure=cure)
