"""Which of the counts the exhibits show."""

import pandas as pd

from pqbench.analysis.results import Results
from pqbench.analysis.variants import AVX2, PQCLEAN
from pqbench.report.selection import in_plan_order, names, require, where
from pqbench.schemes import middle_sets
from pqbench.variants import BASELINE

NO_COUNTS = "the run has no counts of whole calls or of a manifest's functions"
CALLS = ("whole", "custom")
_MOST_SCHEMES, _MOST_CALLS = 2, 3


def shown_schemes(rows: pd.DataFrame) -> list[str]:
    """The middle parameter set of each family."""
    return middle_sets(names(rows, "scheme"))[:_MOST_SCHEMES]


def calls_by_scheme(rows: pd.DataFrame, reason: str = NO_COUNTS) -> dict[str, pd.DataFrame]:
    """For each scheme that is shown: its whole calls, or its first custom functions."""
    calls = require(where(rows, group=CALLS), reason)
    blocks = {scheme: where(calls, scheme=scheme) for scheme in shown_schemes(calls)}
    return {s: where(b, operation=names(b, "operation")[:_MOST_CALLS]) for s, b in blocks.items()}


def main_call(rows: pd.DataFrame) -> pd.DataFrame:
    """The middle one of a scheme's calls: encapsulation, or signing."""
    calls = names(rows, "operation")
    return where(rows, operation=calls[len(calls) // 2])


def variants(results: Results, rows: pd.DataFrame) -> list[str]:
    """All but the peers' further builds, unless one of those is a rival of ours."""
    roster, rivals = results.roster, set(results.mechanism["baseline"])
    rungs = {build for ours, build in PQCLEAN.items() if ours not in (BASELINE, AVX2)}
    further = rungs | {f"{name}-native" for name in roster.peers}
    present = in_plan_order(results, names(rows, "variant"))
    return [name for name in present if name not in further - rivals] or present
