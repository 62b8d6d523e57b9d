"""One variant against another, cell by cell."""

from collections.abc import Sequence

import pandas as pd

from pqbench.analysis.cells import Cell, Cells, Key, in_common, split_cells
from pqbench.analysis.ratios import columns_of, speedup_of, with_holm
from pqbench.analysis.results import Row, table
from pqbench.analysis.variants import Pair, RunVariants
from pqbench.records.provenance import Setup
from pqbench.records.run import Run
from pqbench.schemes import describe
from pqbench.stats.ranks import dominance, mann_whitney

_OTHER_WORK = "The work differs between variants, so this ratio of times is no speedup."


def compare(run: Run, pairs: Sequence[Pair]) -> pd.DataFrame:
    """The `comparisons` table for pairs of baseline and candidate, over the cells both have.

    An operation whose work differs between variants is left out, unless the plan names it.
    """
    return compare_cells(comparable(split_cells(run), run.setup.plan.operations), pairs, run.setup)


def comparable(cells: Cells, also: Sequence[str] = ()) -> Cells:
    return {
        key: cell
        for key, cell in cells.items()
        if describe(key.scheme, key.operation).comparable or key.operation in also
    }


def between(comparisons: pd.DataFrame, pair: Pair) -> pd.DataFrame:
    """The rows of one pair."""
    return comparisons[(comparisons["baseline"] == pair[0]) & (comparisons["candidate"] == pair[1])]


def compare_cells(cells: Cells, pairs: Sequence[Pair], setup: Setup) -> pd.DataFrame:
    rows = []
    for scheme, operation in dict.fromkeys(key[:2] for key in cells):
        for pair in dict.fromkeys(pairs):
            keys = [Key(scheme, operation, variant) for variant in pair]
            measured = [cells[key] for key in keys if key in cells]
            if len(measured) == 2 and (both := in_common(*measured)):
                rows.append(_row(both[0], both[1], setup))
    return table("comparisons", with_holm(table("comparisons", rows), ["baseline", "candidate"]))


def with_cautions(comparisons: pd.DataFrame, roster: RunVariants) -> pd.DataFrame:
    """Adds to each row what the correctness check and the manifests say of its two sides."""
    rows = comparisons.to_dict("records")
    for row in rows:
        cell, pair = (row["scheme"], row["operation"]), (row["baseline"], row["candidate"])
        cautions = [caution for side in pair for caution in roster.cautions(*cell, side, side)]
        if checker := roster.sole_checker(*cell, pair):
            cautions.append(f"Only {checker} checks the key in this call.")
        row["warnings"] = [*cautions, *row["warnings"]]
        row["unchecked"] = any(cell[1] in roster.build(cell[0], side).unchecked for side in pair)
    return table("comparisons", pd.DataFrame(rows))


def _row(baseline: Cell, candidate: Cell, setup: Setup) -> Row:
    """With the verdict that it would have alone."""
    found = speedup_of(baseline, candidate)
    first, second = baseline.pooled, candidate.pooled
    pooled_test = mann_whitney(first, second)
    effect = dominance(list(baseline.processes.values()), list(candidate.processes.values()))
    scheme, operation, _ = baseline.key
    cautions = [] if describe(scheme, operation).comparable else [_OTHER_WORK]
    return columns_of(found, cautions) | {
        "scheme": scheme,
        "operation": operation,
        "baseline": baseline.key.variant,
        "candidate": candidate.key.variant,
        "unit": setup.timer.unit,
        "baseline_median": baseline.median,
        "candidate_median": candidate.median,
        "baseline_centre": baseline.centre,
        "candidate_centre": candidate.centre,
        "baseline_cycles": baseline.cycles,
        "candidate_cycles": candidate.cycles,
        "cycles_source": setup.cycles_source,
        "quiet": baseline.quiet,
        "cliffs_delta": effect.delta,
        "delta_low": effect.low,
        "delta_high": effect.high,
        "magnitude": effect.magnitude,
        "u": pooled_test.u,
        "log10_p": pooled_test.log10_p,
        "unchecked": False,
    }
