"""The study's explanations, and the patterns that they explain."""

import pandas as pd

from pqbench.analysis import published
from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis.claims.claim import (
    BY_HAND,
    REPLICATES,
    Claim,
    Finding,
    decide,
    tested,
)
from pqbench.experiments.study.analysis.claims.memory import MEMORY_BOUND, cache_state
from pqbench.stats.verdicts import THRESHOLD

_VARIATION = (1 + published.PARAMETER_VARIATION) / (1 - published.PARAMETER_VARIATION) - 1


def _across_parameter_sets(results: Results, operations: list[str]) -> pd.DataFrame:
    """For each operation, the spread of its speedups; and the least and most that it may be."""
    sets = tested(results, BY_HAND, operations).groupby("operation")
    if sets.size().min() < 2:
        raise Unavailable("This run measured it in only one parameter set.")
    return pd.DataFrame(
        {
            "spread": sets["speedup"].max() / sets["speedup"].min() - 1,
            "least": sets["low"].max() / sets["high"].min() - 1,
            "most": sets["high"].max() / sets["low"].min() - 1,
        }
    )


def _spreads(rows: pd.DataFrame) -> str:
    each = (f"{spread:.1%} for `{operation}`" for operation, spread in rows["spread"].items())
    return f"The sets differ by {' and '.join(each)}."


def _parameter_free(results: Results) -> Finding:
    rows = _across_parameter_sets(results, ["invntt", "frommsg"])
    return decide(
        _spreads(rows),
        holds=rows["most"].max() <= _VARIATION,
        fails=rows["least"].max() > _VARIATION,
    )


def _ntt_differs(results: Results) -> Finding:
    rows = _across_parameter_sets(results, ["ntt"])
    is_smaller = rows["most"].max() < published.NTT_SPREAD / 2
    evidence = "Not seen here. " * bool(rows["most"].max() < 2 * THRESHOLD) + _spreads(rows)
    return decide(evidence, holds=rows["least"].max() > THRESHOLD, fails=is_smaller)


def _cache_explains_it(results: Results) -> Finding:
    if _ntt_differs(results).finding != REPLICATES:
        raise Unavailable("The difference is not seen here, so there is nothing to explain.")
    return cache_state(results)


CLAIMS = (
    Claim(
        "parameter_free",
        "Speedups on one polynomial hardly depend on the parameter set.",
        f"From `{BY_HAND[0]}` to `{BY_HAND[1]}`, the intervals of `invntt`, and those of "
        f"`frommsg`, fit within ±{published.PARAMETER_VARIATION:.0%} across parameter sets.",
        _parameter_free,
    ),
    Claim(
        "ntt_differs",
        f"The speedup of the NTT differs between parameter sets, by {published.NTT_SPREAD:.0%}.",
        "Differs in size if the intervals rule out half of that; else replicates if two of them "
        f"are over {THRESHOLD:.0%} apart.",
        _ntt_differs,
    ),
    Claim(
        "ntt_cache",
        "Cache state causes that difference.",
        "Where the difference replicates, `o3`'s `ntt` is timed straight after a whole call. Not "
        "supported if the intervals rule out that this slows two sets as unequally.",
        _cache_explains_it,
    ),
    MEMORY_BOUND,
)
