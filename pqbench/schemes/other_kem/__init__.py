"""Any other KEM with NIST's API, of which only its manifest tells."""

from dataclasses import dataclass

OPERATIONS = ("keygen", "encaps", "decaps")


@dataclass(frozen=True)
class KemSizes:
    """In bytes."""

    public_key: int
    secret_key: int
    ciphertext: int
    shared_secret: int
