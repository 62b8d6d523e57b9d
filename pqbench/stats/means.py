"""Inference on a sum of independent means.

One term is a centre or a paired ratio. Two, the second negated, are an unpaired ratio.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from pqbench.stats.inputs import Floats
from pqbench.stats.verdicts import ALPHA, MIN_PROCESSES

Seed = int | np.random.Generator | None

RESAMPLES = 5000
# Logarithms that are closer than this differ by rounding alone.
ROUNDING = 1e-12
_DRAWS_AT_ONCE = 2_000_000
# The mean of more processes is as good as normal, and a file of timings may hold millions.
_MOST_RESAMPLED = 2000
_TAILS = (ALPHA / 2, 1 - ALPHA / 2)
_MOST_MARGINS = 3


@dataclass(frozen=True)
class Mean:
    """`error` is the standard error. It and the degrees of freedom are NaN for one value."""

    estimate: float
    error: float
    freedom: float

    @property
    def p(self) -> float:
        """Two-sided, against zero: Student's test for one term, Welch's for two."""
        if self.error == 0:
            return float(abs(self.estimate) <= ROUNDING)
        return float(2 * special.stdtr(self.freedom, -abs(self.estimate) / self.error))

    @property
    def margin(self) -> float:
        """Half the width of Student's 95% interval."""
        return float(special.stdtrit(self.freedom, 1 - ALPHA / 2)) * self.error


def sum_of_means(terms: Sequence[Floats]) -> Mean:
    estimate = float(sum(term.mean() for term in terms))
    sizes = np.array([term.size for term in terms])
    if sizes.min() < 2:
        return Mean(estimate, math.nan, math.nan)
    if all(np.ptp(term) <= ROUNDING for term in terms):
        return Mean(estimate, 0.0, float((sizes - 1).sum()))
    variances = np.array([term.var(ddof=1) for term in terms]) / sizes
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    return Mean(estimate, math.sqrt(variances.sum()), float(freedom))


def percentile_interval(terms: Sequence[Floats], rng: Seed) -> tuple[float, float]:
    """The 95% percentile interval, widened by what few values cost: Student's t over z.

    For differences, whose tails are heavy on both sides; there a bootstrap-t covers too little.
    """
    mean = sum_of_means(terms)
    if not _can_resample(mean, terms):
        return mean.estimate - mean.margin, mean.estimate + mean.margin
    generator = np.random.default_rng(rng)
    deviations = np.zeros(RESAMPLES)
    for term in terms:
        means = np.concatenate([block.mean(axis=1) for block in _resamples(term, generator)])
        # Resampling understates the variance of a mean by (n - 1) / n.
        deviations += means * math.sqrt(term.size / (term.size - 1))
    widening = mean.margin / mean.error / special.ndtri(_TAILS[1])
    low, high = mean.estimate + widening * np.quantile(deviations, _TAILS)
    return float(low), float(high)


def studentised_interval(values: Floats, rng: Seed) -> tuple[float, float]:
    """The 95% bootstrap-t interval. For times, whose one long tail a percentile interval misses."""
    mean = sum_of_means([values])
    if not _can_resample(mean, [values]):
        return mean.estimate - mean.margin, mean.estimate + mean.margin
    pivots = [
        block.mean(axis=1) * math.sqrt(values.size) / block.std(axis=1, ddof=1).clip(min=ROUNDING)
        for block in _resamples(values, np.random.default_rng(rng))
    ]
    # Resamples that miss a lone outlier have almost no spread, and pivots without bound.
    reach = _MOST_MARGINS * mean.margin
    offsets = (mean.error * np.quantile(np.concatenate(pivots), _TAILS)).clip(-reach, reach)
    high, low = mean.estimate - offsets
    return float(low), float(high)


def _can_resample(mean: Mean, terms: Sequence[Floats]) -> bool:
    """Whether there are enough distinct resamples to have tails, and not too many to draw."""
    sizes = [term.size for term in terms]
    return mean.error > 0 and min(sizes) >= MIN_PROCESSES and max(sizes) <= _MOST_RESAMPLED


def _resamples(values: Floats, generator: np.random.Generator) -> Iterator[Floats]:
    """Deviations from the mean, one resample a row, in blocks of bounded size."""
    centred, rows = values - values.mean(), max(1, _DRAWS_AT_ONCE // values.size)
    for done in range(0, RESAMPLES, rows):
        shape = (min(rows, RESAMPLES - done), values.size)
        yield centred[generator.integers(values.size, size=shape)]
