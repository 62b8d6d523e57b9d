"""Each key exchange's times, beside those of ML-KEM at its security level."""

from typing import Any, cast

import numpy as np
import pandas as pd

from pqbench.analysis.cells import clock_hz, mean_rate
from pqbench.analysis.ratios import columns_of, with_holm
from pqbench.analysis.results import Results
from pqbench.experiments.migration import published
from pqbench.experiments.migration.estimates import Seconds, located
from pqbench.records.migration import ESTIMATES, KEM_CALLS, SLOW_SECONDS, SURVEY
from pqbench.records.run import Run
from pqbench.schemes import DEFAULT_SCHEME
from pqbench.stats.centres import Replicates, replicates
from pqbench.stats.inputs import Floats
from pqbench.stats.means import studentised_interval
from pqbench.stats.ratios import location, ratio
from pqbench.stats.verdicts import MIN_PROCESSES

_OPERATIONS = (*KEM_CALLS, "derive", "seal", "open")
_REFERENCES = {112: "ML-KEM-512", 128: "ML-KEM-512", 256: "ML-KEM-1024"}
_NAME = ["scheme", "variant", "operation"]
_ESTIMATED = ["callgrind_instructions", "estimated_cycles"]
_UNCOMPARED = dict.fromkeys(("speedup", "low", "high", "p", "p_holm"), np.nan)


def analyse(run: Run) -> Results:
    if run.samples.empty:
        return Results.of(run)
    cells, survey = Seconds(run), run.supplements[SURVEY].table
    survey = survey.reindex(columns=list(dict.fromkeys([*survey, "overhead"])))
    # Within a level, in the order of the survey, which has our fastest ML-KEM first.
    survey = survey.sort_values("strength", key=lambda bits: bits.replace(0, 999), kind="stable")
    timed = {key[:2] for key in cells}
    exchanges = [e for e in survey.to_dict("records") if (e["scheme"], e["variant"]) in timed]
    leader = next((e["variant"] for e in exchanges if e["kind"] == "mlkem"), "")
    plan = run.setup.plan
    rows = [
        _row(cells, exchange, operation, leader, plan.rounds * plan.samples_per_round)
        for exchange in exchanges
        for operation in _OPERATIONS
        if (exchange["scheme"], exchange["variant"], operation) in cells
    ]
    times = with_holm(pd.DataFrame(rows), ["scheme", "variant"])
    times["verdict"] = times["verdict"].where(times["speedup"].notna(), "")
    rate = mean_rate(run.processes)
    times.insert(len(_NAME), "unit", run.unit)
    times.insert(len(_NAME), "centre", times["seconds"] * rate)
    times["cycles"] = times["seconds"] * clock_hz(run.setup, run.processes)
    times["published_overhead"] = times["scheme"].map(published.OVERHEADS)
    estimates = run.supplements[ESTIMATES].table if ESTIMATES in run.supplements else pd.DataFrame()
    simulated = estimates.reindex(columns=_NAME + _ESTIMATED).astype(dict.fromkeys(_NAME, str))
    times = times.merge(simulated, how="left", on=_NAME)
    times["estimate_over_time"] = times["estimated_cycles"] / times["cycles"].fillna(
        times["centre"]
    )
    return Results.of(run, {"times": times, "published": _beside_published(times, run, leader)})


def _row(
    cells: Seconds,
    exchange: dict[Any, Any],
    operation: str,
    leader: str,
    usual_samples: int,
) -> dict[str, object]:
    key = (exchange["scheme"], exchange["variant"], operation)
    pooled = np.concatenate(cells[key])
    slow = np.median(pooled) > SLOW_SECONDS
    # Such keys come from a search that ends by luck, so a typical time is not what they cost.
    by_mean = bool(slow) and operation == "keygen" and exchange["kind"] in ("rsa", "other")
    own = replicates(cells[key], "mean" if by_mean else "middle", " ".join(key))
    found = _pooled_mean(pooled) if by_mean else located("seconds", own)
    reference = _REFERENCES.get(exchange["strength"], DEFAULT_SCHEME)
    against = (reference, leader, "decaps" if operation == "derive" else operation)
    row = dict(zip(_NAME, key, strict=True)) | {
        **found,
        "per_second": 1 / found["seconds"],
        "statistic": "mean" if by_mean else "middle",
        "median_seconds": np.median(pooled),
        "longest_seconds": pooled.max(),
        "samples": pooled.size,
        "budgeted": pooled.size < len(own) * usual_samples,
        "reference": reference,
    }
    if against == key or against not in cells:
        row |= _UNCOMPARED | {"verdict": "", "processes": len(own), "warnings": []}
    else:
        row |= _compared(own, replicates(cells[against], "middle", reference), found, by_mean)
    row["warnings"] = [*cells.warnings_of(key, against), *cast(list[str], row["warnings"])]
    return row | exchange | {"quiet": key in cells.quiet}


def _pooled_mean(samples: Floats) -> dict[str, float]:
    """Luck outweighs all that differs between processes, so each key counts as a replicate."""
    low, high = studentised_interval(samples, 0)
    if samples.size < MIN_PROCESSES or not low > 0:
        low = high = np.nan
    return {"seconds": float(samples.mean()), "seconds_low": low, "seconds_high": high}


def _compared(
    own: Replicates, reference: Replicates, found: dict[str, float], by_mean: bool
) -> dict[str, object]:
    """`speedup` is that of ML-KEM over this algorithm."""
    columns = columns_of(ratio(own, reference))
    if by_mean:
        base = location(reference)
        ends = {"low": found["seconds_low"] / base.high, "high": found["seconds_high"] / base.low}
        columns |= {"speedup": found["seconds"] / base.estimate, "warnings": []} | ends
    return columns


def _beside_published(times: pd.DataFrame, run: Run, leader: str) -> pd.DataFrame:
    """Their ML-KEM was AVX2 or NEON code, so ours is the fastest that Callgrind could run."""
    ours = times[times["scheme"] == DEFAULT_SCHEME].dropna(subset="estimated_cycles")
    variant = next(iter(ours["variant"]), leader)
    chosen = times[(times["kind"] != "mlkem") | (times["variant"] == variant)]
    found = {(row["scheme"], row["operation"]): row for row in chosen.to_dict("records")}
    theirs = published.CALLGRIND.get(run.setup.host.architecture, {})
    rows = []
    for (scheme, operation), (instructions, cycles) in theirs.items():
        base = (DEFAULT_SCHEME, "decaps" if operation == "derive" else operation)
        own, reference = found.get((scheme, operation), {}), found.get(base, {})
        figures = {name: own.get(name, np.nan) for name in ("seconds", *_ESTIMATED)}
        rows.append(
            {"scheme": scheme, "operation": operation, "mlkem_variant": variant}
            | figures
            | {
                "time_factor": figures["seconds"] / reference.get("seconds", np.nan),
                "factor": figures["estimated_cycles"] / reference.get("estimated_cycles", np.nan),
                "published_instructions": instructions,
                "published_cycles": cycles,
                "published_factor": cycles / theirs[base][1],
            }
        )
    return pd.DataFrame(rows)
