"""One digest over seeded whole calls, which every build of a scheme must reproduce."""

import hashlib
from collections.abc import Iterator

import numpy as np

from pqbench.errors import VariantError
from pqbench.locks import share_machine
from pqbench.schemes import mldsa, mlkem
from pqbench.schemes.calls import Argument, Array, Caller, Calls, In, Out

_CHUNK = 500
# Two seeds, a message, and two bytes that choose the damaged bit.
_CASE_BYTES = 64 + 32 + 2


def chunks(scheme: str, cases: int) -> Iterator[Array]:
    for first in range(0, cases, _CHUNK):
        length = min(_CHUNK, cases - first) * _CASE_BYTES
        stream = hashlib.shake_128(f"{scheme} {first}".encode()).digest(length)
        yield np.frombuffer(stream, np.uint8).reshape(-1, _CASE_BYTES)


def digest_calls(call: Caller, scheme: str, cases: int) -> str:
    running = hashlib.sha256()
    for chunk in chunks(scheme, cases):
        with share_machine():
            if scheme in mlkem.PARAMETERS:
                answers = _kem_answers(call, mlkem.PARAMETERS[scheme], chunk)
            else:
                answers = _dsa_answers(call, mldsa.PARAMETERS[scheme], chunk)
        running.update(np.hstack(answers).tobytes())
    return running.hexdigest()


def _kem_answers(call: Caller, p: mlkem.Parameters, cases: Array) -> list[Array]:
    """A key generation, an encapsulation, its decapsulation and that of a damaged ciphertext."""
    ek, dk = call("keygen", _calls(Out(p.ek_bytes), Out(p.dk_bytes), In(cases[:, :64])))
    outputs = Out(p.ciphertext_bytes), Out(32)
    c, secret = call("encaps", _calls(*outputs, In(ek), In(cases[:, 64:96])))
    (accepted,), (rejected,) = (
        call("decaps", _calls(Out(32), In(text), In(dk))) for text in (c, _damaged(c, cases))
    )
    if (accepted != secret).any() or (rejected == secret).all(axis=1).any():
        raise VariantError("decaps rejects a right ciphertext, or accepts a damaged one")
    return [ek, dk, c, secret, rejected]


def _dsa_answers(call: Caller, p: mldsa.Parameters, cases: Array) -> list[Array]:
    """A key generation, a hedged signature, its verification and that of a damaged copy."""
    pk, sk = call("keygen", _calls(Out(p.pk_bytes), Out(p.sk_bytes), In(cases[:, :32])))
    strings = In(cases[:, 64:96]), 32, In(cases[:, 96:]), 2
    outputs = Out(p.signature_bytes), Out(1, np.uint64)
    signature, _ = call("sign", _calls(*outputs, *strings, In(sk), In(cases[:, 32:64])))
    right, damaged = (
        call.attempt("verify", _calls(In(text), p.signature_bytes, *strings, In(pk)))[0]
        for text in (signature, _damaged(signature, cases))
    )
    if any(right) or not all(damaged):
        raise VariantError("verify rejects a right signature, or accepts a damaged one")
    return [pk, sk, signature]


def _calls(*arguments: Argument) -> Calls:
    return Calls(arguments, returns_status=True)


def _damaged(rows: Array, cases: Array) -> Array:
    damaged, bits = rows.copy(), cases[:, 96:].copy().view("<u2")[:, 0] % (8 * rows.shape[1])
    damaged[np.arange(len(rows)), bits // 8] ^= (1 << bits % 8).astype(np.uint8)
    return damaged
