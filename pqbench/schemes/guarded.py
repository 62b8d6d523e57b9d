"""Buffers for code whose sizes only its manifest states, and may state wrongly."""

import mmap

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.calls import Array

# After a buffer's stated size come known bytes; then untouched pages, which cost nothing, so that
# a size that is far too small is told, and no crash.
_WATCHED_BYTES, _SPARE_BYTES = 4096, 1 << 24


class GuardedBuffer:
    """A buffer that shows how far a call wrote into it, and past it."""

    def __init__(self, size: int, rng: np.random.Generator) -> None:
        pages = mmap.mmap(-1, size + _WATCHED_BYTES + _SPARE_BYTES, mmap.MAP_PRIVATE)
        self._memory = np.frombuffer(pages, np.uint8)
        self._before = rng.integers(0, 256, size + _WATCHED_BYTES, np.uint8)
        self._memory[: self._before.size] = self._before
        self.data, self.address = self._memory[:size], self._memory.ctypes.data

    def hold(self, data: Array) -> None:
        self.data[:] = self._before[: self.data.size] = data

    @property
    def written(self) -> int:
        """The bytes up to the last one that changed."""
        reach = self._before.size
        changed = self._memory[:reach] != self._before
        if changed[-_WATCHED_BYTES // 2 :].any() and self._memory[reach:].any():
            changed = self._memory != 0
        return changed.size - int(changed[::-1].argmax()) if changed.any() else 0


def wrong_size(operation: str, name: str, written: str, stated: int) -> VariantError:
    return VariantError(
        f"{operation} writes {written} bytes of {name}, but `sizes` says {stated}. "
        "Correct the size, or check the order of the function's arguments"
    )
