"""The gate and the output files of `pqbench measure`."""

from collections.abc import Sequence

import pandas as pd

from pqbench.comparison.gate import judge
from pqbench.comparison.outcome import Comparison, Skip
from pqbench.comparison.output import Report
from pqbench.records.run import Run


def as_report(
    run: Run, comparisons: pd.DataFrame, remarks: Sequence[str], percent: float | None
) -> Report:
    """A variant that was left out fails the gate, whoever is at fault."""
    baseline, *candidates = run.setup.plan.variants
    skipped = (
        Skip("", "", skip.variant, "", f"was skipped: {skip.reason}") for skip in run.skipped
    )
    left_out = list(dict.fromkeys(skip.variant for skip in run.skipped))
    gate = None if percent is None else judge(comparisons, percent, left_out)
    names = (baseline, ", ".join(candidates))
    return Report.of(Comparison(*names, comparisons, tuple(skipped), tuple(remarks), gate))
