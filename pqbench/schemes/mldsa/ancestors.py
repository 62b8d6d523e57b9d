"""Telling code that is almost this ML-DSA, by how it derives a key pair from its seed."""

from dataclasses import replace

from pqbench.schemes.calls import Caller, Calls, In, Out
from pqbench.schemes.mldsa import PARAMETERS, Parameters
from pqbench.schemes.mldsa.model import shake

_LONGEST_KEY = max(p.sk_bytes for p in PARAMETERS.values())
_UNSEPARATED = "its key generation hashes the seed without k and l"


def name_near_miss(wanted: Parameters, keygen: Calls, call: Caller) -> str | None:
    """What the library implements instead, if that is known."""
    (seeds,) = keygen.inputs
    arguments = (Out(_LONGEST_KEY), Out(_LONGEST_KEY), In(seeds[:1]))
    outputs = call.attempt("keygen", replace(keygen, arguments=arguments))[1]
    xi, pk, sk = (bytes(rows[0]) for rows in (seeds, *outputs))
    for name, p in PARAMETERS.items():
        if p != wanted and pk.startswith(shake(xi + bytes([p.k, p.ell]), 32)):
            return f"it is built for {name}. Set the scheme's `defines`, such as DILITHIUM_MODE"
    if not pk.startswith(shake(xi, 32)):
        return None
    # The draft made the hash of pk in sk 64 bytes long.
    if any(sk[64:128] == shake(pk[: p.pk_bytes], 64) for p in PARAMETERS.values()):
        return f"it is the FIPS 204 draft of 2023: like round-3 Dilithium, {_UNSEPARATED}"
    return f"it is round-3 Dilithium or older, not ML-DSA: {_UNSEPARATED}"
