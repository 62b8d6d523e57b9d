"""Telling code that is almost this ML-KEM: it passes a round trip, and fails the known answers."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

from pqbench.schemes.calls import Caller, Calls, In, Out
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.schemes.mlkem.model import Model, hash_g, hash_h

_ROUND_3 = "it is round-3 Kyber, not ML-KEM: its shared secret goes through Kyber's final KDF"
_UNSEPARATED = "its key generation hashes d without k"
_LONGEST_KEY = max(p.dk_bytes for p in PARAMETERS.values())


def name_near_miss(model: Model, calls: Callable[[str], Calls], call: Caller) -> str | None:
    """What the library implements instead, if that is known."""
    keygen = next(filter(call.has, ("keygen", "indcpa_keygen")), None)
    unseparated = False
    if keygen:
        d, ek = _first_key(keygen, calls(keygen), call)
        for name, p in PARAMETERS.items():
            rho = ek[384 * p.k : p.ek_bytes]
            if p == model.p:
                unseparated = rho == hash_g(d)[0]
            elif rho == hash_g(d + bytes([p.k]))[0]:
                return f"it is built for {name}. Set the scheme's `defines`, such as KYBER_K"
    has_kem = [name for name in ("encaps", "decaps") if call.has(name)]
    if any(_has_final_kdf(model, name, calls, call) for name in has_kem):
        return _ROUND_3
    if unseparated and has_kem:
        return f"it is the FIPS 203 draft of 2023: like round-3 Kyber, {_UNSEPARATED}"
    return f"it is round-3 Kyber or the FIPS 203 draft: {_UNSEPARATED}" if unseparated else None


def _first_key(operation: str, calls: Calls, call: Caller) -> tuple[bytes, bytes]:
    """d, and all that the function wrote as ek, whatever its parameter set."""
    coins = calls.arguments[-1]
    assert isinstance(coins, In)
    arguments = (Out(_LONGEST_KEY), Out(_LONGEST_KEY), In(coins.rows[:1]))
    ek = call.attempt(operation, replace(calls, arguments=arguments))[1][0]
    return bytes(coins.rows[0, :32]), bytes(ek[0])


def _has_final_kdf(
    model: Model, operation: str, calls: Callable[[str], Calls], call: Caller
) -> bool:
    """Round 3's secret is SHAKE256(K || H(c)), where ML-KEM's is K."""
    _, ciphertexts, keys = calls("decaps").arguments
    assert isinstance(ciphertexts, In) and isinstance(keys, In)
    outputs = call.attempt(operation, calls(operation))[1]
    c = bytes((outputs[0] if operation == "encaps" else ciphertexts.rows)[0])
    secret = model.decaps(bytes(keys.rows[0]), c)
    return bytes(outputs[-1][0]) == hashlib.shake_256(secret + hash_h(c)).digest(32)
