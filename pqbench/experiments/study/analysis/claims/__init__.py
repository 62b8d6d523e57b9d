"""The published study's claims, each judged by a stated rule. A new one is an entry in CLAIMS."""

import pandas as pd

from pqbench.analysis.results import Results, Row, table
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis.claims import causes, certainty, speedups
from pqbench.experiments.study.analysis.claims.claim import SIMD, Claim, Finding

CLAIMS = (*speedups.CLAIMS, *certainty.CLAIMS, *causes.CLAIMS)


def judge(results: Results) -> pd.DataFrame:
    return table("claims", (_row(claim, results) for claim in CLAIMS))


def _row(claim: Claim, results: Results) -> Row:
    try:
        finding = claim.test(results)
    except Unavailable as reason:
        finding = Finding("untestable", str(reason))
    rule = claim.rule.replace(SIMD, results.roster.platform.simd)
    return {"key": claim.key, "claim": claim.claim, "rule": rule, **finding._asdict()}
