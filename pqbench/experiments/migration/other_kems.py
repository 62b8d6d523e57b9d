"""The KEMs besides ML-KEM that manifests and peers bring."""

from collections.abc import Iterable

from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.peers import installed_manifest, is_outdated, wrong_platform
from pqbench.builds.peers.catalogue import KEM_PEER, KEM_PEER_COMES_WITH, PEERS
from pqbench.experiments.migration.algorithms import STRENGTHS, Exchange
from pqbench.records.supplements import Missing
from pqbench.variants import twin_of

_WHAT = "The other KEMs of liboqs"


def other_kems(implementations: Iterable[Implementation]) -> list[Exchange]:
    """The KEMs that only their manifests describe: each once, and none of a twin."""
    found = []
    for each in implementations:
        parts = each.manifest.schemes if each.manifest and not twin_of(each.name) else {}
        for scheme, part in parts.items():
            if (size := part.sizes) and scheme in each.operations:
                sizes = (size.public_key, size.secret_key, size.ciphertext, size.shared_secret)
                found.append(Exchange(scheme, each.name, "other", STRENGTHS[part.level], sizes))
    return list(dict.fromkeys(found))


def peer_kems() -> tuple[list[Implementation], Missing | None]:
    """The installed peers that hold other KEMs, or else why there are none."""
    if reason := wrong_platform(PEERS[KEM_PEER]):
        return [], Missing(what=_WHAT, reason=f"{reason}.", cure="A manifest can add any KEM.")
    if installed_manifest(PEERS[KEM_PEER]):
        return resolve([KEM_PEER]), None
    old = any(is_outdated(PEERS[name]) for name in (KEM_PEER, KEM_PEER_COMES_WITH))
    reason = f"the peer {KEM_PEER_COMES_WITH} is out of date" if old else "they are not installed"
    hint = f"Run: pqbench peers install {KEM_PEER_COMES_WITH}"
    return [], Missing(what=_WHAT, reason=reason, cure=hint)
