"""The gate and the output files of `pqbench measure`."""

from collections.abc import Sequence

import pandas as pd

from pqbench.analysis.regression import judge
from pqbench.analysis.saved.outcome import Comparison, Skip
from pqbench.records.run import Run
from pqbench.report.comparison import Report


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
