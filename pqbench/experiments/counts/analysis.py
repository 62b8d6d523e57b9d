"""Why a variant is faster: a speedup is fewer instructions, times less time for each.

Instructions here are retired ones, so that a rep loop does not count against the code that has it.
"""

from collections.abc import Iterator, Mapping
from statistics import geometric_mean
from typing import Any

import pandas as pd

from pqbench.analysis.families import family_of
from pqbench.analysis.results import Results, Row, table
from pqbench.analysis.variants import CHECKED_SUFFIX, PLAIN
from pqbench.experiments.counts import published as published_counts
from pqbench.records.counts import COUNTS
from pqbench.records.supplements import Supplement
from pqbench.schemes import SCHEMES, describe
from pqbench.variants import X86_64, platform_of

STEP, PEER, MANIFEST = "step", "peer", "manifest"
# The top of the ladder on x86, which stands beside PQMagic's code.
WIDEST = platform_of(X86_64).ladder[-1].name
_CELL = ["scheme", "operation", "variant"]
_Counts = Mapping[tuple[str, ...], Mapping[Any, Any]]


def explain(results: Results, supplements: Mapping[str, Supplement]) -> Results:
    """With the tables that rest on the counts."""
    found = supplements.get(COUNTS, Supplement())
    counts = _with_times(found.table, results.centres)
    cells = {tuple(row[name] for name in _CELL): row for row in counts.to_dict("records")}
    splits = table("mechanism", _splits(results, cells))
    return results.with_tables(
        counts=counts,
        mechanism=splits,
        mechanism_means=table("mechanism_means", _means(splits)),
        reductions=table("reductions", _reductions(results, cells)),
    )


def _group(scheme: str, operation: str) -> str:
    """Calls with key checks would count the same work twice."""
    return "checked" if operation.endswith(CHECKED_SUFFIX) else describe(scheme, operation).group


def _with_times(counts: pd.DataFrame, centres: pd.DataFrame) -> pd.DataFrame:
    if counts.empty:
        return table("counts")
    timed = centres[[*_CELL, "centre"]].merge(counts, on=_CELL)
    groups = list(map(_group, timed["scheme"], timed["operation"]))
    each = timed["centre"] / timed["retired_instructions"]
    error = timed["instructions_error"] / timed["instructions"]
    derived = timed.assign(group=groups, time_per_instruction=each, relative_error=error)
    return table("counts", derived)


def _contests(results: Results) -> Iterator[tuple[str, str, dict[Any, Any]]]:
    """Each speedup to be split: its kind, the baseline's operation, and its row."""
    roster = results.roster
    comparisons = results.comparisons.to_dict("records")
    for step in roster.steps:
        for row in comparisons:
            if (row["baseline"], row["candidate"]) == (step.baseline, step.candidate):
                yield STEP, row["operation"], row
    plain = results.league[results.league["league"] == PLAIN]
    entered = {(r.scheme, r.call, r.variant): str(r.operation) for r in plain.itertuples()}
    lesser = {unscheduled for unscheduled, _ in roster.scheduling_pairs}
    for row in results.standings.to_dict("records"):
        if row["league"] == PLAIN and row["variant"] not in lesser:
            pair = {"baseline": row["rival"], "candidate": row["variant"]}
            yield PEER, entered[row["scheme"], row["call"], row["rival"]], row | pair
    for row in comparisons:
        if row["candidate"] in roster.manifests:
            yield MANIFEST, row["operation"], row


def _splits(results: Results, cells: _Counts) -> Iterator[Row]:
    for kind, baseline_operation, row in _contests(results):
        before = cells.get((row["scheme"], baseline_operation, row["baseline"]))
        after = cells.get((row["scheme"], row["operation"], row["candidate"]))
        if before and after:
            fewer = before["retired_instructions"] / after["retired_instructions"]
            yield row | {
                "kind": kind,
                "group": after["group"],
                "fewer": fewer,
                "quicker": row["speedup"] / fewer,
                "quicker_low": row["low"] / fewer,
                "quicker_high": row["high"] / fewer,
            }


def _means(splits: pd.DataFrame) -> Iterator[Row]:
    """The fastest peer may differ from call to call, so such a row has `rivals` for a baseline."""
    keys = ["kind", "scheme", "group", "baseline", "candidate"]
    is_peer = splits["kind"] == PEER
    pooled = splits.assign(
        baseline=splits["baseline"].mask(is_peer, ""), rival=splits["baseline"].where(is_peer, "")
    )
    for key, rows in pooled.groupby(keys, sort=False):
        yield (
            dict(zip(keys, key, strict=True))
            | {"rivals": " ".join(dict.fromkeys(rows["rival"])), "cells": len(rows)}
            | {name: geometric_mean(rows[name]) for name in ("speedup", "fewer", "quicker")}
        )


def _reductions(results: Results, cells: _Counts) -> Iterator[Row]:
    """In the published parameter set where it was counted, else in the family's nearest."""
    for published in published_counts.REDUCTIONS:
        family = family_of(published.scheme)
        counted = [s for s, _, variant in cells if variant == WIDEST and s in SCHEMES]
        counted = [scheme for scheme in counted if family_of(scheme) is family]
        scheme = published.scheme if published.scheme in counted else next(reversed(counted), "")
        for index, call in enumerate(published_counts.CALLS[published.scheme]):
            stand_ins = published_counts.STAND_INS[published.baseline]
            peer = next((name for name in stand_ins if (scheme, call, name) in cells), None)
            ours = cells.get((scheme, call, WIDEST))
            if not peer or not ours:
                continue
            theirs = cells[scheme, call, peer]
            yield {
                **{"scheme": scheme, "operation": call, "baseline": peer, "candidate": WIDEST},
                "instructions": 1 - ours["retired_instructions"] / theirs["retired_instructions"],
                "branches": 1 - ours["branches"] / theirs["branches"],
                "memory_operands": 1 - ours["memory_operands"] / theirs["memory_operands"],
                "baseline_checks_key": results.roster.adds_check(scheme, call, peer),
                "published_scheme": published.scheme,
                "published_baseline": published.baseline,
                "published_instructions": published.instructions[index] / 100,
                "published_memory_operands": published.memory_operands[index] / 100,
            }
