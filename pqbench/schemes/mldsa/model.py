"""FIPS 204 in NumPy, as the correctness oracle. It shares no code and no shortcut with the C."""

import hashlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from pqbench.schemes.calls import Array
from pqbench.schemes.mldsa import Parameters, Q

N, D = 256, 13


def shake(data: bytes, length: int) -> bytes:
    """The standard's H."""
    return hashlib.shake_256(data).digest(length)


def centred(x: Array, modulus: int = Q) -> Array:
    """x mod± modulus."""
    below = (modulus - 1) // 2
    return np.asarray((x + below) % modulus - below)


@cache
def _transforms() -> tuple[Array, Array]:
    """Section 7.5: value i is the polynomial at ζ^(2 BitRev8(i) + 1)."""
    powers = np.array([pow(1753, e, Q) for e in range(2 * N)])
    exponents = np.outer(np.arange(N), [2 * int(f"{i:08b}"[::-1], 2) + 1 for i in range(N)])
    forward, inverse = powers[exponents % (2 * N)], powers[-exponents.T % (2 * N)] * pow(N, -1, Q)
    return centred(forward).astype(float), centred(inverse).astype(float)


def _apply(f: Array, matrix: Array) -> Array:
    # Exact in doubles: 256 products of centred residues stay below 2^52.
    return np.asarray(centred(f).astype(float) @ matrix).astype(np.int64) % Q


def ntt(f: Array) -> Array:
    """Algorithm 41."""
    return _apply(f, _transforms()[0])


def inverse_ntt(f: Array) -> Array:
    """Algorithm 42."""
    return _apply(f, _transforms()[1])


def dot(a: Array, b: Array) -> Array:
    """Products of vectors in the NTT domain."""
    return np.asarray((a * b).sum(axis=-2) % Q)


def pack(values: Array, bits: int) -> bytes:
    """SimpleBitPack: algorithm 16."""
    words = values.astype("<u4").reshape(-1, 1).view(np.uint8)
    fields = np.unpackbits(words, axis=1, count=bits, bitorder="little")
    return np.packbits(fields, bitorder="little").tobytes()


def unpack(data: bytes, bits: int) -> Array:
    """SimpleBitUnpack: algorithm 18."""
    fields = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").reshape(-1, bits)
    return np.asarray(fields @ 2.0 ** np.arange(bits)).astype(np.int64).reshape(-1, N)


def power2round(r: Array) -> tuple[Array, Array]:
    """Algorithm 35."""
    r0 = centred(r % Q, 2**D)
    return (r % Q - r0) >> D, r0


def with_context(message: bytes, ctx: bytes) -> bytes:
    """M' of Algorithms 2 and 3."""
    return bytes([0, len(ctx)]) + ctx + message


def _accepted(candidates: Iterator[Array]) -> Array:
    """From longer and longer outputs of one XOF, the first that holds enough."""
    return next(values[:N] for values in candidates if len(values) >= N)


@dataclass(frozen=True)
class _SigningKey:
    a: Array
    s1: Array
    s2: Array
    t0: Array


