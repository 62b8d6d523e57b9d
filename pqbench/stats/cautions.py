"""Warnings that go with an estimate: drift, a step, and too few processes."""

import math

import numpy as np

from pqbench.stats.centres import Replicates
from pqbench.stats.inputs import Floats
from pqbench.stats.means import ROUNDING, Mean, sum_of_means
from pqbench.stats.verdicts import MIN_PROCESSES, THRESHOLD

# Bonferroni's share of 5% for two tests in each of 500 cells. It is fixed, so that a cell's
# warnings do not depend on what else was measured.
DRIFT_ALPHA = 5e-5
_MOST_ADVISED = 200


def drift_warnings(values: Replicates, subject: str) -> list[str]:
    """Assumes that processes, and the samples in each, are in the order of measuring."""
    if len(values) < MIN_PROCESSES:
        return []
    trend, (before, step) = _trend(values.logs), _step(values.logs)
    # The step is the best of many, and must also fit better than the line.
    if step.p * len(values) < DRIFT_ALPHA and step.error * abs(trend.estimate) <= trend.error * abs(
        step.estimate
    ):
        over_processes = ("steps", step, f"after process {before:,} of {len(values):,}")
    else:
        over_processes = ("drifts", trend, "from the first process to the last")
    within = (
        "drifts",
        sum_of_means([values.shifts]),
        "from the first half of a process to the second",
    )
    changes = {"measure again on an idle machine": over_processes, "warm up for longer": within}
    return [
        f"The {subject} {verb} by {math.expm1(change.estimate):+.1%} {where}: {advice}."
        for advice, (verb, change, where) in changes.items()
        if change.p < DRIFT_ALPHA and abs(change.estimate) > math.log1p(THRESHOLD)
    ]


def _step(logs: Floats) -> tuple[int, Mean]:
    """The split into two levels that fits best: how many values come before it, and the rise.

    Each level has at least two values, since one alone is an outlier.
    """
    count, centred = logs.size, logs - logs.mean()
    sizes, sums = np.arange(2, count - 1), np.cumsum(centred)[1:-2]
    weights = 1 / sizes + 1 / (count - sizes)
    best = int(np.argmax(sums**2 * weights))
    residual = max(float(centred @ centred - sums[best] ** 2 * weights[best]), 0.0)
    error = math.sqrt(residual / (count - 2) * weights[best])
    return int(sizes[best]), Mean(float(-sums[best] * weights[best]), error, count - 2)


def _trend(logs: Floats) -> Mean:
    """The rise of the least-squares line from the first value to the last."""
    position = np.linspace(-0.5, 0.5, logs.size)
    squares = float(position @ position)
    centred = logs - logs.mean()
    rise = float(position @ centred) / squares
    residuals = centred - rise * position
    freedom = logs.size - 2
    return Mean(rise, math.sqrt(residuals @ residuals / freedom / squares), freedom)


def too_few_warning(processes: int) -> str:
    return (
        f"Only {processes} {'process' if processes == 1 else 'processes'}: "
        f"a verdict needs at least {MIN_PROCESSES} a side, each with its own array of samples."
    )


def precision_warning(low: float, high: float, processes: int, threshold: float) -> list[str]:
    """How many processes would make an interval fit into half the band of `same`."""
    half_width, wanted = math.log(high / low) / 2, math.log1p(threshold) / 2
    if wanted <= ROUNDING or half_width <= wanted:
        return []
    needed = 10 * math.ceil(processes * (half_width / wanted) ** 2 / 10)
    if needed > _MOST_ADVISED:
        return [
            "Too noisy for a verdict: no practical number of processes would narrow the interval "
            "enough. Measure on a quieter machine."
        ]
    return [
        f"Too few processes for a verdict: about {needed:,} would narrow the interval "
        f"to ±{100 * threshold / 2:g}%."
    ]
