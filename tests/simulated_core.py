"""A core whose sibling, clock and scheduler are simulated, for the real sampler to measure on."""

import random
from dataclasses import asdict
from types import SimpleNamespace
from unittest import mock

import numpy as np
from synthetic import make_run

from pqbench.records.provenance import Probes, Process, Timer
from pqbench.records.run import Run
from pqbench.records.table import to_frame
from pqbench.schemes.calls import Calls, In
from pqbench.timing.job import Samples
from pqbench.timing.runner import to_table
from pqbench.timing.sampler import Benchmark, Sampler, Sampling
from pqbench.timing.timer import TimerFacts
from pqbench.timing.watch import Watching

TIMER = TimerFacts("ticks", "rdtsc", 2.5e9, 1.0, 40.0)
QUIET_READING, SLOWEST_QUIET = 6400, 9700
SCHEME = "ML-DSA-44"
# By variant: the cycles of one unit of work, and the slowdown on a shared core.
CODE = {"o3": (240_000, 1.5), "avx2": (40_000, 1.1)}
ATTEMPTS = np.random.default_rng(0).geometric(0.24, 4096)


class Core:
    """It stands in for the harness and for the wall clock."""

    def __init__(self, seed=0, quiet=0.5, spell=0.05, preemptions=0.0):
        """`spell` is the mean seconds of a quiet and a shared spell; `preemptions` is a rate."""
        self.rng, self.quiet, self.spell, self.rate = random.Random(seed), quiet, spell, preemptions
        self.now = self.away = self.spell_ends = 0.0
        self.is_shared = False
        self.probes = [SimpleNamespace(), SimpleNamespace()]

    def run(self, cycles, slowdown=1.0):
        """Lets the time of some work pass, and returns it in ticks."""
        if self.now >= self.spell_ends:
            self.is_shared = self.rng.random() >= self.quiet
            self.hertz = self.rng.uniform(3.0e9, 3.4e9)
            self.spell_ends = self.now + self.rng.expovariate(1 / self.spell)
        seconds = cycles * (slowdown if self.is_shared else 1) / self.hertz
        if self.rate and self.rng.expovariate(self.rate) < seconds:
            self.away += 0.003
            seconds += 0.003
        self.now += seconds
        return round(seconds * TIMER.rate_hz + TIMER.overhead)

    def _probe(self, probe):
        probe.wall_ns, probe.thread_ns = round(1e9 * self.now), round(1e9 * (self.now - self.away))
        probe.clock = self.run(12_000)
        probe.front_end = self.run(QUIET_READING, self.rng.uniform(1.6, 1.8))

    def probe(self):
        self._probe(self.probes[0])
        self._probe(self.probes[1])
        # Waiting in larger steps keeps the tests quick.
        self.now += 2e-4 * self.is_shared

    def sample(self, cell, first_slot, batch, warm_up, elapsed, probe_before, probe_after):
        if probe_before:
            self._probe(self.probes[0])
        for index in range(len(elapsed)):
            work = cell.work[(first_slot + index) % len(cell.work)]
            elapsed[index] = self.run(batch * work * cell.cycles, cell.slowdown)
        if probe_after:
            self._probe(self.probes[1])
        return 0


class Inputs:
    def __init__(self, work):
        stratum = work.__getitem__ if len(work) > 1 else None
        self.work, self.calls = work, Calls((In(np.zeros((len(work), 1))),), stratum=stratum)

    def trespass(self):
        return ""

    def take_answer(self, cell, batch):
        return b""

    def cell(self, variant, batch, stack_offset):
        return SimpleNamespace(work=self.work, cycles=CODE[variant][0], slowdown=CODE[variant][1])


def measure(core, operation="verify", processes=8, rounds=20, patience=1.0, work=None):
    """The run of one operation in `o3` and `avx2`. For `sign`, the work depends on the input."""
    inputs = Inputs(work or (ATTEMPTS if operation == "sign" else [1]))
    benchmarks = [Benchmark(SCHEME, operation, variant, variant, inputs) for variant in CODE]
    done, tables = [], []
    with mock.patch("time.perf_counter", lambda: core.now):
        for index in range(processes):
            learnt = tuple(process.quiet_reading for process in done)
            sampling = Sampling(
                rounds, 3, "ticks", 0, Watching(SLOWEST_QUIET, True, learnt, patience)
            )
            rng = random.Random(core.rng.random())
            sampler = Sampler(core, TIMER, sampling, rng, lambda *_: None)
            series = sampler.take(sampler.prepare(benchmarks))
            tables.append(to_table(index, [Samples.of(s, inputs.calls.stratum) for s in series]))
            details = {"started": "2026-01-01T00:00:00Z", "seconds": 1, "cpu": 0, "load": 0}
            details |= {"timer": asdict(TIMER), "stack_offset": 0, "layouts": ()}
            done.append(Process(index=index, seed=0, **details, **sampler.describe_core(series)))
    shape = {"schemes": (SCHEME,), "variants": tuple(CODE), "operations": (operation,)}
    setup = make_run(**shape, processes=processes, timer=Timer(**asdict(TIMER))).setup
    probes = Probes(slowest_quiet=SLOWEST_QUIET, notices_preemption=True)
    return Run(
        "simulated", setup.model_copy(update={"probes": probes}), tuple(done), to_frame(tables)
    )
