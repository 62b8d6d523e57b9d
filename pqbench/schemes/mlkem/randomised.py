"""The correctness check of ML-KEM calls that do not use the randomness as it is given."""

import numpy as np

from pqbench.schemes.calls import Caller, Calls, byte_strings
from pqbench.schemes.mlkem import Q
from pqbench.schemes.mlkem import model as fips203
from pqbench.schemes.mlkem.inputs import Inputs
from pqbench.schemes.mlkem.model import Model, N


def brings_its_own(operation: str, calls: Calls, call: Caller) -> bool:
    """Whether the first output is no function of the randomness that we give."""
    first, again = (call(operation, calls)[0] for _ in range(2))
    other = call(operation, calls.with_rows(-1, ~calls.inputs[-1]))[0]
    return not np.array_equal(first, again) or np.array_equal(first, other)


def draws_z_first(inputs: Inputs, call: Caller) -> bool:
    """Whether keygen draws z before d. FIPS 203 does not say which comes first."""
    drawn, calls = call.drawn, inputs.calls("keygen")
    (coins,) = calls.inputs
    found = byte_strings(call("keygen", calls.with_rows(-1, np.roll(coins, 32, axis=1))))
    expected = [inputs.model.keygen(bytes(seeds[:32]), bytes(seeds[32:])) for seeds in coins]
    return call.drawn > drawn and found == expected


def is_consistent(operation: str, inputs: Inputs, call: Caller) -> bool:
    """Whether each answer is one that some randomness gives."""
    model, outputs = inputs.model, byte_strings(call(operation, inputs.calls(operation)))
    if operation.endswith("keygen"):
        return all(_is_key_pair(model, ek, dk) for ek, dk in outputs)
    # The two pools hold the two halves of the same key pairs.
    size, dks = 384 * model.p.k, map(bytes, inputs.calls("decaps").inputs[-1])
    return all(
        model.encaps(dk[size:-64], model.pke_decrypt(dk[:size], c)) == (secret, c)
        for dk, (c, secret) in zip(dks, outputs, strict=True)
    )


def _is_key_pair(model: Model, ek: bytes, dk: bytes) -> bool:
    """t = As + e, where s and e are noise; and the rest of dk belongs to ek."""
    size = 384 * model.p.k
    t, s = (fips203.decode(key[:size], 12).reshape(-1, N) for key in (ek, dk))
    e = t - fips203.dot(model.matrix(ek[size:]), s)
    noise = np.abs((fips203.inverse_ntt(np.concatenate([s, e])) + Q // 2) % Q - Q // 2)
    return bool(
        max(t.max(), s.max()) < Q
        and noise.max() == model.p.eta1
        and noise.any(axis=1).all()
        and dk[size:-32] in (b"", ek + fips203.hash_h(ek))
    )
