"""Slowdown and throughput on many threads, and the balance of a KEM's calls."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np
import pandas as pd

from pqbench.analysis.results import Results
from pqbench.experiments.migration import published
from pqbench.experiments.migration.estimates import Seconds, located, one_each
from pqbench.records.migration import (
    KEM_CALLS,
    LONGEST_UNIT_SECONDS,
    MIXED,
    SLOW_SECONDS,
    SURVEY,
    TRIALS,
    UNPINNED,
)
from pqbench.records.provenance import Missing
from pqbench.records.run import Run
from pqbench.stats.centres import replicates
from pqbench.stats.verdicts import MIN_PROCESSES

CONTROL = "control"
_WORKLOADS = (*KEM_CALLS, MIXED)
_SUBJECT = ["scheme", "variant", "workload"]
_TRIAL = [*_SUBJECT, "threads", "placement", "cores", "smt", "mixed_cores"]
_FIGURES = ("mean_slowdown", "worst_slowdown", "throughput", "throughput_per_core")
_NOTE_FIGURES = ("min_of_means_seconds", "min_of_means_slowdown", "min_of_means_worst")
_T = TypeVar("_T")


def analyse(run: Run) -> Results:
    if run.samples.empty:
        return Results.of(run)
    balance = _balance(run)
    kems = list(zip(balance["scheme"], balance["variant"], strict=True))
    stored = [each.table for name, each in run.supplements.items() if name.startswith(TRIALS)]
    by_process = _by_process(pd.concat(stored)) if stored else pd.DataFrame(columns=_TRIAL)
    # A workload near the limit may have run in only some processes.
    enough = min(MIN_PROCESSES, len(run.processes))
    rows: list[dict[str, object]] = []
    missing = []
    for kem in kems:
        before = len(rows)
        own = by_process[(by_process["scheme"] == kem[0]) & (by_process["variant"] == kem[1])]
        for workload in _WORKLOADS:
            trials = own[own["workload"] == workload].groupby(_TRIAL)
            rows += [_row(trial) for _, trial in trials if len(trial) >= enough]
        if slow := [
            name for name in _WORKLOADS if all(r["workload"] != name for r in rows[before:])
        ]:
            reason = f"a single unit takes over {LONGEST_UNIT_SECONDS * 1e3:g} ms"
            missing.append(Missing(what=f"{kem[0]} on threads ({', '.join(slow)})", reason=reason))
    if not rows:
        return Results.of(run, {"balance": balance}, missing)
    crowds = pd.DataFrame(rows)
    tables = {"balance": balance, "crowds": crowds, "published": _beside_note(crowds)}
    return Results.of(run, tables, missing)


def _by_process(threads: pd.DataFrame) -> pd.DataFrame:
    """One row for each trial of each process: the median of its rounds.

    In a round, every figure is over the mean of that round's threads that ran alone.
    """
    if "round" not in threads:  # Format 1 has one.
        threads = threads.assign(round=0)
    threads = threads.assign(rate=threads["units"] / threads["window_ns"] * 1e9)
    is_alone = (threads["threads"] == 1) & ~threads["control"]
    key, speeds = ["process", "round", *_SUBJECT], ["rate", "quickest_ns"]
    alone = threads[is_alone].groupby(key, as_index=False)[speeds].mean()
    once = threads[is_alone].drop_duplicates(key).drop(columns=speeds).merge(alone, on=key)
    threads = pd.concat([once, threads[~is_alone]]).merge(alone, on=key, suffixes=("", "_alone"))
    threads = threads.assign(
        placement=threads["placement"].mask(threads["control"], CONTROL),
        slowdown=threads["rate_alone"] / threads["rate"],
        share=threads["rate"] / threads["rate_alone"],
        quickest=threads["quickest_ns"] / 1e9,
        by_note=threads["quickest_ns"] / threads["quickest_ns_alone"],
    )
    rounds = threads.groupby(["process", "round", *_TRIAL], as_index=False).agg(
        mean_slowdown=("slowdown", "mean"),
        worst_slowdown=("slowdown", "max"),
        throughput=("share", "sum"),
        per_second=("rate", "sum"),
        min_of_means_seconds=("quickest", "mean"),
        min_of_means_slowdown=("by_note", "mean"),
        min_of_means_worst=("by_note", "max"),
        block=("block", "min"),
        cpus=("cpu", "nunique"),
    )
    trials = rounds.groupby(["process", *_TRIAL], as_index=False).median().astype({"cpus": int})
    trials["cpus"] = trials["cpus"].mask(trials["placement"] == UNPINNED, trials["cores"])
    return trials.assign(throughput_per_core=trials["throughput"] / trials["cores"])


def _row(trial: pd.DataFrame) -> dict[str, object]:
    row: dict[str, object] = {name: trial[name].iloc[0] for name in [*_TRIAL, "cpus"]}
    for name in (*_FIGURES, "per_second", *_NOTE_FIGURES):
        row |= located(name, one_each(trial[name].dropna()))
    return row | {"block": int(trial["block"].median()), "processes": len(trial)}


def _balance(run: Run) -> pd.DataFrame:
    cells, rows = Seconds(run), []
    for scheme, variant in run.supplements[SURVEY].table[["scheme", "variant"]].to_numpy():
        if (scheme, variant, "keygen") not in cells:
            continue
        calls = {call: cells[scheme, variant, call] for call in KEM_CALLS}
        # A slow keygen is a search that ends by luck, and costs its mean.
        lucky = np.median(np.concatenate(calls["keygen"])) > SLOW_SECONDS
        keygen, encaps, decaps = (
            np.exp(replicates(times, "mean" if lucky and call == "keygen" else "middle", call).logs)
            for call, times in calls.items()
        )
        if lucky:
            # The geometric mean of means of a few keys each would fall short of it.
            keygen *= np.concatenate(calls["keygen"]).mean() / np.exp(np.log(keygen).mean())
        name, both, one = _nearest(published.BALANCES, scheme) or ("", np.nan, np.nan)
        rows.append(
            {"scheme": scheme, "variant": variant}
            | located("encaps_seconds", one_each(encaps))
            | located("decaps_ratio", one_each(decaps / encaps))
            | located("client_ratio", one_each((keygen + decaps) / encaps))
            | {"published": name, "published_decaps_ratio": one, "published_client_ratio": both}
        )
    return pd.DataFrame(rows)


def _beside_note(crowds: pd.DataFrame) -> pd.DataFrame:
    """Our trials with one and with two threads on every CPU, as the note's 8 and 16 were."""
    fitting = crowds[crowds["threads"] == crowds["cpus"]]
    cpus, rows = fitting["threads"].max(), []
    trial = ["scheme", "variant", "threads", "placement"]
    mixed = crowds[crowds["workload"] == MIXED].set_index(trial)["throughput_per_core"].to_dict()
    for row in crowds[crowds["workload"] == "decaps"].to_dict("records"):
        name, figures = _nearest(published.CROWDS, row["scheme"]) or ("", {})
        crowd = row["threads"] / cpus
        if crowd in figures and row["placement"] != CONTROL:
            per_core = mixed.get(tuple(row[column] for column in trial), np.nan)
            theirs = ("published_mean", "published_worst", "published_core_time")
            rows.append(
                row
                | {"core_time": 1 / per_core, "published": name}
                | dict(zip(theirs, figures[crowd], strict=True))
                | {"published_threads": int(8 * crowd)}
            )
    return pd.DataFrame(rows)


def _nearest(figures: Mapping[str, _T], scheme: str) -> _T | None:
    return next((found for start, found in figures.items() if scheme.startswith(start)), None)
