"""The result of a comparison, ready to be shown."""

import math
from dataclasses import dataclass
from statistics import geometric_mean
from typing import NamedTuple

import pandas as pd

from pqbench.comparison.gate import Gate
from pqbench.stats.inputs import Floats

SIDES = ("baseline", "candidate")
COLUMNS = (
    *("scheme", "operation", *SIDES, "unit", "baseline_median", "candidate_median"),
    *("speedup", "low", "high", "verdict", "cliffs_delta", "log10_p", "processes", "warnings"),
    *("p", "p_holm"),
    *(f"{side}_{name}" for name in ("centre", "mean", "processes", "samples") for side in SIDES),
)


class Skip(NamedTuple):
    """What was not compared. A name that is unknown is empty."""

    scheme: str
    operation: str
    variant: str
    side: str
    # A clause that follows the name, such as "is only in the baseline".
    reason: str

    @property
    def name(self) -> str:
        return " ".join(filter(None, self[:3])) or "the unnamed values"


class Group(NamedTuple):
    """The rows of one scheme and one pair of variants."""

    scheme: str
    baseline: str
    candidate: str
    rows: pd.DataFrame
    geomean: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    baseline: str
    candidate: str
    # A name or unit that the files do not give is empty; an unknown number is NaN.
    comparisons: pd.DataFrame
    skipped: tuple[Skip, ...]
    # Those that hold for every row. Each row's `warnings` end with them too.
    warnings: tuple[str, ...]
    gate: Gate | None = None
    # For each row, the centres of the baseline's processes and of the candidate's, to be drawn.
    centres: tuple[tuple[Floats, Floats], ...] = ()

    @property
    def geomean(self) -> float:
        return _geomean(self.comparisons)

    @property
    def groups(self) -> list[Group]:
        grouped = self.comparisons.groupby(["scheme", *SIDES], sort=False)
        return [Group(str(s), str(b), str(c), rows, _geomean(rows)) for (s, b, c), rows in grouped]


def _geomean(rows: pd.DataFrame) -> float:
    """Of the rows that have a ratio, tested or not."""
    known = rows["speedup"].dropna()
    return geometric_mean(known) if len(known) else math.nan
