"""Signatures that break just one of FIPS 204's rules, and their neighbours that break none.

They are for a public key with t1 = 0. Then w1 does not depend on the challenge, so any z and any
hints have a c~ that fits, and a verifier that lacks the one rule finds nothing else to refuse.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pqbench.schemes.calls import Array, Calls, In, rows_of
from pqbench.schemes.mldsa import LONGEST_CONTEXT
from pqbench.schemes.mldsa.model import Model, N, dot, inverse_ntt, ntt, pack, shake

_RHO = bytes(range(32))
_MESSAGE = bytes(range(32, 64))


@dataclass(frozen=True)
class Case:
    """One call of verify, and its right verdict."""

    what: str
    is_valid: bool
    pk: bytes
    signature: bytes
    # As verify is told it. The buffer always holds a whole signature.
    length: int
    ctx: bytes = b""
    message: bytes = _MESSAGE

    @property
    def calls(self) -> Calls:
        strings = (self.signature, self.message, self.ctx or b"\0", self.pk)
        signature, m, ctx, pk = (In(rows_of([string])) for string in strings)
        arguments = (signature, self.length, m, len(self.message), ctx, len(self.ctx), pk)
        return Calls(arguments, returns_status=True)


class Forger:
    """Makes the cases of one parameter set."""

    def __init__(self, model: Model) -> None:
        self._model, self._p = model, model.p
        self._pk = _RHO.ljust(model.p.pk_bytes, b"\0")
        # With this z, no hint below meets low bits of 0. No signer gives a hint there, and
        # pq-crystals' AVX2 code reads it otherwise than FIPS 204.
        self._z = model.expand_mask(bytes(range(64)), 0) // 2

    def cases(self) -> list[Case]:
        return [*self._lengths(), *self._responses(), *self._hints(), *self._commitments()]

    def _lengths(self) -> Iterator[Case]:
        """Algorithm 3, and section 3.6.2."""
        plain = self._sign("a signature with no hints", True)
        yield plain
        for length in (0, plain.length - 1, plain.length + 1):
            what, padded = f"a signature of {length} bytes", plain.signature + b"\0"
            yield replace(plain, what=what, is_valid=False, signature=padded, length=length)
        for length in (LONGEST_CONTEXT, LONGEST_CONTEXT + 1):
            what = f"a context of {length} bytes"
            yield self._sign(what, length <= LONGEST_CONTEXT, ctx=b"c" * length)

    def _responses(self) -> Iterator[Case]:
        """The bound on z, at each end of each polynomial; and the extremes that z can encode."""
        p = self._p
        bound = p.gamma1 - p.beta
        values = (bound - 1, 1 - bound, bound, -bound)
        for row, place, value in [
            *itertools.product(range(p.ell), (0, N - 1), values),
            *((1, N // 2, value) for value in (p.gamma1, 1 - p.gamma1)),
        ]:
            z = self._z.copy()
            z[row, place] = value
            what = f"a z with the coefficient {value}, where the bound γ1 − β is {bound}"
            yield self._sign(what, abs(value) < bound, z=z)

    def _hints(self) -> Iterator[Case]:
        """Algorithm 21. Each wrong encoding means, to a lax decoder, the hints that were signed."""
        k, omega = self._p.k, self._p.omega
        for row in range(k):

            def in_row(*places: int, row: int = row) -> list[Sequence[int]]:
                return [places if each == row else () for each in range(k)]

            yield self._sign("hints at both ends of a polynomial", True, in_row(0, N - 1))
            yield self._sign("ω hints", True, in_row(*range(omega)))
            for places in ((9, 5, 200), (5, 200, 9)):
                yield self._sign("hints out of order", False, in_row(*places))
            for places in ((0, 0, 9), (5, 9, 9)):
                yield self._sign("a repeated hint", False, in_row(*places))
            if row < k - 1:
                # Its one position is 0, so that it may pass for padding too.
                falling = bytes(omega) + bytes(each == row for each in range(k))
                yield self._sign("a count of hints that falls", False, in_row(0), falling)
        # The position after the last is the first count.
        too_many: list[Sequence[int]] = [range(omega), *[()] * (k - 2), [omega]]
        encoded = bytes([*range(omega), *[omega] * (k - 1), omega + 1])
        yield self._sign("more than ω hints", False, too_many, encoded)
        one: list[Sequence[int]] = [[5], *[()] * (k - 1)]
        for place in (1, omega // 2, omega - 1):
            padded = bytearray(self._encode(one))
            padded[place] = 7
            yield self._sign("padding after the hints that is not zero", False, one, bytes(padded))

    def _commitments(self) -> Iterator[Case]:
        """All of c~ must be compared."""
        plain = self._sign("", False)
        for place in range(self._p.c_tilde_bytes):
            signature = bytearray(plain.signature)
            signature[place] ^= 1 << place % 8
            yield replace(plain, what=f"a c~ with byte {place} wrong", signature=bytes(signature))

    def _encode(self, hints: Sequence[Sequence[int]]) -> bytes:
        positions = bytes(itertools.chain(*hints)).ljust(self._p.omega, b"\0")
        return positions + bytes(itertools.accumulate(map(len, hints)))

    def _sign(
        self,
        what: str,
        is_valid: bool,
        hints: Sequence[Sequence[int]] = (),
        encoded: bytes = b"",
        *,
        z: Array | None = None,
        ctx: bytes = b"",
    ) -> Case:
        """Signs with these positions of hints in each row, which `encoded` may write otherwise."""
        model, p = self._model, self._p
        z, hints = self._z if z is None else z, hints or [()] * p.k
        h = np.zeros((p.k, N), np.int64)
        for row, places in enumerate(hints):
            h[row, list(places)] = 1
        w1 = model.use_hint(h, inverse_ntt(dot(model.expand_a(_RHO), ntt(z))))
        # The length of a context that is too long wraps, as it does in C.
        mu = shake(shake(self._pk, 64) + bytes([0, len(ctx) % 256]) + ctx + _MESSAGE, 64)
        c_tilde = shake(mu + pack(w1, p.w1_bits), p.c_tilde_bytes)
        signature = c_tilde + model.pack_z(z) + (encoded or self._encode(hints))
        return Case(what, is_valid, self._pk, signature, len(signature), ctx)
