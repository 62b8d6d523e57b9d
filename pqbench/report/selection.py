"""Which rows of the results an exhibit shows, and the reason when there are none."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pqbench.analysis.families import FAMILIES, Family, family_of, leading
from pqbench.analysis.results import Results
from pqbench.analysis.variants import AVX2, CHECKED, FIXED, NATIVE, PLAIN, PQCLEAN, PREPARED, Pair
from pqbench.errors import Unavailable
from pqbench.report.text import code, listing, literal
from pqbench.variants import BASELINE, KNOWN, Step, twin_of

DIFFERENT = ("faster", "slower")
NO_STEPS = "the run measures no two neighbours on the ladder of variants"
NO_REBUILDS = "the run has one compiler and no flag set"
NO_TWINS = "the run measures no twin beside its original"
NO_RIVALS = "the run sets no hand-written variant or manifest against a peer on whole calls"
_LEAGUES = {PLAIN: "without key checks", CHECKED: "with key checks", PREPARED: "with prepared keys"}
FIELDS = {NATIVE: "native", FIXED: "non-native"}
STARRED = "A star marks answers that could not be checked, or a call that checks its key."
_LONGEST_NAME = 26

# One row of a table of results, by column.
Record = dict[Any, Any]


def records(rows: pd.DataFrame) -> list[Record]:
    return rows.to_dict("records")


def keyed(rows: pd.DataFrame, *columns: str) -> dict[tuple[str, ...], Record]:
    return {tuple(row[column] for column in columns): row for row in records(rows)}


def names(rows: pd.DataFrame, column: str) -> list[str]:
    """The column's distinct values, in order of appearance."""
    return list(dict.fromkeys(rows[column]))


def where(rows: pd.DataFrame, **wanted: str | Sequence[str]) -> pd.DataFrame:
    for column, values in wanted.items():
        rows = rows[rows[column].isin([values] if isinstance(values, str) else values)]
    return rows


def require(rows: pd.DataFrame, reason: str) -> pd.DataFrame:
    if rows.empty:
        raise Unavailable(reason)
    return rows


def prefer(available: Sequence[str], favourites: Iterable[str], count: int) -> list[str]:
    """At most `count` of `available`, the favourites first."""
    ranked = dict.fromkeys([*(name for name in favourites if name in available), *available])
    return list(ranked)[:count]


def shorten(name: str) -> str:
    """A name that fits a label or a column; the CSV has it whole."""
    half = (_LONGEST_NAME - 3) // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[:half]}...{name[-half:]}"


def lead_scheme(rows: pd.DataFrame) -> str:
    return leading(rows["scheme"])


def family(results: Results) -> Family:
    """That of an exhibit which sees one family."""
    return family_of(lead_scheme(results.centres))


def league_title(subject: str, family_name: str, league: str) -> str:
    """Where a family has no key checks, its league of calls from bytes needs no name."""
    is_named = league == PREPARED or FAMILIES[family_name].checked_forms
    return f"{subject} {_LEAGUES[league]}" if is_named else subject


def in_plan_order(results: Results, variants: Iterable[str]) -> list[str]:
    present = list(variants)
    return prefer(present, results.setup.plan.variants, len(present))


def without_twins(results: Results, rows: pd.DataFrame, column: str = "variant") -> list[str]:
    """The variants in a column; twins only if there is nothing else."""
    variants = in_plan_order(results, names(rows, column))
    return [variant for variant in variants if twin_of(variant) is None] or variants


def without_peers(results: Results, rows: pd.DataFrame, column: str = "variant") -> list[str]:
    """As `without_twins`; peers have exhibits of their own, unless there is nothing else."""
    variants = without_twins(results, rows, column)
    return [variant for variant in variants if variant not in results.roster.peers] or variants


def featured(results: Results, rows: pd.DataFrame) -> list[str]:
    """The baseline, the top portable variant of the ladder, and all that is not portable C."""
    variants = without_peers(results, rows)
    portable = [v.name for v in KNOWN.values() if not v.hand_written and v.name in variants]
    return [v for v in variants if v not in portable or v in (BASELINE, portable[-1])]


