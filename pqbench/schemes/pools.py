"""Seeded pools of inputs, which every family draws alike."""

import hashlib
from collections.abc import Iterable

import numpy as np

from pqbench.timing.calls import Array, Secret

SHAKE128_RATE = 168
STATE_BYTES = 200
# Few enough polynomials to stay in the first-level cache, as they do inside a whole call.
KERNEL_POOL = 8
# Too many seeds for a branch predictor to learn their rejections.
SEED_POOL = 64
# Likewise for the secrets of the constant-time checks.
SECRET_POOL = 256


def rows_of(strings: Iterable[bytes]) -> Array:
    return np.array([np.frombuffer(string, np.uint8) for string in strings])


def secret_rows(rows: Array, public: range = range(0)) -> Secret:
    """The second secret is all zeros, which random ones never show."""
    rows = rows.copy()
    rows[1] = 0
    rows[1, public] = rows[0, public]
    return Secret(rows, public)


class Pools:
    """`most` cuts each pool to its first rows."""

    def __init__(self, seed: int, most: int | None) -> None:
        self._seed, self.kernels, self.seeds = seed, most or KERNEL_POOL, most or SEED_POOL

    def stream(self, label: str, rows: int, length: int) -> Array:
        data = hashlib.shake_128(f"{self._seed} {label}".encode()).digest(rows * length)
        return np.frombuffer(data, np.uint8).reshape(rows, length)

    def random(self, label: str, length: int = 32) -> Array:
        return self.stream(label, self.seeds, length)

    def packed(self, length: int) -> Array:
        return self.stream("bytes", self.kernels, length)

    def integers(self, label: str, count: int, lowest: int, limit: int) -> Array:
        """`count` in each row, from `lowest` to `limit` - 1."""
        words = self.stream(label, self.kernels, 4 * count).view("<u4").astype(np.int64)
        return np.asarray(lowest + words % (limit - lowest))
