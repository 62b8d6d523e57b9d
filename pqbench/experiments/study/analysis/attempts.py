"""Calls whose input decides their work, as in signing: their times by stratum, and their tails."""

import math

import numpy as np
import pandas as pd

from pqbench.analysis.cells import at_usual_clock
from pqbench.analysis.centres import single_calls
from pqbench.analysis.results import Row, table
from pqbench.records.run import Run
from pqbench.schemes import describe
from pqbench.stats.inputs import Floats


def stratify(run: Run) -> dict[str, pd.DataFrame]:
    """Two tables of results, by name. Both pool the processes, so they describe and do not test."""
    strata: list[Row] = []
    tails: list[Row] = []
    for key, at in single_calls(run).items():
        if describe(key.scheme, key.operation).stratum:
            stratum = run.raw["stratum"].to_numpy()[at]
            cell = pd.DataFrame({"stratum": stratum, "value": at_usual_clock(run, at)})
            layers = _layers(cell[cell["stratum"] > 0])
            strata += [key._asdict() | layer for layer in layers]
            tails.append(key._asdict() | _tail(cell["value"]) | _line(layers))
    return {"strata": table("strata", strata), "tails": table("tails", tails)}


def _layers(labelled: pd.DataFrame) -> list[dict[str, float]]:
    strata, values = labelled["stratum"].to_numpy(), labelled["value"].to_numpy()
    return [
        {"stratum": stratum, "samples": samples, "share": samples / len(strata)}
        | _quantiles(values[strata == stratum], p05=0.05, median=0.5, p95=0.95)
        for stratum, samples in zip(*np.unique(strata, return_counts=True), strict=True)
    ]


def _tail(times: "pd.Series[float]") -> dict[str, float]:
    found = _quantiles(np.asarray(times, np.float64), median=0.5, p99=0.99, longest=1)
    return found | {"samples": len(times), "mean": times.mean()}


def _quantiles(times: Floats, **levels: float) -> dict[str, float]:
    return dict(zip(levels, np.quantile(times, list(levels.values())), strict=True))


def _line(layers: list[dict[str, float]]) -> dict[str, float]:
    """Least squares through the medians, which ignore interrupts, weighted by their shares."""
    strata, medians, shares = (
        np.array([layer[name] for layer in layers]) for name in ("stratum", "median", "share")
    )
    found = dict.fromkeys(
        ("mean_stratum", "highest_stratum", "undisturbed", "each", "fixed"), math.nan
    )
    if layers:
        found |= {"mean_stratum": strata @ shares, "highest_stratum": strata.max()}
        # The mean, had every call taken the median time of its stratum.
        found["undisturbed"] = medians @ shares
    if len(layers) > 1:
        found["each"], found["fixed"] = np.polyfit(strata, medians, 1, w=np.sqrt(shares))
    return found
