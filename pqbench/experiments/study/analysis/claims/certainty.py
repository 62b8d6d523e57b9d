"""Claims about the samples, and how certain they make the speedups."""

import numpy as np
import pandas as pd

from pqbench.analysis import published
from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis.claims.claim import (
    SIMD,
    Claim,
    Finding,
    count,
    tested,
)
from pqbench.records.run import NAME_COLUMNS

# With fewer a side, even samples that never overlap may not reach the published p.
_SAMPLES_FOR_P = 1000
_TWO_DECIMALS = 0.01
_OFTEN = 0.25
_NEARLY_ALL = 0.95


def _finding(holds: bool | np.bool_, evidence: str) -> Finding:
    return Finding("holds" if holds else "fails", evidence)


def _delta_is_one(results: Results) -> Finding:
    rows = tested(results, results.roster.hand_simd, published.TABLE)
    met = rows["cliffs_delta"].round(3) >= published.LOWEST_DELTA
    worst = rows.iloc[rows["cliffs_delta"].argmin()]
    return _finding(
        met.all(),
        f"Met in {count(met)}; the lowest δ is {worst['cliffs_delta']:+.3f}, "
        f"on `{worst['operation']}`.",
    )


def _p_is_tiny(results: Results) -> Finding:
    rows = tested(results, results.roster.hand_simd, published.TABLE)
    sizes = results.centres[results.centres["variant"].isin(results.roster.hand_simd)]
    fewest = sizes.merge(rows, on=["scheme", "operation"])["samples"].min()
    if fewest < _SAMPLES_FOR_P:
        raise Unavailable(
            f"So small a p needs about {_SAMPLES_FOR_P:,} samples; a cell has {fewest}."
        )
    met = rows["log10_p"] < published.LOG10_P
    highest = f"{rows['log10_p'].max():z,.0f}".replace("-", "−")
    return _finding(met.all(), f"Met in {count(met)}; the highest log10 p is {highest}.")


def _intervals_have_no_width(results: Results) -> Finding:
    rows = tested(results, results.roster.hand_simd, published.ARITHMETIC)
    widths = rows["high"] - rows["low"]
    met = widths < _TWO_DECIMALS
    half_width = (widths / 2 / rows["speedup"]).median()
    return _finding(
        met.mean() >= _OFTEN, f"Met in {count(met)}; the median interval is ±{half_width:.2%}."
    )


def _right_skewed(results: Results) -> Finding:
    bins = results.distributions
    bins = bins[
        bins["variant"].isin(results.roster.hand_simd) & bins["scheme"].isin(published.SCHEMES)
    ]
    if bins.empty:
        simd = results.roster.platform.simd
        raise Unavailable(f"This run has no single calls of ML-KEM in `o3` or `{simd}`.")
    bins = bins[bins["median"] > 0]
    if bins.empty:
        raise Unavailable("The timer's step is longer than these calls.")
    met = pd.Series([_third_moment(cell) > 0 for _, cell in bins.groupby(list(NAME_COLUMNS))])
    return _finding(met.mean() >= _NEARLY_ALL, f"Right-skewed in {count(met)}.")


def _third_moment(bins: pd.DataFrame) -> float:
    middles, shares = (bins["left"] + bins["right"]).to_numpy() / 2, bins["share"].to_numpy()
    return float(shares @ (middles - shares @ middles) ** 3)


CLAIMS = (
    Claim(
        "delta",
        "Cliff's δ is +1 everywhere: AVX2 wins practically every pair of samples.",
        f"From `o3` to `{SIMD}`, δ ≥ {published.LOWEST_DELTA} for every operation "
        "in the study's table.",
        _delta_is_one,
    ),
    Claim(
        "pooled_p",
        f"Every Mann-Whitney test gives log10 p below −{-published.LOG10_P}.",
        f"The same, on pooled samples from `o3` to `{SIMD}`, for every operation "
        "in the study's table.",
        _p_is_tiny,
    ),
    Claim(
        "zero_width",
        "Intervals on arithmetic speedups often have no width, to two decimals.",
        f"From `o3` to `{SIMD}`, at least {_OFTEN:.0%} of the intervals over processes "
        f"are narrower than {_TWO_DECIMALS}×.",
        _intervals_have_no_width,
    ),
    Claim(
        "right_skew",
        "The times of single calls are right-skewed.",
        f"The histogram has positive skewness in at least {_NEARLY_ALL:.0%} "
        f"of the cells of `o3` and `{SIMD}`.",
        _right_skewed,
    ),
)
