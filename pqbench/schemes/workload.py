"""What a workload is (seeded inputs and a correctness check), and the parts all are made of."""

import hashlib
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pqbench.schemes.calls import Array, Caller, Calls, In, Secret

DRAWN_RANDOMNESS = "draws its randomness from pqbench's randombytes, which makes no system call"
OWN_RANDOMNESS = "makes its own randomness, which is timed with it"
# Few enough polynomials to stay in the first-level cache, as they do inside a whole call.
KERNEL_POOL = 8
# Too many seeds for a branch predictor to learn their rejections.
SEED_POOL = 64
# Likewise for the secrets of the constant-time checks.
SECRET_POOL = 256
SCRATCH_BYTES = 1 << 20
UNSEEN_CALLS = 4


@dataclass(frozen=True)
class Finding:
    """What the correctness check learnt of an operation that passed."""

    # False: there is no way to tell whether its answers are right.
    checked: bool = True
    # It refuses a malformed key.
    checks_keys: bool = False
    note: str = ""
    # For a call on a prepared key: the bytes that one such key takes.
    key_bytes: int = 0


@dataclass(frozen=True)
class SecretCalls:
    """Calls that differ only in their `Secret` arguments. The first has the fixed secret."""

    operation: str
    calls: Calls
    # A public value that derives from the secret, and that the code must therefore declare.
    declares: str = ""


class Workload(Protocol):
    """The seeded inputs of one scheme's operations, and the check of a library's answers."""

    def calls(self, operation: str) -> Calls:
        """The pool that the operation's samples rotate through."""

    def verify(self, operation: str, call: Caller) -> Finding:
        """Checks one operation of a library. Raises VariantError for a wrong answer."""


class CustomWorkload:
    """A manifest's functions, void f(void *scratch). Only their author knows the right answer."""

    def __init__(self, seed: int) -> None:
        scratch = np.frombuffer(np.random.default_rng(seed).bytes(SCRATCH_BYTES), np.uint8)
        self._calls = Calls((In(scratch[np.newaxis]),), private=True, scratch=True)

    def calls(self, operation: str) -> Calls:
        return self._calls

    def verify(self, operation: str, call: Caller) -> Finding:
        """A function passes if it returns."""
        call(operation, self._calls)
        return Finding(checked=False)


class Pools:
    """Draws rows of inputs from a seed and a label. `most` cuts each pool to its first rows."""

    def __init__(self, seed: int, most: int | None) -> None:
        self._seed = seed
        self.kernels = most or KERNEL_POOL
        self.seeds = most or SEED_POOL

    def stream(self, label: str, rows: int, length: int) -> Array:
        """`rows` rows of `length` bytes."""
        data = hashlib.shake_128(f"{self._seed} {label}".encode()).digest(rows * length)
        return np.frombuffer(data, np.uint8).reshape(rows, length)

    def random(self, label: str, length: int = 32) -> Array:
        """A large pool of seeds, for an operation whose branches depend on them."""
        return self.stream(label, self.seeds, length)

    def unseen(self, length: int = 32) -> Array:
        """A few rows that are in no pool."""
        return self.stream("unseen", UNSEEN_CALLS, length)

    def packed(self, length: int) -> Array:
        """A kernel's small pool of byte strings."""
        return self.stream("bytes", self.kernels, length)

    def integers(self, label: str, count: int, lowest: int, limit: int) -> Array:
        """A kernel's small pool of integers: `count` in each row, from `lowest` to `limit` - 1."""
        words = self.stream(label, self.kernels, 4 * count).view("<u4").astype(np.int64)
        return np.asarray(lowest + words % (limit - lowest))


def secret_rows(rows: Array, public: range = range(0)) -> Secret:
    """Marks rows as secret. The second becomes all zeros, which random ones never are."""
    rows = rows.copy()
    rows[1] = 0
    rows[1, public] = rows[0, public]
    return Secret(rows, public)


def with_a_bit_flipped(rows: Array, choices: Array) -> Array:
    """A damaged copy of each row. Two bytes of `choices` for each say which bit."""
    bits = choices.copy().view("<u2")[:, 0] % (8 * rows.shape[1])
    damaged = rows.copy()
    damaged[np.arange(len(rows)), bits // 8] ^= (1 << bits % 8).astype(np.uint8)
    return damaged
