"""Sets our ECDH and RSA rates beside those of `openssl speed`, turn about on one CPU."""

import argparse
import statistics
import subprocess
import sys
import time

import numpy as np

from pqbench.errors import MachineError
from pqbench.experiments.migration.algorithms import CLASSICAL, Exchange
from pqbench.experiments.migration.bridge import Bridge
from pqbench.experiments.migration.building import bridge_target, build_bridge
from pqbench.experiments.migration.parties import Parties
from pqbench.experiments.migration.task import ExchangeCalls
from pqbench.locks import own_machine
from pqbench.stats.centres import middle_mean
from pqbench.terminal import clear_errors
from pqbench.terminal_table import print_table
from pqbench.timing.host import choose_cpu, pinned
from pqbench.timing.library import Cell, Harness
from pqbench.timing.timer import start_timer
from pqbench.timing.toolchain import Toolchain

TOLERANCE = 0.15
# The line of `openssl speed -mr` that holds the rates, and our operation for each of them.
_RESULTS = {"rsa": ("+F2:", ("decaps", "encaps")), "ecdh": ("+F5:", ("derive",))}


def their_rates(program: str, exchange: Exchange) -> dict[str, float]:
    name = exchange.name.lower().replace("-", "")
    start, operations = _RESULTS[exchange.kind]
    command = [program, "speed", "-mr", "-seconds", "1", "ecdh" * (exchange.kind == "ecdh") + name]
    lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    if not (found := [line.split(":")[3:] for line in lines if line.startswith(start)]):
        raise MachineError(f"`{' '.join(command)}` gave no rate. Name another with --openssl.")
    return dict(zip(operations, map(float, found[0]), strict=False))


def our_rate(harness: Harness, cell: Cell, rate_hz: float) -> float:
    """From the experiment's own calls and statistic, over half a second."""
    samples, elapsed, end = [], np.zeros(3, np.uint64), time.monotonic() + 0.5
    while time.monotonic() < end:
        if harness.sample(cell, 0, 1, 0, elapsed):
            raise MachineError("OpenSSL returned an error.")
        samples.append(elapsed.astype(float))
    return rate_hz / middle_mean(np.concatenate(samples))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--openssl", default="openssl", help="of the library that pqbench links")
    arguments = parser.parse_args()
    toolchain, rows, worst = Toolchain(), [], 0.0
    built, missing = build_bridge(toolchain.compiler)
    if missing:
        raise MachineError(str(missing))
    parties = Parties(Bridge(toolchain.harness, bridge_target(built)), [], system_coins=True)
    with own_machine(), pinned(choose_cpu()):
        rate_hz = start_timer(toolchain.harness, "ticks").rate_hz
        for exchange in CLASSICAL:
            calls = ExchangeCalls(parties, exchange)
            turns: dict[str, list[tuple[float, float, float]]] = {}
            for _ in range(max(arguments.turns, 1)):
                for operation, theirs in their_rates(arguments.openssl, exchange).items():
                    benchmark = calls.benchmark(operation)
                    cell = benchmark.inputs.cell(benchmark.function, 1, 0)
                    ours = our_rate(toolchain.harness, cell, rate_hz)
                    turns.setdefault(operation, []).append((ours, theirs, ours / theirs))
            for operation, figures in turns.items():
                ours, theirs, ratio = map(statistics.median, zip(*figures, strict=True))
                rows.append(
                    [exchange.name, operation, f"{ours:,.1f}", f"{theirs:,.1f}", f"{ratio:.3f}"]
                )
                worst = max(worst, abs(ratio - 1))
    print_table(["Algorithm", "Call", "Ours a second", "Theirs", "Ratio"], rows, left=2)
    print(f"OpenSSL {parties.bridge.openssl_version}. The largest difference is {worst:.1%}.")
    return int(worst > TOLERANCE)


if __name__ == "__main__":
    with clear_errors():
        sys.exit(main())
