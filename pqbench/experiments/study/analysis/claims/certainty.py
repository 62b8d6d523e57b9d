"""What the study says of its own samples. Ours are others, and only stand beside them."""

import pandas as pd

from pqbench.analysis import published
from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis.claims.claim import (
    DIFFERS,
    NOT_COMPARABLE,
    REPLICATES,
    Claim,
    Finding,
    count,
    tested,
)
from pqbench.records.run import NAME_COLUMNS

_NEARLY_ALL = 0.95
_OWN_SAMPLES = "None: it describes the study's own samples."


def _delta(results: Results) -> Finding:
    rows = tested(results, results.roster.as_published, published.TABLE)
    met = rows["cliffs_delta"].round(3) >= published.LOWEST_DELTA
    evidence = f"In our code, δ is {published.LOWEST_DELTA} or more in {count(met)}."
    return Finding(NOT_COMPARABLE, evidence)


def _pooled_p(results: Results) -> Finding:
    rows = tested(results, results.roster.as_published, published.TABLE)
    highest = f"{rows['log10_p'].max():z,.0f}".replace("-", "−")
    evidence = f"It depends on the number of samples. In our code, log10 p is at most {highest}."
    return Finding(NOT_COMPARABLE, evidence)


def _width(results: Results) -> Finding:
    rows = tested(results, results.roster.as_published, published.ARITHMETIC)
    half_width = ((rows["high"] - rows["low"]) / 2 / rows["speedup"]).median()
    evidence = f"Ours resample processes, not calls; their median is ±{half_width:.2%}."
    return Finding(NOT_COMPARABLE, evidence)


def _right_skewed(results: Results) -> Finding:
    bins, pair = results.distributions, results.roster.as_published
    bins = bins[bins["variant"].isin(pair) & bins["scheme"].isin(published.SCHEMES)]
    if bins.empty:
        raise Unavailable(f"This run has no single calls of ML-KEM in `{pair[0]}` or `{pair[1]}`.")
    bins = bins[bins["median"] > 0]
    if bins.empty:
        raise Unavailable("The timer's step is longer than these calls.")
    met = pd.Series([_third_moment(cell) > 0 for _, cell in bins.groupby(list(NAME_COLUMNS))])
    finding = REPLICATES if met.mean() >= _NEARLY_ALL else DIFFERS
    return Finding(finding, f"Right-skewed in {count(met)}.")


def _third_moment(bins: pd.DataFrame) -> float:
    middles, shares = (bins["left"] + bins["right"]).to_numpy() / 2, bins["share"].to_numpy()
    return float(shares @ (middles - shares @ middles) ** 3)


CLAIMS = (
    Claim("delta", "Cliff's δ is +1 nearly everywhere.", _OWN_SAMPLES, _delta, is_main=False),
    Claim(
        "pooled_p",
        f"Every Mann-Whitney test gives log10 p below −{-published.LOG10_P}.",
        _OWN_SAMPLES,
        _pooled_p,
        is_main=False,
    ),
    Claim(
        "zero_width",
        "Intervals on arithmetic speedups often have no width, to two decimals.",
        _OWN_SAMPLES,
        _width,
        is_main=False,
    ),
    Claim(
        "right_skew",
        "The times of single calls are right-skewed.",
        f"At least {_NEARLY_ALL:.0%} of the histograms of our two builds have positive skewness.",
        _right_skewed,
        is_main=False,
    ),
)
