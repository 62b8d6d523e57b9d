"""Hardware events and energy for each call, with the process as the unit of replication."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pqbench.analysis.cells import Key
from pqbench.analysis.results import Row, table
from pqbench.experiments.conditions.analysis import conditions, per_process
from pqbench.records.run import NAME_COLUMNS, Run
from pqbench.stats.means import percentile_interval
from pqbench.stats.ratios import ratio
from pqbench.variants import BASELINE


def hardware(run: Run) -> dict[str, pd.DataFrame]:
    """The tables of results that come from `counters`, `energy` and `conditions`, by name."""
    counters = _counters(run)
    return {"counters": counters, "energy": _energy(run), **conditions(run, counters)}


def _counters(run: Run) -> pd.DataFrame:
    raw = _supplement(run, "counters")
    if raw.empty:
        return table("counters")
    raw = raw.assign(value=(raw["count"] - raw["control"]) / raw["calls"])
    rows: list[Row] = []
    for key, cell in _cells(raw):
        events = cell.pivot(index="process", columns="event", values="value")
        if {"cycles", "instructions"} <= set(events) and not (events["cycles"] <= 0).any():
            events["ipc"] = events["instructions"] / events["cycles"]
        rows += [
            key._asdict() | {"event": event, "processes": len(values)} | _mean(values)
            for event in events
            if len(values := events[event].dropna())
        ]
    return table("counters", rows)


def _energy(run: Run) -> pd.DataFrame:
    """`edp` is the energy-delay product of one call; `saving` is `o3`'s energy over this."""
    raw = _supplement(run, "energy")
    if raw.empty:
        return table("energy")
    net = (raw["joules"] - raw["idle_watts"] * raw["seconds"]) / raw["calls"]
    raw = raw.assign(net=net, time=raw["seconds"] / raw["calls"]).set_index("process")
    zones = {
        (key, zone): rows.sort_index()
        for key, cell in _cells(raw)
        for zone, rows in cell.groupby("zone", sort=False)
    }
    return table(
        "energy",
        (
            key._asdict()
            | {"zone": zone, "processes": len(rows), "seconds": rows["time"].mean()}
            | {"watts": (rows["joules"] / rows["seconds"]).mean()}
            | {"idle_watts": rows["idle_watts"].mean()}
            | _mean(rows["net"], ("joules", "low", "high"))
            | _mean(rows["net"] * rows["time"], ("edp", "edp_low", "edp_high"))
            | _saving(zones.get((key._replace(variant=BASELINE), zone)), rows)
            for (key, zone), rows in zones.items()
        ),
    )


def _saving(baseline: pd.DataFrame | None, candidate: pd.DataFrame) -> dict[str, float]:
    """Energy that some process could not tell from idling has no ratio."""
    names = ("saving", "saving_low", "saving_high")
    if baseline is None or baseline is candidate:
        return dict.fromkeys(names, math.nan)
    if min(baseline["net"].min(), candidate["net"].min()) <= 0:
        return dict.fromkeys(names, math.nan)
    found = ratio(per_process(baseline["net"]), per_process(candidate["net"]))
    return dict(zip(names, (found.estimate, found.low, found.high), strict=True))


def _mean(
    values: "pd.Series[float]", names: tuple[str, ...] = ("value", "low", "high")
) -> dict[str, float]:
    """Not on logarithms: once a control is subtracted, a figure may be zero or less."""
    bounds = percentile_interval([np.asarray(values, np.float64)], 0)
    return dict(zip(names, (float(values.mean()), *bounds), strict=True))


def _cells(raw: pd.DataFrame) -> Iterator[tuple[Key, pd.DataFrame]]:
    for key, rows in raw.groupby(list(NAME_COLUMNS), sort=False):
        yield Key(*map(str, key)), rows


def _supplement(run: Run, name: str) -> pd.DataFrame:
    return run.supplements[name].table if name in run.supplements else pd.DataFrame()