def contenders(results: Results, rows: pd.DataFrame) -> list[str]:
    """The baseline, each back end at its best, the manifests, and their rivals in these cells."""
    roster = results.roster
    met = where(results.standings, scheme=names(rows, "scheme"), call=names(rows, "operation"))
    ours = [BASELINE, *roster.best_written, *roster.manifests]
    wanted = [*ours, *where(met, variant=ours)["rival"]]
    present = without_twins(results, rows)
    return [name for name in dict.fromkeys(wanted) if name in present] or present


def first_hand_written(results: Results) -> str | None:
    """`avx2` or `neon`, or else the first hand-written variant that met the baseline."""
    compared = names(where(results.comparisons, baseline=BASELINE), "candidate")
    written = [results.roster.platform.simd, *results.roster.hand_written]
    return next((name for name in written if name in compared), None)


def hand_written(results: Results) -> tuple[str, pd.DataFrame]:
    """That variant, and its comparisons with the baseline."""
    variant = first_hand_written(results)
    if variant is None:
        raise Unavailable(why_not_compared(results, *results.roster.hand_simd))
    return variant, where(results.comparisons, baseline=BASELINE, candidate=variant)


def why_not_compared(results: Results, *variants: str) -> str:
    for skip in results.skipped:
        if skip.variant in variants:
            return f"{code(skip.variant)} was skipped ({literal(skip.reason.rstrip('.'))})"
    return f"the run does not measure both {listing(map(code, variants))}"


def pairs(rows: pd.DataFrame) -> list[Pair]:
    return list(dict.fromkeys(zip(rows["baseline"], rows["candidate"], strict=True)))


def measured_steps(results: Results) -> list[Step]:
    compared = pairs(results.overview)
    return [step for step in results.roster.steps if (step.baseline, step.candidate) in compared]


def needs_care(results: Results, cell: Record, *variants: str) -> bool:
    """Whether a figure must mark the cell: see STARRED."""
    roster, scheme, operation = results.roster, cell["scheme"], cell["operation"]
    return any(
        operation in roster.build(scheme, name).unchecked
        or roster.adds_check(scheme, operation, name)
        for name in variants
    )


def manifest_rows(results: Results) -> pd.DataFrame:
    """The comparisons with a manifest on either side, twins apart."""
    roster = results.roster
    rows = where(results.comparisons, candidate=roster.entrants)
    theirs = rows["baseline"].isin(roster.manifests) | rows["candidate"].isin(roster.manifests)
    return require(rows[theirs], "the run compares no manifest with anything")


def league_rows(results: Results) -> pd.DataFrame:
    """The leagues, without the builds that only serve a ladder."""
    roster, rows = results.roster, results.league
    if not results.has_league:
        raise Unavailable("the run sets no peer or manifest against others on whole calls")
    rungs = {build for ours, build in PQCLEAN.items() if ours not in (BASELINE, AVX2)}
    peers = [name for name in roster.peers if name not in rungs]
    return where(rows, variant=[*featured(results, rows), *peers, *names(rows, "leader")])


def by_lag(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of a league, the entrants ordered by their mean distance from the leaders."""
    lags = rows.assign(lag=np.log(rows["speedup"])).groupby("variant")["lag"].transform("mean")
    return rows.loc[lags.sort_values(kind="stable").index]


def against_one_baseline(rows: pd.DataFrame, favourites: Sequence[str]) -> tuple[str, pd.DataFrame]:
    """The comparisons, twins apart, that share the most favoured baseline."""
    real = [name for name in names(rows, "candidate") if twin_of(name) is None]
    rows = require(where(rows, candidate=real), "the run compares no two variants on these calls")
    baseline = prefer(names(rows, "baseline"), favourites, 1)[0]
    return baseline, where(rows, baseline=baseline)
