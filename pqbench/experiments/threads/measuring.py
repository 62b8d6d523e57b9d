"""The `threads` experiment: one KEM on many threads at once."""

import os
from dataclasses import dataclass

import numpy as np

from pqbench.errors import MachineError, VariantError
from pqbench.experiments.classical.measuring import Rig
from pqbench.experiments.migration.algorithms import Exchange
from pqbench.experiments.migration.bridge import Argument, Bridge, blank
from pqbench.experiments.migration.parties import Pair, Workshop
from pqbench.experiments.migration.rota import Turn, take_turns
from pqbench.experiments.migration.trial import Trial, announced
from pqbench.experiments.threads.topology import Placement
from pqbench.records.migration import KEM_CALLS, LONGEST_UNIT_SECONDS, MIXED, UNPINNED
from pqbench.system import can_pin
from pqbench.timing.context import Row, WorkerContext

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
_THRONG = 8
# For idle cores to wake and speed up.
_LEAD_NS = 10_000_000
# The note's blocks: ten, of a hundred calls each.
_BLOCKS, _BLOCK_UNITS = 10, 100

Steps = list[tuple[str, tuple[Argument, ...]]]


class Desk:
    """One thread's keys and buffers, and its steps in each workload."""

    def __init__(self, shop: Workshop, exchange: Exchange, mixed: bool) -> None:
        self.pair = pair = Pair(shop, exchange)
        self.workloads: dict[str, Steps] = {
            "keygen": [("keygen", (shop.party(exchange), blank(pair.public_key.size)))],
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
    bridge: Bridge, desks: list[Desk], workload: str, placement: Placement, unit_seconds: float
) -> list[Row]:
    """A row for each thread. In the mixed workload, neighbours begin at different steps."""
    share = max(_SHARE_SECONDS, _SHARE_UNITS * unit_seconds)
    share /= 2 if placement.crowd >= _THRONG and share == _SHARE_SECONDS else 1
    window_ns = round(share * placement.crowd * 1e9)
    block = int(np.clip(share / unit_seconds / _BLOCKS / 2, 1, _BLOCK_UNITS))
    desks = desks[: len(placement.cpus)]
    steps = [bridge.steps(desk.workloads[workload]) for desk in desks]
    threads = np.zeros(len(desks), THREAD)
    threads["steps"] = [own.ctypes.data for own in steps]
    threads["step_count"] = threads["unit_steps"] = len(steps[0])
    threads["first_step"] = np.arange(len(desks)) % len(steps[0])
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
    for desk in desks:
        if workload == "encaps":
            bridge.call("decaps", *desk.workloads["decaps"][0][1])
        desk.pair.require_agreement()
    return [
        {"thread": index, "cpu": int(thread["cpu"]), "window_ns": window_ns, "block": block}
        | {"units": float(thread["units"]), "quickest_ns": float(thread["quickest_ns"]) or np.nan}
        for index, thread in enumerate(threads)
    ]


@dataclass(frozen=True)
class Threads(Trial):
    subjects: tuple[Exchange, ...]
    # The first is one thread alone.
    placements: tuple[Placement, ...]
    allowed_cpus: tuple[int, ...]

    def run(self, context: WorkerContext) -> list[Row]:
        """The samples of each call alone; then rows with a `thread`."""
        shop = self.workshop(context, system_coins=False)
        rigs = {e: Rig(shop, e, letters=False) for e in announced(context, self.subjects)}
        offset = context.sampler.stack_offset
        turns = {
            (e, call): Turn(e.name, call, e.variant, shop.bridge.cell(*rig.calls[call], offset))
            for e, rig in rigs.items()
            for call in KEM_CALLS
        }
        rows = take_turns(context, list(turns.values()))
        if self.placements[0].name == UNPINNED and can_pin():
            # Threads would inherit this process's one CPU.
            os.sched_setaffinity(0, self.allowed_cpus)
        for exchange in announced(context, context.shuffled(self.subjects)):
            seconds = {call: _seconds(context, turns[exchange, call]) for call in KEM_CALLS}
            seconds[MIXED] = sum(seconds.values())
            quick = {name: unit for name, unit in seconds.items() if unit < LONGEST_UNIT_SECONDS}
            rows += self._crowd(context, shop, exchange, quick) if quick else []
        return rows

    def _crowd(
        self, context: WorkerContext, shop: Workshop, exchange: Exchange, seconds: dict[str, float]
    ) -> list[Row]:
        most = max(len(placement.cpus) for placement in self.placements)
        desks = [Desk(shop, e, MIXED in seconds) for e in announced(context, [exchange] * most)]
        # Every figure is over the thread alone, so that runs several times among the rest.
        alone, *crowds = self.placements
        controls = [False] * 5 + [True] if exchange.kind == "mlkem" else [False] * 2
        trials = [*((alone, each) for each in controls), *((each, False) for each in crowds)]
        rows = []
        for workload in context.shuffled(list(seconds)):
            for placement, control in context.shuffled(trials):
                context.announce(exchange.variant, f"{workload} on threads of {exchange.name}")
                trial = {"scheme": exchange.name, "variant": exchange.variant, "workload": workload}
                trial |= {"placement": placement.name}
                where = {"threads": len(placement.cpus), "cores": placement.cores}
                where |= {"smt": placement.smt, "mixed_cores": placement.mixed_cores}
                found = run_threads(shop.bridge, desks, workload, placement, seconds[workload])
                rows += [trial | where | {"control": control} | row for row in found]
        return rows


def _seconds(context: WorkerContext, turn: Turn) -> float:
    return float(min(row["elapsed"] for row in turn.rows)) / turn.batch / context.timer.rate_hz
