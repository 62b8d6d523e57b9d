"""The published study's claims, each judged by a stated rule. A new one is an entry in CLAIMS."""

import pandas as pd

from pqbench.analysis.results import Results, Row, table
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis.claims import causes, certainty, speedups
from pqbench.experiments.study.analysis.claims.claim import (
    NOT_COMPARABLE,
    REPLICATES,
    Claim,
    Finding,
)

CLAIMS = (*speedups.CLAIMS, *causes.CLAIMS, *certainty.CLAIMS)
# The column `outcome`, and so each `claim/` macro, has three values: these two, and "fails".
_OUTCOMES = {REPLICATES: "holds", NOT_COMPARABLE: "untestable"}


def judge(results: Results) -> pd.DataFrame:
    return table("claims", (_row(claim, results) for claim in CLAIMS))


def _row(claim: Claim, results: Results) -> Row:
    try:
        finding = claim.test(results)
    except Unavailable as reason:
        finding = Finding(NOT_COMPARABLE, str(reason))
    row = {"key": claim.key, "claim": claim.claim, "rule": claim.rule, "is_main": claim.is_main}
    return row | finding._asdict() | {"outcome": _OUTCOMES.get(finding.finding, "fails")}
