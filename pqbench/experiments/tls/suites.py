"""The handshakes that `tls` times, and the calls within them that faster code could replace."""

from dataclasses import dataclass

from pqbench.records.migration import HYBRID, OPENSSL
from pqbench.schemes import mldsa

CLASSICAL_GROUPS = ("X25519", "P-256")
# By TLS's name of each post-quantum group: the ML-KEM in it.
KEM_OF_GROUP = {HYBRID: "ML-KEM-768", "MLKEM768": "ML-KEM-768"}
CLASSICAL_SIGNATURES = ("ECDSA-256", "RSA-2048", "Ed25519")
# A server's calls: a client's key is new, and must be checked, whereas its own key is prepared.
ENCAPS, SIGN = "encaps_checked", "sign_prepared"


@dataclass(frozen=True)
class Suite:
    """A key exchange group, and the signature scheme of all three certificates."""

    group: str
    signature: str
    # The handshake resumes an earlier session, so it sends no certificate and signs nothing.
    resumed: bool = False

    variant = OPENSSL
    schemes = ()

    @property
    def name(self) -> str:
        return f"{self.group}, resumed" if self.resumed else f"{self.group} + {self.signature}"


@dataclass(frozen=True)
class ServerCall:
    """A server's one call of ML-KEM or of ML-DSA, timed alone: OpenSSL's, or one of ours."""

    name: str
    variant: str

    @property
    def schemes(self) -> tuple[str, ...]:
        """Those for which it needs a library of ours."""
        return () if self.variant == OPENSSL else (self.name,)

    @property
    def operation(self) -> str:
        return SIGN if self.name in mldsa.PARAMETERS else ENCAPS


# Where most servers start from; and after a first step, and a last one.
BASELINE = Suite("X25519", "ECDSA-256")
STEPS = (Suite(HYBRID, "ECDSA-256"), Suite(HYBRID, "ML-DSA-65"))


def suites(*, post_quantum: bool) -> list[Suite]:
    """Every group with every signature scheme, and then each group resumed."""
    groups = [*CLASSICAL_GROUPS, *(KEM_OF_GROUP if post_quantum else ())]
    signatures = [*CLASSICAL_SIGNATURES, *(mldsa.PARAMETERS if post_quantum else ())]
    full = [Suite(group, signature) for signature in signatures for group in groups]
    return [*full, *(Suite(group, BASELINE.signature, resumed=True) for group in groups)]


def server_calls(ours: str) -> list[ServerCall]:
    schemes = dict.fromkeys([*KEM_OF_GROUP.values(), *mldsa.PARAMETERS])
    return [ServerCall(scheme, variant) for scheme in schemes for variant in (OPENSSL, ours)]
