"""The process that runs under Callgrind: python -m pqbench.experiments.classical.simulation JOB."""

import os
import pickle
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pqbench.builds.target import Target
from pqbench.experiments.migration.algorithms import Exchange
from pqbench.experiments.migration.bridge import Bridge, words
from pqbench.experiments.migration.parties import Parties
from pqbench.experiments.migration.task import ExchangeCalls
from pqbench.timing.library import Harness


@dataclass(frozen=True)
class Simulation:
    harness: Path
    bridge: Target
    targets: tuple[Target, ...]
    # How many calls of each operation. The dumps are numbered in this order.
    calls: Mapping[tuple[Exchange, str], int]

    def run(self) -> None:
        bridge = Bridge(Harness(self.harness), self.bridge)
        parties = Parties(bridge, self.targets, system_coins=True)
        prepared = {e: ExchangeCalls(parties, e) for e in dict.fromkeys(e for e, _ in self.calls)}
        chosen = (prepared[exchange].calls[operation] for exchange, operation in self.calls)
        steps = bridge.steps([(function, rows[0]) for function, rows in chosen])
        bridge.call("simulate", steps, words(*self.calls.values()), len(steps))


if __name__ == "__main__":
    pickle.loads(Path(sys.argv[1]).read_bytes()).run()
    os._exit(0)
