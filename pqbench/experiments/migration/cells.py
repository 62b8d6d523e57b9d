"""The cells and ticks that the tables and figures of the experiments on migration share."""

import math

import pandas as pd

from pqbench.analysis.results import Results
from pqbench.records.migration import OPENSSL
from pqbench.report import grid
from pqbench.report.paper.phrases import duration
from pqbench.report.selection import Record, require
from pqbench.report.text import significant, times
from pqbench.variants import twin_of


def measured(results: Results, table: str, reason: str = "nothing was measured") -> pd.DataFrame:
    return require(results.table(table), reason)


def without_twins(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[[not twin_of(variant) for variant in rows["variant"]]]


def name_cell(row: Record) -> str:
    """OpenSSL's algorithms, and a KEM with one implementation, need no variant."""
    plain = row["variant"] == OPENSSL or row.get("kind") == "other"
    return grid.scheme_cell(row["scheme"]) + ("" if plain else f" {grid.name_cell(row['variant'])}")


def spread(row: Record, name: str) -> str:
    return grid.half_width(row[name], row[f"{name}_low"], row[f"{name}_high"])


def time_cell(seconds: float) -> str:
    return duration(seconds) if math.isfinite(seconds) else grid.ABSENT


def factor_cell(factor: float) -> str:
    return times(factor) if math.isfinite(factor) else grid.ABSENT


def whole_cell(number: float) -> str:
    return f"{number:,.0f}" if math.isfinite(number) else grid.ABSENT


def large_cell(number: float) -> str:
    """Such as 7.44 M."""
    if not math.isfinite(number):
        return grid.ABSENT
    size, prefix = next((s for s in ((1e9, "G"), (1e6, "M")) if number >= s[0]), (1e3, "k"))
    return f"{significant(number / size)}\u00a0{prefix}"


def seconds_tick(seconds: float) -> str:
    size, unit = next((s for s in ((1, "s"), (1e-3, "ms")) if seconds >= s[0]), (1e-6, "μs"))
    return f"{seconds / size:.6g} {unit}"
