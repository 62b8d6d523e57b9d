"""What a claim is, and the steps that the rules share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from pqbench.analysis import published
from pqbench.analysis.comparisons import between
from pqbench.analysis.results import Results
from pqbench.analysis.variants import PQCLEAN, Pair
from pqbench.errors import Unavailable
from pqbench.stats.verdicts import MIN_PROCESSES

REPLICATES, DIFFERS = "replicates", "differs in size"
UNSUPPORTED, NOT_COMPARABLE = "explanation not supported", "not comparable"
# Speedups on another processor agree with the published ones if they are within this factor.
TOLERANCE = 1.25
# The study timed pq-crystals' code, which PQClean keeps. These are its four builds.
UNOPTIMISED, NO_VECTORISER, REFERENCE, VECTOR = (
    PQCLEAN[v] for v in ("o0", "o3-novec", "o3", "avx2")
)
BY_HAND = (REFERENCE, VECTOR)


class Finding(NamedTuple):
    finding: str
    evidence: str


@dataclass(frozen=True)
class Claim:
    key: str
    claim: str
    rule: str
    # Raises Unavailable, with the reason, if the run cannot be compared with the study.
    test: Callable[[Results], Finding]
    # The paper shows it, and not only the supplement.
    is_main: bool = True


def decide(evidence: str, *, holds: bool, fails: bool, otherwise: str = DIFFERS) -> Finding:
    if fails:
        return Finding(otherwise, evidence)
    if holds:
        return Finding(REPLICATES, evidence)
    return Finding(NOT_COMPARABLE, f"{evidence} The intervals do not decide it.")


def tested(results: Results, pair: Pair, operations: Sequence[str]) -> pd.DataFrame:
    """The comparisons, in the study's schemes, that have enough processes for a verdict."""
    rows = between(results.comparisons, pair)
    rows = rows[rows["scheme"].isin(published.SCHEMES) & rows["operation"].isin(operations)]
    if rows.empty:
        measured = set(results.centres["variant"])
        if absent := [variant for variant in pair if variant not in measured]:
            if set(absent) <= set(PQCLEAN.values()):
                raise Unavailable("This run did not time the study's code, which PQClean keeps.")
            raise Unavailable(f"This run did not measure {names(absent, 'or')}.")
        which = names(operations, "or") if len(operations) <= 4 else "the study's operations"
        raise Unavailable(f"This run did not measure {which} of ML-KEM in both {names(pair)}.")
    if (rows["verdict"] == "untestable").all():
        raise Unavailable(
            f"This run has fewer than the {MIN_PROCESSES} processes that a test needs."
        )
    return rows[rows["verdict"] != "untestable"]


def names(items: Iterable[str], joint: str = "and") -> str:
    *others, last = (f"`{item}`" for item in dict.fromkeys(items))
    return f"{', '.join(others)} {joint} {last}" if others else last


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{value:,.0f}" if value >= 99.95 else f"{value:#.3g}"


def times(values: Iterable[float]) -> str:
    """The range of some speedups."""
    ordered = sorted(values)
    return "–".join(dict.fromkeys([figure(ordered[0]), figure(ordered[-1])])) + "×"


def count(met: "pd.Series[bool]") -> str:
    return f"{met.sum()} of {len(met)} {'case' if len(met) == 1 else 'cases'}"
