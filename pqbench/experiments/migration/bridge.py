"""Calls the C of the experiments on migration."""

import random

import numpy as np
from numpy.typing import NDArray

from pqbench.builds.target import Target
from pqbench.errors import VariantError
from pqbench.schemes.calls import Calls, Values
from pqbench.timing.library import Harness, Library
from pqbench.timing.placement import PlacedCalls

Bytes = NDArray[np.uint8]
Argument = int | NDArray[np.generic]
_LINE = 128


def words(*values: Argument) -> NDArray[np.uint64]:
    """Arguments as machine words. An array stands for its address, and must outlive its use."""
    return np.array([v if isinstance(v, int) else v.ctypes.data for v in values], np.uint64)


def blank(size: int, fill: int = 0) -> Bytes:
    """A buffer in cache lines of its own, so that no two threads share one."""
    room = np.full(size + 2 * _LINE, fill, np.uint8)
    return room[-room.ctypes.data % _LINE :][:size]


def text(name: str) -> Bytes:
    """A C string."""
    return np.frombuffer(name.encode() + b"\0", np.uint8)


def pool(rows: list[tuple[Argument, ...]]) -> PlacedCalls:
    """Rows of arguments for the timed loop, which rotates through them."""
    columns = np.stack([words(*row) for row in rows]).T
    return PlacedCalls(Calls(tuple(map(Values, columns)), returns_status=True), random.Random(0))


class Bridge:
    """An experiment's C functions in this process, by their names without `pqb_`."""

    def __init__(self, harness: Harness, target: Target) -> None:
        self.harness = harness
        self.functions = Library(target).functions

    @property
    def openssl_version(self) -> str:
        """Empty without OpenSSL."""
        version = blank(64)
        if "openssl_version" in self.functions:
            self.call("openssl_version", version, version.size)
        return version.tobytes().partition(b"\0")[0].decode()

    def status(self, name: str, *arguments: Argument) -> int:
        return self.harness.call(self.functions[name], words(*arguments))

    def call(self, name: str, *arguments: Argument) -> None:
        """Raises VariantError unless the call succeeds."""
        if self.status(name, *arguments):
            raise VariantError(f"{name} returned an error")

    def new(self, kind: str, *arguments: Argument) -> int:
        """Makes an object in C, and returns its address."""
        made = words(0)
        if self.status(f"new_{kind}", made, *arguments):
            raise VariantError(f"this OpenSSL does not provide what its {kind} needs")
        return int(made[0])

    def steps(self, calls: list[tuple[str, tuple[Argument, ...]]]) -> NDArray[np.uint64]:
        """An array of pqb_step."""
        rows = (words(self.functions[name], *row, *[0] * (4 - len(row))) for name, row in calls)
        return np.stack(list(rows))
