"""Telling code that is almost this ML-KEM: it passes a round trip, and fails the known answers."""

import hashlib
from dataclasses import replace

from pqbench.schemes.calls import Caller, Calls, In, Out
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.schemes.mlkem.inputs import Inputs
from pqbench.schemes.mlkem.model import hash_g, hash_h

_ROUND_3 = "it is round-3 Kyber, not ML-KEM: its shared secret goes through Kyber's final KDF"
_UNSEPARATED = "its key generation hashes d without k"
_LONGEST_KEY = max(p.dk_bytes for p in PARAMETERS.values())


def name_near_miss(inputs: Inputs, call: Caller) -> str | None:
    """What the library implements instead, if that is known."""
    keygen = next(filter(call.has, ("keygen", "indcpa_keygen")), None)
    unseparated = False
    if keygen:
        d, ek = _first_key(keygen, inputs.calls(keygen), call)
        for name, p in PARAMETERS.items():
            rho = ek[384 * p.k : p.ek_bytes]
            if p == inputs.p:
                unseparated = rho == hash_g(d)[0]
            elif rho == hash_g(d + bytes([p.k]))[0]:
                return f"it is built for {name}. Set the scheme's `defines`, such as KYBER_K"
    has_kem = [name for name in ("encaps", "decaps") if call.has(name)]
    if any(_has_final_kdf(name, inputs, call) for name in has_kem):
        return _ROUND_3
    if unseparated and has_kem:
        return f"it is the FIPS 203 draft of 2023: like round-3 Kyber, {_UNSEPARATED}"
    return f"it is round-3 Kyber or the FIPS 203 draft: {_UNSEPARATED}" if unseparated else None


def _first_key(operation: str, calls: Calls, call: Caller) -> tuple[bytes, bytes]:
    """d, and all that the function wrote as ek, whatever its parameter set."""
    coins = calls.inputs[-1]
    arguments = (Out(_LONGEST_KEY), Out(_LONGEST_KEY), In(coins[:1]))
    ek = call.attempt(operation, replace(calls, arguments=arguments))[1][0]
    return bytes(coins[0, :32]), bytes(ek[0])


def _has_final_kdf(operation: str, inputs: Inputs, call: Caller) -> bool:
    """Round 3's secret is SHAKE256(K || H(c)), where ML-KEM's is K."""
    ciphertexts, keys = inputs.calls("decaps").inputs
    outputs = call.attempt(operation, inputs.calls(operation))[1]
    c = bytes((outputs[0] if operation == "encaps" else ciphertexts)[0])
    secret = inputs.model.decaps(bytes(keys[0]), c)
    return bytes(outputs[-1][0]) == hashlib.shake_256(secret + hash_h(c)).digest(32)
