"""The two controls: identical code, which must not differ, and a planted slowdown, which must."""

import math

import pandas as pd

from pqbench.analysis.cells import Cells, distinct, split_cells
from pqbench.analysis.comparisons import between
from pqbench.analysis.precision import half_widths
from pqbench.analysis.ratios import columns_of, paired, with_holm
from pqbench.analysis.results import Row, table
from pqbench.records.run import Run
from pqbench.stats.verdicts import ALPHA, holm
from pqbench.variants import twin_of


def twins(comparisons: pd.DataFrame) -> pd.DataFrame:
    """Returns how often each twin was told from its original, where every difference is false."""
    controls = {
        name: between(comparisons, (original, name))
        for name in distinct(comparisons["candidate"])
        if (original := twin_of(name))
    }
    if controls:
        controls["all"] = pd.concat(controls.values())
    return table("twins", (_row(name, cells) for name, cells in controls.items()))


def _row(twin: str, cells: pd.DataFrame) -> Row:
    alarms = cells["verdict"].isin(["faster", "slower"]).sum()
    tested = (cells["verdict"] != "untestable").sum()
    pooled = (10 ** cells["log10_p"]).groupby(cells["candidate"].to_numpy()).transform(holm)
    return {
        "twin": twin,
        "cells": len(cells),
        "false_alarms": alarms,
        "false_alarm_rate": alarms / tested if tested else math.nan,
        "pooled_false_alarms": (cells["log10_p"] < math.log10(ALPHA)).sum(),
        # Like for like with the pooled test: neither corrected, and then both.
        "uncorrected_false_alarms": (cells["p"] < ALPHA).sum(),
        "corrected_pooled_false_alarms": (pooled < ALPHA).sum(),
        "largest_gap": (cells["speedup"] - 1).abs().max(),
        "median_half_width": half_widths(cells).dropna().median(),
        "noise_floor": (cells["speedup"] - 1).abs().quantile(0.95),
    }


def planted(run: Run, cells: Cells) -> pd.DataFrame:
    """Returns each twin with its planted slowdown against the original, and if it was found."""
    rows = []
    for key, slowed in split_cells(
        run, run.trusted & run.marked("planted") & ~run.marked("extra")
    ).items():
        original = cells.get(key._replace(variant=twin_of(key.variant) or ""))
        if original and (found := paired(original, slowed)):
            rows.append(key._asdict() | columns_of(found))
    if not rows:
        return table("planted")
    judged = with_holm(pd.DataFrame(rows), ["variant"])
    judged["slowdown"], judged["half_width"] = 1 / judged["speedup"] - 1, half_widths(judged)
    return table("planted", judged.assign(found=judged["verdict"] == "slower"))
