"""The inputs and the correctness check of `keccak` and `keccak_batch`, which families share."""

import hashlib

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.answers import WrongAnswer
from pqbench.schemes.calls import Array, Caller, Calls, InOut, rows_of
from pqbench.schemes.family import SHAKE128_RATE
from pqbench.schemes.workload import Pools

OPERATIONS = ("keccak", "keccak_batch")
_MOST_LANES = 8
STATE_BYTES = 200


def states(operation: str, pools: Pools) -> InOut:
    """Seeded states. A lone one holds a padded block of SHAKE128, so hashlib knows what follows."""
    if operation == "keccak_batch":
        return InOut(pools.packed(STATE_BYTES * _MOST_LANES))
    rows = np.zeros((pools.kernels, STATE_BYTES), np.uint8)
    rows[:, : SHAKE128_RATE - 1] = pools.stream("state", pools.kernels, SHAKE128_RATE - 1)
    rows[:, SHAKE128_RATE - 1] = 0x9F
    return InOut(rows)


def check(operation: str, pools: Pools, call: Caller) -> bool:
    """Returns whether the operation could be checked. Raises VariantError for a wrong answer."""
    before = states(operation, pools).rows
    after = _permute(operation, before, call)
    if operation == "keccak":
        # The second block shows that the capacity was right after the first.
        blocks = [rows[:, :SHAKE128_RATE] for rows in (after, _permute(operation, after, call))]
        hashes = (hashlib.shake_128(bytes(row[: SHAKE128_RATE - 1])) for row in before)
        if np.array_equal(np.hstack(blocks), rows_of(h.digest(2 * SHAKE128_RATE) for h in hashes)):
            return True
        raise WrongAnswer("keccak", "FIPS 202")
    if not call.has("keccak"):
        return False
    # The number of lanes is the library's own.
    for lanes in range(1, _MOST_LANES + 1):
        if np.array_equal(_permute("keccak", _apart(before, lanes), call), _apart(after, lanes)):
            return True
    raise VariantError("keccak_batch gives a wrong answer: it differs from keccak in some lane")


def _permute(operation: str, rows: Array, call: Caller) -> Array:
    return call(operation, Calls((InOut(rows),)))[0]


def _apart(rows: Array, lanes: int) -> Array:
    words = rows[:, : STATE_BYTES * lanes].reshape(len(rows), -1, lanes, 8)
    return words.swapaxes(1, 2).reshape(-1, STATE_BYTES)
