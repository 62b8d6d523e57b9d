"""Finding the private order in which an implementation keeps the NTT domain."""

import numpy as np

from pqbench.schemes.calls import Array

_N = 256


def find_permutation(
    output: Array, expected: Array, q: int, scales: tuple[int, ...]
) -> Array | None:
    """The one order, if any, for which every polynomial is output == scale * expected[order]."""
    ours, theirs = output.reshape(-1, _N).astype(np.int64) % q, expected.reshape(-1, _N) % q
    for scale in scales:
        scaled = theirs * scale % q
        order = np.empty(_N, np.int64)
        order[np.lexsort(ours)] = np.lexsort(scaled)
        if np.array_equal(ours, scaled[:, order]):
            return order
    return None
