"""A buffer that shows how far a call wrote into it, and past it."""

import mmap

import numpy as np

from pqbench.timing.calls import Array

# Filled with known bytes, after the stated size.
_WATCHED = 4096
# Then untouched pages, which cost nothing: a size that is far too small is told, and no crash.
_SPARE = 1 << 24


class Guarded:
    def __init__(self, size: int, rng: np.random.Generator) -> None:
        pages = mmap.mmap(-1, size + _WATCHED + _SPARE, mmap.MAP_PRIVATE)
        self._memory = np.frombuffer(pages, np.uint8)
        self._before = rng.integers(0, 256, size + _WATCHED, np.uint8)
        self._memory[: self._before.size] = self._before
        self.data, self.address = self._memory[:size], self._memory.ctypes.data

    def hold(self, data: Array) -> None:
        self.data[:] = self._before[: self.data.size] = data

    @property
    def written(self) -> int:
        """The bytes up to the last one that changed."""
        reach = self._before.size
        changed = self._memory[:reach] != self._before
        if changed[-_WATCHED // 2 :].any() and self._memory[reach:].any():
            changed = self._memory != 0
        return changed.size - int(changed[::-1].argmax()) if changed.any() else 0
