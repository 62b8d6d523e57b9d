"""The inputs that are counted for a KEM that must make its own."""

import threading
from dataclasses import replace
from pathlib import Path

from pqbench.builds.target import Target
from pqbench.inspection.counts.inputs import SEED
from pqbench.schemes.other_kem.checks import OtherKemGate
from pqbench.schemes.pools import Pools
from pqbench.timing.calls import Caller, Calls, In
from pqbench.timing.library import Harness, Library

# Key generation may run a billion instructions.
_DRAWS = 4
_one_at_a_time = threading.Lock()
# A loaded library's stream goes on, so a second making would give other inputs.
_made: dict[Path, dict[str, Calls]] = {}


def own_calls(target: Target, harness: Harness) -> dict[str, Calls]:
    """By operation. The library runs in this process, so it must have passed the gate."""
    assert target.sizes
    with _one_at_a_time:
        if target.library not in _made:
            workload = OtherKemGate(
                target.sizes, Caller(harness, Library(target)), SEED, whole=False
            )
            _made[target.library] = {name: _fed(workload.calls(name)) for name in target.symbols}
    return _made[target.library]


def _fed(calls: Calls) -> Calls:
    """The function ignores a further argument, whose bytes the probe gives to randombytes."""
    coins = In(Pools(SEED, _DRAWS).random("coins"))
    return replace(calls, arguments=(*calls.arguments, coins), may_draw=True)
