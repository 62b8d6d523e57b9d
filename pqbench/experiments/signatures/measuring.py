"""Measures signature schemes: ours, OpenSSL's, and those of peers and manifests."""

from collections.abc import Iterator

from pqbench.builds.implementations import Implementation
from pqbench.experiments.migration.building import PREFIX_VARIABLE, Sources
from pqbench.experiments.migration.preparation import Preparation
from pqbench.experiments.signatures import signers
from pqbench.experiments.signatures.signers import Signer, check_signer, ml_dsa
from pqbench.experiments.signatures.task import TimeSigners
from pqbench.records.provenance import Missing
from pqbench.schemes import mldsa, other_signature
from pqbench.timing.runner import Runner

SIGNATURES = Sources(("signatures",), ("-lcrypto",), (PREFIX_VARIABLE, "PQBENCH_OPENSSL"))
_OPERATIONS = (*other_signature.OPERATIONS, "sign_prepared", "verify_prepared")
_NEWER = (
    "Get one, as with `micromamba create -p ./openssl -c conda-forge openssl`, and set "
    f"{PREFIX_VARIABLE} to that folder, or give it to `pqbench tls --openssl`."
)


def measure(runner: Runner) -> None:
    preparation = Preparation(runner, SIGNATURES)
    fastest, twin, *_ = preparation.variants()
    chosen = [ml_dsa(name, fastest) for name in mldsa.PARAMETERS]
    chosen.append(ml_dsa(mldsa.FAMILY.usual_scheme, twin))
    if preparation.has_openssl:
        has_more = require_post_quantum(preparation, "OpenSSL's ML-DSA and SLH-DSA")
        chosen += [*signers.CLASSICAL, *(signers.POST_QUANTUM if has_more else ())]
    for each in [*preparation.named(), *preparation.peers("Falcon, from liboqs")]:
        own = [signer for signer in _signers_of(each) if signer not in chosen]
        if not own and each.origin != "peer":
            preparation.missing.append(Missing(what=each.name, reason="it has no signature scheme"))
        chosen += own
    if passed := preparation.begin(
        chosen, check_signer, rounds=20, samples_per_round=10, operations=_OPERATIONS
    ):
        runner.sample(TimeSigners(preparation.bridge, passed))


def require_post_quantum(preparation: Preparation, what: str) -> bool:
    """Whether the OpenSSL has post-quantum algorithms. If not, `what` is noted as missing."""
    version = preparation.openssl_version
    if tuple(map(int, version.split(".")[:2])) >= (3, 5):
        return True
    reason = f"they need OpenSSL 3.5 or later, and this is {version}"
    preparation.missing.append(Missing(what=what, reason=reason, cure=_NEWER))
    return False


def _signers_of(implementation: Implementation) -> Iterator[Signer]:
    for scheme, operations in implementation.operations.items():
        if scheme in mldsa.PARAMETERS and set(other_signature.OPERATIONS) <= set(operations):
            yield ml_dsa(scheme, implementation.name)
        elif isinstance(sizes := implementation.sizes(scheme), other_signature.SignatureSizes):
            yield Signer(scheme, implementation.name, sizes)
