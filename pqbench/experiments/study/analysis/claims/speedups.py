"""Claims about how much each step gains. They are judged on the code that the study timed."""

from collections.abc import Sequence
from statistics import geometric_mean

import pandas as pd

from pqbench.analysis import published
from pqbench.analysis.results import Results
from pqbench.analysis.variants import Pair
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis.claims.claim import (
    BY_HAND,
    NO_VECTORISER,
    NOT_COMPARABLE,
    REFERENCE,
    TOLERANCE,
    UNOPTIMISED,
    Claim,
    Finding,
    decide,
    figure,
    names,
    tested,
    times,
)

_ORDER_OF_MAGNITUDE = 10


def _in_range(
    key: str, subject: str, pair: Pair, operations: Sequence[str], bounds: tuple[float, float]
) -> Claim:
    low, high = bounds[0] / TOLERANCE, bounds[1] * TOLERANCE

    def test(results: Results) -> Finding:
        rows = tested(results, pair, operations)
        evidence = f"{figure(geometric_mean(rows['speedup']))}× in geometric mean"
        evidence += f"; the range is {times(rows['speedup'])}." if len(rows) > 1 else "."
        evidence += _which_set(results, rows)
        # Means of the ends bound the mean's interval, however the cells are correlated.
        lowest, highest = geometric_mean(rows["low"]), geometric_mean(rows["high"])
        return decide(
            evidence,
            holds=low <= lowest and highest <= high,
            fails=highest < low or lowest > high,
        )

    which = names(operations) if len(operations) <= 4 else "the study's operations"
    rule = (
        f"From `{pair[0]}` to `{pair[1]}` on {which}, the geometric mean and its interval are "
        f"within a factor of {TOLERANCE} of that range."
    )
    return Claim(key, f"{subject} {bounds[0]:g}–{bounds[1]:g}×.", rule, test)


def _which_set(results: Results, rows: pd.DataFrame, subject: str = "That") -> str:
    """A sentence to append, if these rows have only one of the run's parameter sets."""
    measured = set(results.centres["scheme"]) & set(published.SCHEMES)
    if rows["scheme"].nunique() > 1 or len(measured) == 1:
        return ""
    return f" {subject} is for {rows['scheme'].iloc[0]}."


def _by_hand(key: str, subject: str, operations: Sequence[str]) -> Claim:
    return _in_range(key, subject, BY_HAND, operations, published.speedup_range(*operations))


def _vectoriser_adds_little(results: Results) -> Finding:
    rows = tested(results, (NO_VECTORISER, REFERENCE), published.ARITHMETIC)
    ceiling = published.AUTO_VECTORISATION[1]
    return decide(
        f"It gives {times(rows['speedup'])}.{_which_set(results, rows)}",
        holds=rows["high"].max() <= ceiling,
        fails=rows["low"].max() > ceiling,
    )


def _vectoriser_across_files(results: Results) -> Finding:
    rows = tested(results, ("lto-novec", "lto"), published.ARITHMETIC)
    evidence = f"The study made no such build. In ours it gives {times(rows['speedup'])}."
    return Finding(NOT_COMPARABLE, evidence)


def _hand_simd_dominates(results: Results) -> Finding:
    hand = tested(results, BY_HAND, published.ARITHMETIC)
    compiler = tested(results, (UNOPTIMISED, REFERENCE), published.ARITHMETIC)
    rows = hand.merge(compiler, on=["scheme", "operation"], suffixes=("", "_compiler"))
    if rows.empty:
        raise Unavailable("No arithmetic operation was measured in all three builds.")
    ahead = rows["low"] > rows["high_compiler"].clip(lower=_ORDER_OF_MAGNITUDE)
    behind = rows["high"] < rows["low_compiler"].clip(lower=_ORDER_OF_MAGNITUDE)
    evidence = (
        f"{times(hand['speedup'])} by hand, against {times(compiler['speedup'])} from the compiler."
    )
    evidence += _which_set(results, compiler, "The latter")
    return decide(evidence, holds=bool(ahead.all()), fails=bool(behind.any()))


def _arithmetic_gains_most(results: Results) -> Finding:
    arithmetic, matrix, noise = (
        tested(results, BY_HAND, operations)
        for operations in (published.ARITHMETIC, ["gen_a"], ["noise"])
    )
    steps = ((arithmetic, matrix), (matrix, noise))
    return decide(
        f"Arithmetic {times(arithmetic['speedup'])}, the matrix {times(matrix['speedup'])}, "
        f"noise {times(noise['speedup'])}.",
        holds=all(more["low"].min() > less["high"].max() for more, less in steps),
        fails=any(more["high"].min() < less["low"].max() for more, less in steps),
    )


CLAIMS = (
    _in_range(
        "optimiser",
        "The optimiser alone gives",
        (UNOPTIMISED, NO_VECTORISER),
        tuple(published.SPEEDUPS),
        published.OPTIMISER,
    ),
    Claim(
        "autovec",
        "Auto-vectorisation adds next to nothing to arithmetic.",
        f"From `{NO_VECTORISER}` to `{REFERENCE}` on {names(published.ARITHMETIC)}, every interval "
        f"is below the study's highest gain, {published.AUTO_VECTORISATION[1]}×.",
        _vectoriser_adds_little,
    ),
    Claim(
        "autovec_fair",
        "Our extension of that claim, to a build that inlines across files.",
        "None: it is no claim of the study's.",
        _vectoriser_across_files,
        is_main=False,
    ),
    Claim(
        "hand_simd",
        "Hand-written SIMD dominates the speedup of arithmetic.",
        f"On {names(published.ARITHMETIC)}, every interval from `{BY_HAND[0]}` to `{BY_HAND[1]}` "
        f"is above {_ORDER_OF_MAGNITUDE}×, and above that from `{UNOPTIMISED}` to `{REFERENCE}`.",
        _hand_simd_dominates,
    ),
    Claim(
        "ranking",
        "Arithmetic gains most from SIMD, the matrix less, and noise least.",
        f"From `{BY_HAND[0]}` to `{BY_HAND[1]}`, every arithmetic interval is above those of "
        "`gen_a`, and those are above those of `noise`.",
        _arithmetic_gains_most,
    ),
    _by_hand("arithmetic", "Arithmetic gains", published.ARITHMETIC),
    _by_hand("whole_kem", "Whole calls gain", published.WHOLE_CALLS),
    _by_hand("gen_a", "Expanding the matrix gains", ["gen_a"]),
    _by_hand("noise_serial", "One polynomial of noise gains only", ["noise"]),
)
