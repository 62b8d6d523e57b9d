"""Speedups beside the published ones."""

import pandas as pd

from pqbench.analysis import published
from pqbench.analysis.comparisons import between
from pqbench.analysis.results import table
from pqbench.analysis.variants import Pair


def replication(comparisons: pd.DataFrame, pair: Pair) -> pd.DataFrame:
    theirs = pd.DataFrame(
        {"scheme": scheme, "operation": operation, "published": figure}
        for operation, figures in published.SPEEDUPS.items()
        for scheme, figure in zip(published.SCHEMES, figures, strict=True)
    )
    both = between(comparisons, pair).merge(theirs, on=["scheme", "operation"])
    return table("replication", both.assign(ratio=both["speedup"] / both["published"]))
