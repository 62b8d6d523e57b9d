"""The regression gate, for any table of comparisons."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from pqbench.errors import InputError
from pqbench.stats.verdicts import holm, verdict


@dataclass(frozen=True)
class Gate:
    percent: float
    tested: int
    untestable: int
    # Tested, and not shown to be slower; but the interval reaches past the limit.
    undecided: int
    regressions: tuple[str, ...]
    # What has no times to judge, because it failed or was refused.
    failures: tuple[str, ...]
    # How many benchmarks or variants only the baseline has. They do not fail the gate.
    # None: they were not counted.
    missing: int | None = None

    @property
    def passed(self) -> bool:
        return bool(self.tested) and not self.regressions and not self.failures


def require_percent(percent: float | None) -> None:
    if percent is not None and not 0 <= percent < math.inf:
        raise InputError(
            f"--fail-if-slower is {percent:g}. Give a percentage of 0 or more, such as 5."
        )


def judge(comparisons: pd.DataFrame, percent: float, failures: Sequence[str] = ()) -> Gate:
    """Finds the regressions. Any row can fail the gate, so Holm's correction runs over them all."""
    threshold = percent / 100
    tested = comparisons[comparisons["verdict"] != "untestable"]
    several = len(comparisons.drop_duplicates(["baseline", "candidate"])) > 1
    regressions, undecided = [], 0
    for row, p in zip(tested.to_dict("records"), holm(tested["p"]), strict=True):
        if verdict(row["low"], row["high"], p, threshold) == "slower":
            parts = (row["scheme"], row["operation"], row["candidate"] if several else "")
            regressions.append(" ".join(filter(None, parts)) or row["candidate"])
        elif row["low"] < 1 / (1 + threshold):
            undecided += 1
    untestable = len(comparisons) - len(tested)
    return Gate(percent, len(tested), untestable, undecided, tuple(regressions), tuple(failures))
