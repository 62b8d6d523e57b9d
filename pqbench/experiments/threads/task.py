"""What each worker of the `threads` experiment does."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from pqbench.builds.target import Target
from pqbench.errors import MachineError, VariantError
from pqbench.experiments.migration.algorithms import Exchange
from pqbench.experiments.migration.bridge import Argument, Bridge, blank
from pqbench.experiments.migration.parties import Pair, Parties
from pqbench.experiments.migration.task import ExchangeCalls, announced, open_parties
from pqbench.experiments.threads.topology import Placement
from pqbench.records.migration import KEM_CALLS, LONGEST_UNIT_SECONDS, MIXED, UNPINNED
from pqbench.system import can_pin
from pqbench.timing.job import Output, Row, WorkerContext

# pqb_thread of csrc/migration/migration.h.
THREAD = np.dtype(
    [
        *((name, "u8") for name in ("steps", "step_count", "unit_steps", "first_step")),
        *(("block_units", "u8"), ("cpu", "i8"), ("units", "f8"), ("quickest_ns", "f8")),
        *(("last_cpu", "i8"), ("status", "i8")),
    ]
)
_NOT_PINNED = 2
# The least CPU time of a thread in a window: several of the scheduler's slices, and some units.
_SHARE_SECONDS, _SHARE_UNITS = 0.02, 2
# From this many threads on a CPU, half that time must do.
_CROWDED = 8
# A neighbour's burst, or an unlucky buffer, spoils a round of windows but seldom their median.
_ROUNDS = 3
# For idle cores to wake and speed up.
_LEAD_NS = 10_000_000
# The note's blocks: ten, of a hundred calls each.
_BLOCKS, _BLOCK_UNITS = 10, 100

Steps = list[tuple[str, tuple[Argument, ...]]]


class ThreadState:
    """One thread's keys and buffers, and its steps in each workload."""

    def __init__(self, parties: Parties, exchange: Exchange, mixed: bool) -> None:
        self.pair = pair = Pair(parties, exchange)
        self.workloads: dict[str, Steps] = {
            "keygen": [("keygen", (parties.party(exchange), blank(pair.public_key.size)))],
            "encaps": [("encaps", (pair.sender, pair.ciphertext, pair.sent))],
            "decaps": [("decaps", (pair.owner, pair.received, pair.ciphertext))],
        }
        if mixed:
            self.workloads[MIXED] = [
                ("keygen", (pair.owner, pair.public_key)),
                ("load_and_encaps", (pair.sender, pair.ciphertext, pair.sent, pair.public_key)),
                *self.workloads["decaps"],
            ]


def run_threads(
    bridge: Bridge,
    states: list[ThreadState],
    workload: str,
    placement: Placement,
    unit_seconds: float,
) -> list[Row]:
    """Runs a workload for one window, and returns a row for each thread.

    In the mixed workload, neighbours begin at different steps.
    """
    share = max(_SHARE_SECONDS, _SHARE_UNITS * unit_seconds)
    if placement.crowd >= _CROWDED and share == _SHARE_SECONDS:
        share /= 2
    window_ns = round(share * placement.crowd * 1e9)
    block = int(np.clip(share / unit_seconds / _BLOCKS / 2, 1, _BLOCK_UNITS))
    states = states[: len(placement.cpus)]
    steps = [bridge.steps(state.workloads[workload]) for state in states]
    threads = np.zeros(len(states), THREAD)
    threads["steps"] = [own.ctypes.data for own in steps]
    threads["step_count"] = threads["unit_steps"] = len(steps[0])
    threads["first_step"] = np.arange(len(states)) % len(steps[0])
    threads["block_units"], threads["cpu"] = block, placement.cpus
    if code := bridge.status("run_threads", threads, len(threads), _LEAD_NS, window_ns):
        raise MachineError(
            f"{len(threads)} threads could not be started ({os.strerror(code)}). "
            "Raise the limit on processes or memory (ulimit -u, -v), and run it again."
        )
    pinned = threads[threads["cpu"] >= 0]
    if (pinned["status"] & _NOT_PINNED).any() or (pinned["last_cpu"] != pinned["cpu"]).any():
        raise MachineError(
            "A thread could not stay on its CPU, so the allowed CPUs have changed. Run it again."
        )
    if threads["status"].any():
        raise VariantError(f"{workload} returned an error on {len(threads)} threads")
    for state in states:
        if workload == "encaps":
            bridge.call("decaps", *state.workloads["decaps"][0][1])
        state.pair.require_agreement()
    return [
        {"thread": index, "cpu": int(thread["cpu"]), "window_ns": window_ns, "block": block}
        | {"units": float(thread["units"]), "quickest_ns": float(thread["quickest_ns"]) or np.nan}
        for index, thread in enumerate(threads)
    ]


