"""Claims about how much each step gains."""

from collections.abc import Sequence
from statistics import geometric_mean

from pqbench.analysis import published
from pqbench.analysis.results import Results
from pqbench.analysis.variants import Pair
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis.claims.claim import (
    SIMD,
    Claim,
    Finding,
    count,
    decide,
    figure,
    names,
    tested,
    times,
)

_ALL_THE_COMPILER = ("o0", "o3")
_HAND_SIMD = ("o3", SIMD)
_ORDER_OF_MAGNITUDE = 10


def _in_range(
    key: str, subject: str, pair: Pair, operations: Sequence[str], bounds: tuple[float, float]
) -> Claim:
    low, high = bounds
    span = f"{low:g}–{high:g}×"

    def test(results: Results) -> Finding:
        # The study's AVX2 code has no lane scheduling, which changes whole calls alone.
        own = (pair[0], pair[1].replace(SIMD, results.roster.platform.simd))
        whole = pair == _HAND_SIMD and set(operations) <= set(published.WHOLE_CALLS)
        used = results.roster.as_published if whole else own
        rows = tested(results, used, operations)
        mean = geometric_mean(rows["speedup"])
        evidence = (
            f"{times(rows['speedup'])}, geometric mean {figure(mean)}×; "
            f"{count(rows['speedup'].between(low, high))} in the range."
        )
        if used != own:
            evidence = f"With `{used[1]}`: {evidence}"
        elif whole and results.roster.is_scheduled(own[1]):
            raise Unavailable(f"`{own[1]}` schedules its lanes, and the study's code does not.")
        # Means of the ends bound the mean's interval, however the cells are correlated.
        lowest, highest = geometric_mean(rows["low"]), geometric_mean(rows["high"])
        return decide(
            evidence, holds=low <= lowest and highest <= high, fails=highest < low or lowest > high
        )

    which = names(operations) if len(operations) <= 4 else "the study's operations"
    rule = (
        f"From `{pair[0]}` to `{pair[1]}` on {which}, the geometric mean speedup "
        f"and its interval lie within {span}."
    )
    return Claim(key, f"{subject} {span}.", rule, test)


def _vectoriser_adds_nothing(key: str, claim: str, pair: Pair) -> Claim:
    ceiling = published.AUTO_VECTORISATION[1]

    def test(results: Results) -> Finding:
        rows = tested(results, pair, published.ARITHMETIC)
        above = rows["low"] > ceiling
        best = rows["operation"].iloc[rows["speedup"].argmax()]
        evidence = (
            f"{times(rows['speedup'])}, highest on `{best}`; "
            f"{count(above)} wholly above {ceiling}×."
        )
        return decide(evidence, holds=rows["high"].max() <= ceiling, fails=bool(above.any()))

    rule = (
        f"From `{pair[0]}` to `{pair[1]}` on {names(published.ARITHMETIC)}, "
        f"every interval is below the study's highest gain, {ceiling}×."
    )
    return Claim(key, claim, rule, test)


def _hand_simd_dominates(results: Results) -> Finding:
    hand = tested(results, results.roster.hand_simd, published.ARITHMETIC)
    compiler = tested(results, _ALL_THE_COMPILER, published.ARITHMETIC)
    rows = hand.merge(compiler, on=["scheme", "operation"], suffixes=("", "_compiler"))
    if rows.empty:
        variants = names(["o0", *results.roster.hand_simd])
        raise Unavailable(f"No arithmetic operation was measured in {variants} alike.")
    ahead = rows["low"] > rows["high_compiler"].clip(lower=_ORDER_OF_MAGNITUDE)
    behind = rows["high"] < rows["low_compiler"].clip(lower=_ORDER_OF_MAGNITUDE)
    evidence = (
        f"{times(rows['speedup'])} by hand, {times(rows['speedup_compiler'])} from the compiler; "
        f"met in {count(ahead)}."
    )
    return decide(evidence, holds=bool(ahead.all()), fails=bool(behind.any()))


def _arithmetic_gains_most(results: Results) -> Finding:
    arithmetic, matrix, noise = (
        tested(results, results.roster.hand_simd, operations)
        for operations in (published.ARITHMETIC, ["gen_a"], ["noise"])
    )
    steps = ((arithmetic, matrix), (matrix, noise))
    return decide(
        f"Arithmetic {times(arithmetic['speedup'])}, `gen_a` {times(matrix['speedup'])}, "
        f"`noise` {times(noise['speedup'])}.",
        holds=all(more["low"].min() > less["high"].max() for more, less in steps),
        fails=any(more["high"].min() < less["low"].max() for more, less in steps),
    )


def _hand_simd_in_range(key: str, subject: str, operations: Sequence[str]) -> Claim:
    return _in_range(key, subject, _HAND_SIMD, operations, published.speedup_range(*operations))


CLAIMS = (
    _in_range(
        "optimiser",
        "The optimiser alone gives",
        ("o0", "o3-novec"),
        tuple(published.SPEEDUPS),
        published.OPTIMISER,
    ),
    _vectoriser_adds_nothing(
        "autovec",
        "Auto-vectorisation adds nothing to arithmetic, built as in the study.",
        ("o3-novec", "o3"),
    ),
    _vectoriser_adds_nothing(
        "autovec_fair",
        "Auto-vectorisation adds nothing to arithmetic, read as a claim about any build.",
        ("lto-novec", "lto"),
    ),
    Claim(
        "hand_simd",
        "Hand-written SIMD dominates the speedup of arithmetic.",
        f"On {names(published.ARITHMETIC)}, every interval from `o3` to `{SIMD}` is above "
        f"{_ORDER_OF_MAGNITUDE}× and above that from `o0` to `o3`.",
        _hand_simd_dominates,
    ),
    Claim(
        "ranking",
        "Arithmetic gains most from SIMD, the matrix less, and noise least.",
        f"From `o3` to `{SIMD}`, every arithmetic interval is above those of `gen_a`, "
        "and those are above those of `noise`.",
        _arithmetic_gains_most,
    ),
    _hand_simd_in_range("whole_kem", "Whole KEM calls gain", published.WHOLE_CALLS),
    _hand_simd_in_range("gen_a", "Expanding the matrix gains", ["gen_a"]),
)
