"""Measures the figures in docs/results.md.

python scripts/check_statistics.py coverage [SIMULATIONS]
python scripts/check_statistics.py scaling RUN
"""

import math
import resource
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import typer

import pqbench
from pqbench import stats
from pqbench.experiments.study.analysis import analyse
from pqbench.records.run import Run
from pqbench.stats.centres import middle_mean, replicates
from pqbench.stats.inputs import Floats
from pqbench.stats.ranks import dominance
from pqbench.stats.ratios import location

SIZES = (8, 20, 40)
SAMPLES = 40
TIMER_STEP = 26
_PROCESSES_FOR_TRUTH = 200_000

app = typer.Typer(add_completion=False, help=__doc__)


@dataclass(frozen=True)
class Side:
    """Made-up timings: clustered by process, skewed at both levels, and quantised."""

    time: float
    # The deviation and the skewness of the logarithm of a process's level.
    spread: float
    skewness: float = 1.0

    def draw(self, drift: Floats, rng: np.random.Generator) -> Floats:
        shape = 4 / self.skewness**2
        layout = self.spread * (rng.gamma(shape, size=drift.size) - shape) / math.sqrt(shape)
        noise = 1 + rng.lognormal(-4.0, 1.0, (drift.size, SAMPLES))
        exact = self.time * np.exp(drift + layout)[:, None] * noise
        return np.floor(exact / TIMER_STEP + rng.random(exact.shape)) * TIMER_STEP


@dataclass(frozen=True)
class Scenario:
    baseline: Side
    # None: the subject is the baseline's centre.
    candidate: Side | None = None
    paired: bool = False
    delta: bool = False

    def draw(self, processes: int, rng: np.random.Generator) -> list[Floats]:
        """A pair of processes shares a drift of 5%, which pairing must cancel."""
        drift = rng.normal(0, 0.05 * self.paired, processes)
        return [side.draw(drift, rng) for side in (self.baseline, self.candidate) if side]

    def truth(self, processes: int, rng: np.random.Generator) -> float:
        sides = self.draw(processes, rng)
        if self.delta:
            return stats.cliffs_delta(*sides)
        logs = [np.log([middle_mean(samples) for samples in side]).mean() for side in sides]
        return math.exp(logs[0] - sum(logs[1:]))

    def interval(self, processes: int, rng: np.random.Generator) -> tuple[float, float]:
        sides = [list(side) for side in self.draw(processes, rng)]
        if self.delta:
            effect = dominance(*sides, paired=self.paired)
            return effect.low, effect.high
        if self.candidate is None:
            centre = location(replicates(sides[0], "middle", "a centre"), rng=rng)
            return centre.low, centre.high
        found = stats.speedup(*sides, paired=self.paired, rng=rng)
        return found.low, found.high


_SLOW, _FAST = Side(13000, 0.02), Side(6500, 0.01)
SCENARIOS = {
    "Speedup, paired": Scenario(_SLOW, _FAST, paired=True),
    "Speedup, unpaired": Scenario(_SLOW, _FAST),
    "Twins, paired": Scenario(_SLOW, _SLOW, paired=True),
    "Centre": Scenario(_SLOW),
    "Centre, skewness 2": Scenario(replace(_SLOW, skewness=2)),
    "Cliff's δ, paired": Scenario(_SLOW, Side(12500, 0.01), paired=True, delta=True),
}


def covered(
    scenario: Scenario, truth: float, processes: int, simulations: int, seed: int = 0
) -> float:
    """The share of simulated intervals that hold the truth."""
    rng = np.random.default_rng([seed, processes])
    intervals = (scenario.interval(processes, rng) for _ in range(simulations))
    return sum(low <= truth <= high for low, high in intervals) / simulations


@app.command()
def coverage(simulations: int = typer.Argument(2000, min=1)) -> None:
    """How often the 95% intervals hold the truth."""
    print("| Interval |", " | ".join(f"{size} processes" for size in SIZES), "|")
    print("|---" * (1 + len(SIZES)) + "|")
    for seed, (name, scenario) in enumerate(SCENARIOS.items()):
        truth = scenario.truth(_PROCESSES_FOR_TRUTH, np.random.default_rng(seed))
        shares = (covered(scenario, truth, size, simulations, seed) for size in SIZES)
        print(f"| {name} |", " | ".join(f"{share:.1%}" for share in shares), "|", flush=True)


def resampled(run: Run, samples: int) -> Run:
    """The run with about so many samples a cell, drawn from its own."""
    cells = len(run.samples.groupby(["scheme", "operation", "variant"], observed=True))
    rows = round(len(run.raw) * samples * cells / len(run.samples))
    chosen = np.sort(np.random.default_rng(0).integers(len(run.raw), size=rows))
    raw: pd.DataFrame = run.raw.take(chosen).reset_index(drop=True)
    return replace(run, raw=raw)


def _seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


@app.command()
def scaling(folder: Path, samples: int = 400) -> None:
    """The CPU time of analysing a run, and of analysing ten times the samples."""
    run, times = pqbench.load(folder), []
    for size in (samples, 10 * samples):
        times.append(_seconds(partial(analyse, resampled(run, size))))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{size:,} samples a cell: {times[-1]:.1f} s; peak so far {peak:.0f} MB")
    print(f"Ratio: {times[1] / times[0]:.1f}")


if __name__ == "__main__":
    app()
