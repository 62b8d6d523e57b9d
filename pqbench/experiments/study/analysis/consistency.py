"""Whether work that is the same in every parameter set has the same speedup in each."""

import itertools
from collections import defaultdict

import pandas as pd

from pqbench.analysis.cells import Cell, Cells, Key, in_common
from pqbench.analysis.comparisons import between
from pqbench.analysis.results import table
from pqbench.analysis.variants import Pair
from pqbench.schemes import SCHEMES, describe
from pqbench.stats.ratios import Speedup, ratio
from pqbench.stats.verdicts import holm, verdict


def consistency(cells: Cells, comparisons: pd.DataFrame, pair: Pair) -> pd.DataFrame:
    """Tests every two parameter sets, with Holm's correction over the whole table."""
    speedups: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for row in between(comparisons, pair).to_dict("records"):
        if describe(row["scheme"], row["operation"]).parameter_free:
            family = SCHEMES[row["scheme"]].family
            speedups[family, row["operation"]][row["scheme"]] = row["speedup"]
    tests = [
        ((family, operation), _ratio_of_speedups(*shared))
        for (family, operation), schemes in speedups.items()
        for two in itertools.combinations(schemes, 2)
        if (shared := in_common(*(cells[Key(s, operation, v)] for s in two for v in pair)))
    ]
    differing = {
        subject
        for (subject, test), p in zip(tests, holm([test.p for _, test in tests]), strict=True)
        if verdict(test.low, test.high, p) in ("faster", "slower")
    }
    rows = [
        {
            "operation": operation,
            "baseline": pair[0],
            "candidate": pair[1],
            "lowest": min(found.values()),
            "highest": max(found.values()),
            "spread": max(found.values()) / min(found.values()) - 1,
            "differs": (family, operation) in differing,
            "family": family,
        }
        for (family, operation), found in speedups.items()
        if len(found) > 1
    ]
    return table("consistency", rows)


def _ratio_of_speedups(*cells: Cell) -> Speedup:
    baseline, candidate, other_baseline, other_candidate = (cell.replicates for cell in cells)
    return ratio(baseline.over(candidate), other_baseline.over(other_candidate))
