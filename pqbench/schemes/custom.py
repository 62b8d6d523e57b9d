"""A manifest's own functions, void f(void *scratch). Only their author knows the right answer."""

import numpy as np

from pqbench.timing.calls import Caller, Calls, In
from pqbench.timing.job import Finding

SCRATCH_BYTES = 1 << 20


class CustomWorkload:
    def __init__(self, scheme: str, seed: int, most: int | None) -> None:
        scratch = np.frombuffer(np.random.default_rng(seed).bytes(SCRATCH_BYTES), np.uint8)
        self._calls = Calls((In(scratch[np.newaxis]),), private=True)

    def calls(self, operation: str) -> Calls:
        return self._calls

    def examine(self, operation: str, call: Caller) -> Finding:
        """A function passes if it returns."""
        call(operation, self._calls)
        return Finding(checked=False)
