"""The process that runs under Callgrind: python -m pqbench.measure.migration.simulation JOB."""

import os
import pickle
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pqbench.measure.job import Target
from pqbench.measure.library import Harness
from pqbench.measure.migration.algorithms import Exchange
from pqbench.measure.migration.bridge import Bridge, words
from pqbench.measure.migration.classical import Rig
from pqbench.measure.migration.parties import Workshop


@dataclass(frozen=True)
class Simulation:
    harness: Path
    bridge: Target
    targets: tuple[Target, ...]
    # How many calls of each operation. The dumps are numbered in this order.
    calls: Mapping[tuple[Exchange, str], int]

    def run(self) -> None:
        bridge = Bridge(Harness(self.harness), self.bridge)
        shop = Workshop(bridge, self.targets, system_coins=True)
        rigs = {e: Rig(shop, e, letters=False) for e in dict.fromkeys(e for e, _ in self.calls)}
        chosen = (rigs[exchange].calls[operation] for exchange, operation in self.calls)
        steps = bridge.steps([(function, rows[0]) for function, rows in chosen])
        bridge.call("simulate", steps, words(*self.calls.values()), len(steps))


if __name__ == "__main__":
    pickle.loads(Path(sys.argv[1]).read_bytes()).run()
    os._exit(0)
