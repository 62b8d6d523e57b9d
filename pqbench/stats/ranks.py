"""Mann-Whitney U and Cliff's δ, from sorted samples in O(n log n)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from pqbench.errors import unknown_name
from pqbench.stats.inputs import Floats, as_samples
from pqbench.stats.means import sum_of_means
from pqbench.stats.verdicts import ALPHA

Alternative = Literal["two-sided", "less", "greater"]

# SciPy's rule for an exact p, and a cap on the other side, as the exact cost is quadratic.
_EXACT_SMALLER, _EXACT_LARGER = 8, 2000
_MAGNITUDES = ((0.147, "negligible"), (0.33, "small"), (0.474, "medium"), (math.inf, "large"))


@dataclass(frozen=True)
class MannWhitney:
    """`u` counts the pairs in which the baseline is larger, and half of the ties."""

    u: float
    p: float
    # Finite even where p underflows to zero.
    log10_p: float


@dataclass(frozen=True)
class Dominance:
    """Cliff's δ, with a 95% interval over processes."""

    delta: float
    low: float
    high: float

    @property
    def magnitude(self) -> str:
        return next(word for limit, word in _MAGNITUDES if abs(self.delta) < limit)


def cliffs_delta(baseline: ArrayLike, candidate: ArrayLike) -> float:
    """P(baseline > candidate) - P(baseline < candidate): +1 if the candidate is always smaller."""
    first, second = _sorted_sides(baseline, candidate)
    return int(_net_wins(first, second).sum()) / (first.size * second.size)


def mann_whitney(
    baseline: ArrayLike, candidate: ArrayLike, *, alternative: Alternative = "two-sided"
) -> MannWhitney:
    """The U test, which takes samples as independent. "greater": the baseline is the larger."""
    if alternative not in get_args(Alternative):
        raise unknown_name("alternative", str(alternative), get_args(Alternative))
    first, second = _sorted_sides(baseline, candidate)
    pairs, total = first.size * second.size, first.size + second.size
    excess = int(_net_wins(first, second).sum()) / 2
    u = pairs / 2 + excess
    distinct, tied = _ties(first, second)
    if distinct == 1:
        return MannWhitney(u, 1.0, 0.0)
    smaller, larger = sorted((first.size, second.size))
    if distinct == total and smaller <= _EXACT_SMALLER and larger <= _EXACT_LARGER:
        from scipy.stats import mannwhitneyu  # Slow to import, and seldom needed.

        p = float(mannwhitneyu(first, second, alternative=alternative, method="exact").pvalue)
        return MannWhitney(u, p, math.log10(p))
    variance = pairs / 12 * (total + 1 - (tied**3 - tied).sum() / (total * (total - 1)))
    distance = {"two-sided": abs(excess), "greater": excess, "less": -excess}[alternative]
    log_p = float(special.log_ndtr(-(distance - 0.5) / math.sqrt(variance)))
    if alternative == "two-sided":
        log_p = min(0.0, log_p + math.log(2))
    return MannWhitney(u, math.exp(log_p), log_p / math.log(10))


def dominance(
    baseline: Sequence[Floats], candidate: Sequence[Floats], *, paired: bool = True
) -> Dominance:
    """δ of the pooled samples. Its variance is that of each process's influence on it."""
    first, second = np.sort(np.concatenate(baseline)), np.sort(np.concatenate(candidate))
    delta, of_baseline = _influences(baseline, second)
    _, against_candidate = _influences(candidate, first)
    if min(len(baseline), len(candidate)) < 2:
        return Dominance(delta, math.nan, math.nan)
    if abs(delta) == 1:
        # No overlap, so no variance to estimate: Wilson's bound for independent samples.
        n, z = min(first.size, second.size), float(special.ndtri(1 - ALPHA / 2))
        bound = delta * (n - z**2) / (n + z**2)
        return Dominance(delta, min(bound, delta), max(bound, delta))
    terms = [of_baseline - against_candidate] if paired else [of_baseline, against_candidate]
    margin, room = sum_of_means(terms).margin, 1 - delta**2
    # Solves |delta - d| = margin * sqrt((1 - d²) / room) for d, which keeps it within ±1.
    reach = margin * math.hypot(room, margin)
    low, high = ((delta * room + side * reach) / (room + margin**2) for side in (-1, 1))
    return Dominance(delta, low, high)


def _ties(first: Floats, second: Floats) -> tuple[int, Floats]:
    """How many values differ, and how often each occurs that occurs more than once."""
    merged = np.concatenate([first, second])
    # A stable sort merges two sorted runs in one pass.
    merged.sort(kind="stable")
    repeats = np.concatenate([[False], merged[1:] == merged[:-1], [False]])
    edges = np.flatnonzero(repeats[1:] != repeats[:-1])
    return merged.size - int(repeats.sum()), edges[1::2] - edges[::2] + 1.0


def _influences(processes: Sequence[Floats], sorted_other: Floats) -> tuple[float, Floats]:
    """δ of one side over the other, and what each process adds to its error, scaled as a mean."""
    sizes = np.array([samples.size for samples in processes])
    wins = np.array([_net_wins(np.sort(samples), sorted_other).sum() for samples in processes])
    delta = int(wins.sum()) / (int(sizes.sum()) * sorted_other.size)
    return delta, (wins / sorted_other.size - delta * sizes) / sizes.mean()


def _sorted_sides(baseline: ArrayLike, candidate: ArrayLike) -> tuple[Floats, Floats]:
    first, second = as_samples(baseline, "the baseline"), as_samples(candidate, "the candidate")
    return np.sort(first), np.sort(second)


def _net_wins(samples: Floats, sorted_other: Floats) -> NDArray[np.intp]:
    """For each sample, how many of the others are smaller, less how many are larger."""
    smaller = np.searchsorted(sorted_other, samples, side="left")
    not_larger = np.searchsorted(sorted_other, samples, side="right")
    return smaller + not_larger - sorted_other.size
