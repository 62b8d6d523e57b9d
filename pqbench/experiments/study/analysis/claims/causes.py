"""The study's explanations, and the patterns that they explain."""

import pandas as pd

from pqbench.analysis import published
from pqbench.analysis.families import PUBLISHED
from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis.claims.claim import (
    SIMD,
    Claim,
    Finding,
    decide,
    tested,
    times,
)
from pqbench.experiments.study.analysis.claims.memory import MEMORY_BOUND, NTT_CACHE

_NOISE_CEILING = published.speedup_range("noise")[1]
_VARIATION = (1 + published.PARAMETER_VARIATION) / (1 - published.PARAMETER_VARIATION) - 1


def _noise_is_serial(results: Results) -> Finding:
    batch = tested(results, results.roster.hand_simd, ["noise_batch"])
    evidence = f"`noise_batch` gains {times(batch['speedup'])}"
    alone = results.replication[results.replication["operation"] == "noise"]
    evidence += f", and one polynomial alone {times(alone['speedup'])}." if len(alone) else "."
    return decide(
        evidence,
        holds=batch["high"].max() <= _NOISE_CEILING,
        fails=batch["low"].max() > _NOISE_CEILING,
    )


def _across_parameter_sets(results: Results, operations: list[str]) -> pd.DataFrame:
    """Rows of `consistency`, with `widest`: the largest spread that the intervals allow."""
    cells = tested(results, results.roster.hand_simd, operations).groupby("operation")
    widest = cells["high"].max() / cells["low"].min() - 1
    rows = results.consistency[results.consistency["family"] == PUBLISHED.name]
    rows = rows.merge(widest.rename("widest").reset_index(), on="operation")
    if rows.empty:
        raise Unavailable("This run measured it in only one parameter set.")
    return rows


def _spreads(rows: pd.DataFrame) -> str:
    each = [
        f"`{row['operation']}` spreads by {row['spread']:.1%} "
        f"({'significant' if row['differs'] else 'no significant difference'})"
        for row in rows.to_dict("records")
    ]
    return "; ".join(each) + "."


def _parameter_free(results: Results) -> Finding:
    rows = _across_parameter_sets(results, ["invntt", "frommsg"])
    return decide(
        _spreads(rows),
        holds=rows["widest"].max() <= _VARIATION,
        fails=bool((rows["differs"] & (rows["spread"] > _VARIATION)).any()),
    )


def _ntt_differs(results: Results) -> Finding:
    rows = _across_parameter_sets(results, ["ntt"])
    differs = bool(rows["differs"].any())
    return decide(
        _spreads(rows),
        holds=differs,
        fails=not differs and rows["widest"].max() < published.NTT_SPREAD,
    )


CLAIMS = (
    MEMORY_BOUND,
    Claim(
        "noise_serial",
        "Noise sampling does not parallelise.",
        f"From `o3` to `{SIMD}` on all the noise of one encryption, every interval is below "
        f"the study's highest gain, {_NOISE_CEILING}×.",
        _noise_is_serial,
    ),
    Claim(
        "parameter_free",
        "Per-polynomial speedups hardly depend on the parameter set.",
        f"From `o3` to `{SIMD}`, the intervals of `invntt`, and those of `frommsg`, fit within "
        f"±{published.PARAMETER_VARIATION:.0%} across parameter sets.",
        _parameter_free,
    ),
    Claim(
        "ntt_differs",
        "The speedup of the NTT differs between parameter sets.",
        "Holds if a test over processes tells two sets apart. Fails if none does and the "
        f"intervals rule out the study's spread of {published.NTT_SPREAD:.0%}.",
        _ntt_differs,
    ),
    NTT_CACHE,
)