class Model:
    """The standard's algorithms for one parameter set."""

    def __init__(self, parameters: Parameters) -> None:
        self.p = parameters
        self.expand_a, self._decode_sk = lru_cache(self._expand_a), lru_cache(self._decode)

    def decompose(self, r: Array) -> tuple[Array, Array]:
        r = r % Q
        r0 = centred(r, 2 * self.p.gamma2)
        wraps = r - r0 == Q - 1
        return np.where(wraps, 0, (r - r0) // (2 * self.p.gamma2)), r0 - wraps

    def make_hint(self, z: Array, r: Array) -> Array:
        return np.asarray(self.decompose(r)[0] != self.decompose(r + z)[0], np.int64)

    def use_hint(self, h: Array, r: Array) -> Array:
        r1, r0 = self.decompose(r)
        return np.asarray((r1 + h * np.where(r0 > 0, 1, -1)) % self.p.high_values)

    def _expand_a(self, rho: bytes) -> Array:
        def candidates(seed: bytes) -> Iterator[Array]:
            for length in itertools.count(840, 840):
                stream = np.frombuffer(hashlib.shake_128(seed).digest(length), np.uint8)
                values = stream.reshape(-1, 3) @ np.array([1, 2**8, 2**16]) % 2**23
                yield values[values < Q]

        places = itertools.product(range(self.p.k), range(self.p.ell))
        entries = [_accepted(candidates(rho + bytes([j, i]))) for i, j in places]
        return np.reshape(entries, (self.p.k, self.p.ell, N))

    def expand_s(self, seed: bytes) -> Array:
        """s1, then s2."""

        def candidates(r: int) -> Iterator[Array]:
            for length in itertools.count(384, 384):
                b = unpack(shake(seed + r.to_bytes(2, "little"), length), 4).ravel()
                yield 2 - b[b < 15] % 5 if self.p.eta == 2 else 4 - b[b < 9]

        return np.array([_accepted(candidates(r)) for r in range(self.p.ell + self.p.k)])

    def expand_mask(self, seed: bytes, kappa: int) -> Array:
        nonces = (r.to_bytes(2, "little") for r in range(kappa, kappa + self.p.ell))
        return self.unpack_z(b"".join(shake(seed + n, 32 * self.p.z_bits) for n in nonces))

    def pack_z(self, z: Array) -> bytes:
        return pack(self.p.gamma1 - z, self.p.z_bits)

    def unpack_z(self, data: bytes) -> Array:
        return self.p.gamma1 - unpack(data, self.p.z_bits)

    def challenge(self, c_tilde: bytes) -> Array:
        stream = shake(c_tilde, 1024)
        signs, draws, c = int.from_bytes(stream[:8], "little"), iter(stream[8:]), [0] * N
        for bit, i in enumerate(range(N - self.p.tau, N)):
            j = next(j for j in draws if j <= i)
            c[i] = c[j]
            c[j] = -1 if signs >> bit & 1 else 1
        return np.array(c)

    def keygen(self, xi: bytes) -> tuple[bytes, bytes]:
        seeds = shake(xi + bytes([self.p.k, self.p.ell]), 128)
        return self.key_pair(seeds[:32], seeds[96:], self.expand_s(seeds[32:96]))

    def key_pair(self, rho: bytes, key: bytes, s: Array) -> tuple[bytes, bytes]:
        t = inverse_ntt(dot(self.expand_a(rho), ntt(s[: self.p.ell]))) + s[self.p.ell :]
        t1, t0 = power2round(t)
        pk = rho + pack(t1, 10)
        secrets = pack(self.p.eta - s, self.p.eta_bits) + pack(2 ** (D - 1) - t0, D)
        return pk, rho + key + shake(pk, 64) + secrets

    def secrets_of(self, sk: bytes) -> Array:
        """s1, then s2."""
        return self.p.eta - unpack(sk[128 : -32 * D * self.p.k], self.p.eta_bits)

    def _decode(self, sk: bytes) -> _SigningKey:
        s, t0 = ntt(self.secrets_of(sk)), 2 ** (D - 1) - unpack(sk[-32 * D * self.p.k :], D)
        return _SigningKey(self.expand_a(sk[:32]), s[: self.p.ell], s[self.p.ell :], ntt(t0))

    def sign_counting(self, sk: bytes, message: bytes, rnd: bytes) -> tuple[bytes, int]:
        """Algorithm 7: the signature of M', and the attempts that it took."""
        p, key = self.p, self._decode_sk(sk)
        mu = shake(sk[64:128] + message, 64)
        seed = shake(sk[32:64] + rnd + mu, 64)
        for attempt in itertools.count(1):
            y = self.expand_mask(seed, (attempt - 1) * p.ell)
            w = inverse_ntt(dot(key.a, ntt(y)))
            c_tilde = shake(mu + pack(self.decompose(w)[0], p.w1_bits), p.c_tilde_bytes)
            c = ntt(self.challenge(c_tilde))
            r = w - inverse_ntt(c * key.s2)
            if np.abs(self.decompose(r)[1]).max() >= p.gamma2 - p.beta:
                continue
            z, ct0 = centred(y + inverse_ntt(c * key.s1)), centred(inverse_ntt(c * key.t0))
            h = self.make_hint(-ct0, r + ct0)
            short = np.abs(z).max() < p.gamma1 - p.beta and np.abs(ct0).max() < p.gamma2
            if short and h.sum() <= p.omega:
                break
        return c_tilde + self.pack_z(z) + self._pack_hint(h), attempt

    def sign(self, sk: bytes, message: bytes, ctx: bytes = b"", rnd: bytes = bytes(32)) -> bytes:
        return self.sign_counting(sk, with_context(message, ctx), rnd)[0]

    def verify(self, pk: bytes, message: bytes, signature: bytes, ctx: bytes = b"") -> bool:
        """Algorithms 3 and 8, for a signature of the right length."""
        p = self.p
        c_tilde, hints = signature[: p.c_tilde_bytes], signature[-p.omega - p.k :]
        z, h = self.unpack_z(signature[len(c_tilde) : -len(hints)]), np.zeros((p.k, N), np.int64)
        for row, (start, end) in enumerate(itertools.pairwise([0, *hints[p.omega :]])):
            h[row, list(hints[start:end])] = 1
        # Algorithm 21 accepts just what Algorithm 20 can write.
        if self._pack_hint(h) != hints or np.abs(z).max() >= p.gamma1 - p.beta:
            return False
        ct1 = ntt(self.challenge(c_tilde)) * ntt(unpack(pk[32:], 10) << D)
        w1 = self.use_hint(h, inverse_ntt(dot(self.expand_a(pk[:32]), ntt(z)) - ct1))
        mu = shake(shake(pk, 64) + with_context(message, ctx), 64)
        return c_tilde == shake(mu + pack(w1, p.w1_bits), p.c_tilde_bytes)

    def _pack_hint(self, h: Array) -> bytes:
        positions = bytes(np.nonzero(h)[1].tolist()).ljust(self.p.omega, b"\0")
        return positions + bytes((h.sum(axis=1).cumsum() % 256).tolist())
