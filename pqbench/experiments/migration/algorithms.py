"""The key exchanges and the handshake suites that the experiments compare."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, TypeVar

from pqbench.records.migration import HYBRID, OPENSSL
from pqbench.schemes import mldsa, mlkem

Kind = Literal["ecdh", "rsa", "mlkem", "hybrid", "other"]
# The symmetric strength, in bits, that each of NIST's categories stands for.
STRENGTHS = {0: 0, 1: 128, 2: 128, 3: 192, 4: 192, 5: 256}
_MLKEM_STRENGTHS = dict(zip(mlkem.PARAMETERS, (128, 192, 256), strict=True))
_HYBRID_KEM = "ML-KEM-768"
# A key that arrives from a peer is checked, as FIPS 203 asks; one's own is not.
MLKEM_CALLS = ("keygen", "encaps_checked", "decaps")
MLDSA_CALLS = ("keygen", "sign", "verify")


@dataclass(frozen=True)
class Exchange:
    """A key exchange in one variant. ECDH and RSA are put in the form of a KEM."""

    name: str
    variant: str
    kind: Kind
    # In bits; 0 if unknown.
    strength: int
    # Of a KEM from another library: public key, secret key, ciphertext and secret.
    sizes: tuple[int, int, int, int] = (0, 0, 0, 0)

    @property
    def scheme(self) -> str:
        """Whose library it calls."""
        return _HYBRID_KEM if self.kind == "hybrid" else self.name

    @property
    def schemes(self) -> list[str]:
        """Those for which it needs a library of ours, a peer's or a user's."""
        return [] if self.variant == OPENSSL else [self.scheme]


@dataclass(frozen=True)
class Suite:
    """The key exchange and the signature of a handshake."""

    exchange: Exchange
    signature: str

    @property
    def name(self) -> str:
        return f"{self.exchange.name} + {self.signature}"

    @property
    def variant(self) -> str:
        return self.exchange.variant

    @property
    def schemes(self) -> list[str]:
        """Those for which it needs a library of ours."""
        ours = [self.signature] if self.signature in mldsa.PARAMETERS else []
        return self.exchange.schemes + ours


class _Subject(Protocol):
    """What an experiment compares."""

    @property
    def name(self) -> str: ...

    @property
    def variant(self) -> str: ...

    @property
    def schemes(self) -> Sequence[str]: ...


Subject = TypeVar("Subject", bound=_Subject)


RSA_2048, P_256, X25519 = (
    Exchange("RSA-2048", OPENSSL, "rsa", 112),
    Exchange("P-256", OPENSSL, "ecdh", 128),
    Exchange("X25519", OPENSSL, "ecdh", 128),
)
CLASSICAL = (
    *(RSA_2048, Exchange("RSA-3072", OPENSSL, "rsa", 128), P_256, X25519),
    *(Exchange("RSA-7680", OPENSSL, "rsa", 192), Exchange("P-384", OPENSSL, "ecdh", 192)),
)
ECDSA = "ECDSA-256"


def ml_kem(name: str, variant: str) -> Exchange:
    p = mlkem.PARAMETERS[name]
    sizes = (p.ek_bytes, p.dk_bytes, p.ciphertext_bytes, 32)
    return Exchange(name, variant, "mlkem", _MLKEM_STRENGTHS[name], sizes)


def hybrid(variant: str) -> Exchange:
    kem = ml_kem(_HYBRID_KEM, variant)
    return Exchange(HYBRID, variant, "hybrid", kem.strength, kem.sizes)


def suites(variants: Sequence[str]) -> list[Suite]:
    """The handshakes to time. The first variant has them all; the others only the middle level."""
    levels = list(zip(mlkem.PARAMETERS, mldsa.PARAMETERS, strict=True))
    (fastest, *others), (middle_kem, middle_signature) = variants, levels[1]
    return [
        *(Suite(P_256, RSA_2048.name), Suite(P_256, ECDSA), Suite(X25519, ECDSA)),
        *(Suite(hybrid(fastest), signature) for signature in (ECDSA, middle_signature)),
        *(Suite(ml_kem(kem, fastest), signature) for kem, signature in levels),
        *(Suite(ml_kem(middle_kem, variant), middle_signature) for variant in others),
    ]


def suites_of(variant: str, operations: Mapping[str, Collection[str]]) -> list[Suite]:
    """The handshakes at the middle level for which a peer or a manifest has all the calls."""
    kem, signature = _HYBRID_KEM, mldsa.FAMILY.usual_scheme
    if not set(MLKEM_CALLS) <= set(operations.get(kem, ())):
        return []
    signs = set(MLDSA_CALLS) <= set(operations.get(signature, ()))
    whole = [Suite(hybrid(variant), signature), Suite(ml_kem(kem, variant), signature)]
    return [Suite(hybrid(variant), ECDSA), *(whole if signs else ())]