@dataclass(frozen=True)
class RunOnThreads:
    """Samples each call alone; then gives a row for each thread of each placement."""

    bridge: Target
    exchanges: Sequence[Exchange]
    # The first is one thread alone.
    placements: Sequence[Placement]
    allowed_cpus: Sequence[int]

    def run(self, context: WorkerContext) -> Output:
        parties = open_parties(context, self.bridge, system_coins=False)
        seed = str(context.rng.random())
        prepared = [ExchangeCalls(parties, e, seed) for e in announced(context, self.exchanges)]
        benchmarks = [own.benchmark(call) for own in prepared for call in KEM_CALLS]
        alone = context.sampler.take(context.sampler.prepare(benchmarks, budgets=True))
        if self.placements[0].name == UNPINNED and can_pin():
            # Threads would inherit this process's one CPU.
            os.sched_setaffinity(0, self.allowed_cpus)
        rows = []
        for exchange in announced(context, context.shuffled(self.exchanges)):
            seconds = {
                each.benchmark.operation: each.quickest / each.batch / context.timer.rate_hz
                for each in alone
                if (each.benchmark.scheme, each.benchmark.variant)
                == (exchange.name, exchange.variant)
            }
            seconds[MIXED] = sum(seconds.values())
            if quick := {name: s for name, s in seconds.items() if s < LONGEST_UNIT_SECONDS}:
                rows += self._windows(context, parties, exchange, quick)
        return Output(alone, rows)

    def _windows(
        self,
        context: WorkerContext,
        parties: Parties,
        exchange: Exchange,
        seconds: dict[str, float],
    ) -> list[Row]:
        """Each workload in each placement, shuffled. `seconds` has the time of one unit of each."""
        most = max(len(placement.cpus) for placement in self.placements)
        # Each window has a placement, and may be the control. Every figure is over the thread
        # alone, so that runs twice among the rest.
        alone, *others = self.placements
        windows = [(alone, False)] * 2 + [(placement, False) for placement in others]
        is_ours = exchange.kind == "mlkem"
        windows += [(alone, True)] if is_ours else []
        rows = []
        for round_ in range(_ROUNDS if is_ours else 1):
            subjects = announced(context, [exchange] * most)
            states = [ThreadState(parties, each, mixed=MIXED in seconds) for each in subjects]
            workloads = context.shuffled(list(seconds))
            for workload, (placement, control) in product(workloads, context.shuffled(windows)):
                context.announce(exchange.variant, f"{workload} on threads of {exchange.name}")
                window = {
                    "scheme": exchange.name,
                    "variant": exchange.variant,
                    "workload": workload,
                    "placement": placement.name,
                    "threads": len(placement.cpus),
                    "cores": placement.cores,
                    "smt": placement.smt,
                    "mixed_cores": placement.mixed_cores,
                    "control": control,
                    "round": round_,
                }
                # Any thread may have the luckier buffers, the one that runs alone too.
                mixed = context.shuffled(states)
                found = run_threads(parties.bridge, mixed, workload, placement, seconds[workload])
                rows += [window | row for row in found]
        return rows
