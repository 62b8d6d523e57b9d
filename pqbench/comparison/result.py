"""The result of a comparison, ready to be shown."""

import math
from dataclasses import dataclass
from statistics import geometric_mean
from typing import NamedTuple

import pandas as pd

from pqbench.comparison.gate import Gate
from pqbench.comparison.readers.series import Name
from pqbench.stats.inputs import Floats

SIDES = ("baseline", "candidate")
# Every comparison's rows have these, whether it was measured or read from files.
COMMON_COLUMNS = (
    *("scheme", "operation", *SIDES, "unit", "baseline_median", "candidate_median"),
    *("speedup", "low", "high", "verdict", "cliffs_delta", "log10_p", "processes", "warnings"),
    *("baseline_centre", "candidate_centre"),
)
# And those of a measured one have these.
MEASURED_COLUMNS = ("baseline_cycles", "candidate_cycles", "cycles_source", "quiet")
# The centres of the baseline's processes, and of the candidate's.
Centres = tuple[Floats, Floats]


class Skip(NamedTuple):
    """What was not compared. A name that is unknown is empty."""

    scheme: str
    operation: str
    variant: str
    # "baseline" or "candidate"; empty for a variant that could not be measured.
    side: str
    # With a side, a clause that follows the name, such as "is only in the baseline".
    reason: str

    @property
    def name(self) -> str:
        return str(Name(self.scheme, self.operation, self.variant))


class Group(NamedTuple):
    """The rows of one scheme and one pair of variants."""

    scheme: str
    baseline: str
    candidate: str
    rows: pd.DataFrame
    geomean: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The speedups of a candidate over a baseline, with all that a reader must know of them."""

    baseline: str
    candidate: str
    # A name or unit that the files do not give is empty; an unknown number is NaN.
    comparisons: pd.DataFrame
    skipped: tuple[Skip, ...]
    # Those that hold for every row.
    warnings: tuple[str, ...]
    gate: Gate | None = None
    # For each row, to be drawn.
    centres: tuple[Centres, ...] = ()
    # False where the rows are of several candidates, or of a call and its own parts.
    shows_means: bool = True
    # Of a measured one: the core's cycles in a second, at its usual clock.
    clock_hz: float = math.nan

    @property
    def geomean(self) -> float:
        """The geometric mean of the speedups; NaN if there is none."""
        return _geomean(self.comparisons)

    @property
    def groups(self) -> list[Group]:
        """The rows by scheme and pair of variants, in order of appearance."""
        grouped = self.comparisons.groupby(["scheme", *SIDES], sort=False)
        return [Group(str(s), str(b), str(c), rows, _geomean(rows)) for (s, b, c), rows in grouped]


def _geomean(rows: pd.DataFrame) -> float:
    """Of the rows that have a ratio, tested or not."""
    known = rows["speedup"].dropna()
    return geometric_mean(known) if len(known) else math.nan
