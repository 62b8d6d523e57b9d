"""Prepares keys with a library's own functions, for its calls on a prepared key."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes import describe
from pqbench.schemes.family import Preparation
from pqbench.timing.library import Harness, Library

# As in csrc/probe/subject.c. ML-DSA-87's matrix takes 56 KiB.
LARGEST_KEY = 1 << 22


@dataclass(frozen=True)
class Preparer:
    """The functions with which one library makes the keys of one operation."""

    harness: Harness
    library: Library
    preparation: Preparation

    @classmethod
    def of(cls, harness: Harness, library: Library, operation: str) -> Self | None:
        """Returns None unless the operation takes a prepared key."""
        preparation = describe(library.target.scheme, operation).preparation
        return cls(harness, library, preparation) if preparation else None

    def size(self) -> int:
        """The bytes that a key needs from its caller. Raises VariantError if they are absurd."""
        size = self._call(self.preparation.size, 0)
        if not 0 < size <= LARGEST_KEY:
            raise VariantError(
                f"{self.preparation.size} gives {size:,}, but a prepared key must take "
                f"from 1 to {LARGEST_KEY:,} bytes"
            )
        return size

    def prepare(self, prepared: int, key: int) -> int:
        """Takes the addresses of the room, and of the key's bytes. Returns 0, or an error."""
        return self._call(self.preparation.prepare, prepared, key)

    def release(self, prepared: Iterable[int]) -> None:
        """Frees what the keys at these addresses hold, if the library allocates."""
        for address in prepared if self.preparation.release in self.library.functions else ():
            self._call(self.preparation.release, address)

    def _call(self, function: str, *words: int) -> int:
        return self.harness.call(self.library.functions[function], np.array(words, np.uint64))
