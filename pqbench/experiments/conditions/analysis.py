"""What cold caches and fixed inputs do to a time, and how near SHAKE is to memory's bandwidth."""

import itertools
import math
from collections import defaultdict

import numpy as np
import pandas as pd

from pqbench.analysis.cells import Key
from pqbench.analysis.ratios import columns_of, with_holm
from pqbench.analysis.results import Row, table
from pqbench.records.run import NAME_COLUMNS, Run
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.stats.centres import Replicates
from pqbench.stats.ratios import location, ratio
from pqbench.stats.verdicts import holm, verdict
from pqbench.variants import BASELINE

# Each condition, and the one that differs from it in nothing else.
CONTROLS = {"fixed": "warm", "after_call": "single", "cold_data": "single", "cold": "single"}
# An entry of the matrix needs at least 384 bytes, and a SHAKE128 block has 168.
BLOCKS_PER_ENTRY = 3
_STATE_BYTES, _BLOCK_BYTES, _POLYNOMIAL_BYTES, _LINE_BYTES = 200, 168, 512, 64
_STREAM = (Key("", "read_memory", ""), "cold_data")

Times = dict[tuple[Key, str], Replicates]


def per_process(values: "pd.Series[float]") -> Replicates:
    """From one positive figure for each process, in their order."""
    return Replicates(np.log(values.to_numpy(float)), np.full(len(values), np.nan))


def conditions(run: Run, counters: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Three tables of results, by name."""
    times = _times(run)
    return {
        "conditions": _slowdowns(times),
        "ntt_spreads": _ntt_spreads(times),
        "bandwidth": _bandwidth(run, times, counters),
    }


def _times(run: Run) -> Times:
    """The time of one call, less the timer's overhead, which a single call cannot hide."""
    if "conditions" not in run.supplements or (raw := run.supplements["conditions"].table).empty:
        return {}
    raw = raw.assign(time=(raw["elapsed"] - raw["overhead"]) / raw["batch"])
    cells = raw.groupby([*NAME_COLUMNS, "condition"], sort=False)
    return {
        (Key(*map(str, key[:3])), str(key[3])): per_process(rows.sort_values("process")["time"])
        for key, rows in cells
        if (rows["time"] > 0).all()
    }


def _slowdowns(times: Times) -> pd.DataFrame:
    """`speedup` is the control's time over the condition's; `lead` is the speedup over `o3`."""
    rows: list[Row] = []
    for (key, condition), time in times.items():
        if (control := times.get((key, CONTROLS.get(condition, "")))) is None:
            continue
        change, lead = ratio(control, time), {}
        baseline = Key(key.scheme, key.operation, BASELINE)
        for name, wanted in (("lead", condition), ("control_lead", CONTROLS[condition])):
            other = times.get((baseline, wanted)) if key != baseline else None
            lead[name] = ratio(other, times[key, wanted]).estimate if other else math.nan
        rows.append(
            key._asdict()
            | {"condition": condition, "control": CONTROLS[condition]}
            | {"time": location(time).estimate, "control_time": location(control).estimate}
            | {"slowdown": 1 / change.estimate}
            | {"slowdown_low": 1 / change.high, "slowdown_high": 1 / change.low}
            | lead
            | columns_of(change)
        )
    if not rows:
        return table("conditions")
    return table("conditions", with_holm(pd.DataFrame(rows), ["variant", "condition"]))


def _ntt_spreads(times: Times) -> pd.DataFrame:
    """How unequally each condition slows ML-KEM's NTT in the parameter sets."""
    slowdowns: dict[tuple[str, str], dict[str, Replicates]] = defaultdict(dict)
    for (key, condition), time in times.items():
        control = times.get((key, CONTROLS.get(condition, "")))
        if key.operation == "ntt" and key.scheme in PARAMETERS and control:
            slowdowns[key.variant, condition][key.scheme] = time.over(control)
    rows = []
    for (variant, condition), sets in slowdowns.items():
        if tests := [ratio(*two) for two in itertools.combinations(sets.values(), 2)]:
            corrected = zip(tests, holm([test.p for test in tests]), strict=True)
            verdicts = {verdict(test.low, test.high, p) for test, p in corrected}
            rows.append(
                {"variant": variant, "condition": condition, "schemes": " ".join(sets)}
                | {"spread": max(max(t.estimate, 1 / t.estimate) for t in tests) - 1}
                | {"widest": max(max(t.high, 1 / t.low) for t in tests) - 1}
                | {"differs": bool(verdicts & {"faster", "slower"})}
                | {"processes": tests[0].processes}
            )
    return table("ntt_spreads", rows)


def _bandwidth(run: Run, times: Times, counters: pd.DataFrame) -> pd.DataFrame:
    """As if every state, block and polynomial of `gen_a` travelled to memory and back."""
    if _STREAM not in times:
        return table("bandwidth")
    stream, stream_bytes = times[_STREAM], run.supplements["conditions"].facts["stream_bytes"]
    counts = run.supplements["counts"].table if "counts" in run.supplements else pd.DataFrame()
    counted = counters[counters["event"] == "llc_misses"]
    rows: list[Row] = []
    for (key, condition), time in times.items():
        if (key.operation, condition) != ("gen_a", "warm") or key.scheme not in PARAMETERS:
            continue
        each = 2 * BLOCKS_PER_ENTRY * (_STATE_BYTES + _BLOCK_BYTES) + _POLYNOMIAL_BYTES
        moved = each * PARAMETERS[key.scheme].k ** 2
        found, scale = ratio(stream, time), moved / stream_bytes
        demand, share = moved / location(time).estimate, found.estimate * scale
        fewest_misses = _figure(counted, key, "low")
        rows.append(
            key._asdict()
            | {"bytes": moved, "demand": demand, "bandwidth": demand / share, "share": share}
            | {"low": found.low * scale, "high": found.high * scale, "processes": found.processes}
            | {"counted_misses": _figure(counted, key, "value")}
            | {"counted_share_low": fewest_misses * _LINE_BYTES / stream_bytes * found.low}
            | {"simulated_misses": _figure(counts, key, "simulated_ll_misses")}
        )
    return table("bandwidth", rows)


def _figure(rows: pd.DataFrame, key: Key, column: str) -> float:
    if rows.empty:
        return math.nan
    found = rows[(rows[list(NAME_COLUMNS)] == list(key)).all(axis=1)][column].dropna()
    return float(found.iloc[0]) if len(found) else math.nan
