"""Judging key generation and encapsulation whose randomness is not the gate's."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pqbench.schemes.calls import Array, Caller, Calls, In
from pqbench.schemes.mlkem import Q
from pqbench.schemes.mlkem import model as fips203
from pqbench.schemes.mlkem.model import Model, N


def brings_its_own(operation: str, calls: Calls, call: Caller) -> bool:
    """Whether the first output is no function of the randomness that we give."""
    coins = _last_input(calls)
    first, again = (call(operation, calls)[0] for _ in range(2))
    other = call(operation, _with_coins(calls, ~coins))[0]
    return not np.array_equal(first, again) or np.array_equal(first, other)


def draws_z_first(model: Model, calls: Calls, call: Caller) -> bool:
    """FIPS 203 does not say which of the two seeds a randomised function draws first."""
    drawn, coins = call.drawn, _last_input(calls)
    eks, dks = call("keygen", _with_coins(calls, np.roll(coins, 32, axis=1)))
    expected = [model.keygen(bytes(seeds[:32]), bytes(seeds[32:])) for seeds in coins]
    found = list(zip(map(bytes, eks), map(bytes, dks), strict=True))
    return call.drawn > drawn and found == expected


def is_consistent(
    model: Model, operation: str, calls: Callable[[str], Calls], call: Caller
) -> bool:
    """Whether each answer is one that some randomness gives."""
    outputs = zip(*(map(bytes, rows) for rows in call(operation, calls(operation))), strict=True)
    if operation.endswith("keygen"):
        return all(_is_key_pair(model, ek, dk) for ek, dk in outputs)
    # The two pools hold the two halves of the same key pairs.
    size, dks = 384 * model.p.k, map(bytes, _last_input(calls("decaps")))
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


def _last_input(calls: Calls) -> Array:
    last = calls.arguments[-1]
    assert isinstance(last, In)
    return last.rows


def _with_coins(calls: Calls, coins: Array) -> Calls:
    return replace(calls, arguments=(*calls.arguments[:-1], In(coins)))
