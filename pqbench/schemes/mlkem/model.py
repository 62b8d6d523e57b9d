"""FIPS 203 in NumPy, slow and obvious: the correctness oracle. It shares nothing with the C."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pqbench.schemes.mlkem import Parameters, Q

N = 256
Polys = NDArray[np.int64]

# The NTT evaluates the even and the odd coefficients at these 128 roots (section 4.3).
_EXPONENTS = np.array([2 * int(f"{i:07b}"[::-1], 2) + 1 for i in range(128)])
_POWERS = np.array([pow(17, exponent, Q) for exponent in range(256)])
_GAMMAS = _POWERS[_EXPONENTS]
_FORWARD = _POWERS[np.outer(_EXPONENTS, np.arange(128)) % 256]
_INVERSE = _POWERS[-np.outer(np.arange(128), _EXPONENTS) % 256] * pow(128, -1, Q) % Q


def _transform(matrix: Polys, f: Polys) -> Polys:
    return (matrix @ f.reshape(-1, 128, 2)).reshape(f.shape) % Q


def ntt(f: Polys) -> Polys:
    """Algorithm 9."""
    return _transform(_FORWARD, f)


def inverse_ntt(f: Polys) -> Polys:
    """Algorithm 10."""
    return _transform(_INVERSE, f)


def dot(a: Polys, b: Polys) -> Polys:
    """Products in the NTT domain, summed over the last axis but one (algorithms 11 and 12)."""
    a0, a1, b0, b1 = a[..., 0::2], a[..., 1::2], b[..., 0::2], b[..., 1::2]
    pairs = np.stack([a0 * b0 + a1 * b1 * _GAMMAS, a0 * b1 + a1 * b0], axis=-1).sum(axis=-3)
    return np.asarray(pairs.reshape(*pairs.shape[:-2], N) % Q)


def _bits(data: bytes) -> Polys:
    return np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little").astype(np.int64)


def encode(f: Polys, d: int) -> bytes:
    """ByteEncode: algorithm 5."""
    bits = f.reshape(-1, 1) >> np.arange(d) & 1
    return np.packbits(bits.astype(np.uint8), bitorder="little").tobytes()


def decode(data: bytes, d: int) -> Polys:
    """ByteDecode: algorithm 6, without its reduction."""
    return _bits(data).reshape(-1, d) @ (1 << np.arange(d))


def compress(f: Polys, d: int) -> bytes:
    """Compress, then ByteEncode."""
    return encode((f % Q * 2 ** (d + 1) + Q) // (2 * Q) % 2**d, d)


def decompress(data: bytes, d: int) -> Polys:
    """ByteDecode, then Decompress."""
    return ((decode(data, d) * Q + (1 << d - 1)) >> d).reshape(-1, N)


def sample_ntt(seed: bytes) -> Polys:
    """Algorithm 7."""
    length = 504
    while True:
        candidates = decode(hashlib.shake_128(seed).digest(length), 12)
        if len(accepted := candidates[candidates < Q]) >= N:
            return accepted[:N]
        length *= 2


def noise(seed: bytes, nonce: int, eta: int) -> Polys:
    """PRF, then algorithm 8."""
    stream = hashlib.shake_256(seed + bytes([nonce])).digest(64 * eta)
    sums = _bits(stream).reshape(N, 2, eta).sum(axis=2)
    return np.asarray(sums[:, 0] - sums[:, 1])


def hash_h(data: bytes) -> bytes:
    """The standard's H."""
    return hashlib.sha3_256(data).digest()


def hash_g(data: bytes) -> tuple[bytes, bytes]:
    """The standard's G, in its two halves."""
    digest = hashlib.sha3_512(data).digest()
    return digest[:32], digest[32:]


# The checks of many operations ask about the same inputs.
_remembered = lru_cache(maxsize=512)


@dataclass(frozen=True)
class Model:
    """The standard's algorithms for one parameter set."""

    p: Parameters

    def matrix(self, rho: bytes) -> Polys:
        k = range(self.p.k)
        return np.array([[sample_ntt(rho + bytes([j, i])) for j in k] for i in k])

    def keygen_noise(self, sigma: bytes) -> Polys:
        return np.array([noise(sigma, nonce, self.p.eta1) for nonce in range(2 * self.p.k)])

    def encryption_noise(self, r: bytes) -> Polys:
        etas = [self.p.eta1] * self.p.k + [self.p.eta2] * (self.p.k + 1)
        return np.array([noise(r, nonce, eta) for nonce, eta in enumerate(etas)])

    @_remembered
    def pke_keygen(self, d: bytes) -> tuple[bytes, bytes]:
        """Algorithm 13."""
        rho, sigma = hash_g(d + bytes([self.p.k]))
        s, e = np.split(ntt(self.keygen_noise(sigma)), 2)
        return encode((dot(self.matrix(rho), s) + e) % Q, 12) + rho, encode(s, 12)

    @_remembered
    def pke_encrypt(self, ek: bytes, m: bytes, r: bytes) -> bytes:
        """Algorithm 14."""
        y, e1, e2 = np.split(self.encryption_noise(r), [self.p.k, 2 * self.p.k])
        y = ntt(y)
        u = inverse_ntt(dot(self.matrix(ek[-32:]).swapaxes(0, 1), y)) + e1
        v = inverse_ntt(dot(decode(ek[:-32], 12).reshape(-1, N), y)) + e2 + decompress(m, 1)
        return compress(u, self.p.du) + compress(v, self.p.dv)

    @_remembered
    def pke_decrypt(self, dk_pke: bytes, c: bytes) -> bytes:
        """Algorithm 15."""
        split = 32 * self.p.du * self.p.k
        u, v = decompress(c[:split], self.p.du), decompress(c[split:], self.p.dv)
        return compress(v - inverse_ntt(dot(decode(dk_pke, 12).reshape(-1, N), ntt(u))), 1)

    def keygen(self, d: bytes, z: bytes) -> tuple[bytes, bytes]:
        """Algorithm 16."""
        ek, dk_pke = self.pke_keygen(d)
        return ek, dk_pke + ek + hash_h(ek) + z

    def encaps(self, ek: bytes, m: bytes) -> tuple[bytes, bytes]:
        """Algorithm 17: the secret and the ciphertext."""
        secret, r = hash_g(m + hash_h(ek))
        return secret, self.pke_encrypt(ek, m, r)

    def decaps(self, dk: bytes, c: bytes) -> bytes:
        """Algorithm 18."""
        dk_pke, ek, h, z = dk[: 384 * self.p.k], dk[384 * self.p.k : -64], dk[-64:-32], dk[-32:]
        m = self.pke_decrypt(dk_pke, c)
        secret, r = hash_g(m + h)
        return secret if self.pke_encrypt(ek, m, r) == c else hashlib.shake_256(z + c).digest(32)
