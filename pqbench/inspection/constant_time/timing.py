"""The fixed-against-random timing test, after dudect (Reparaz, Balasch and Verbauwhede)."""

import numpy as np
from numpy.typing import NDArray

from pqbench.inspection.constant_time.outcome import Outcome
from pqbench.inspection.monitor import Monitor
from pqbench.schemes.workload import SecretCalls

THRESHOLD = 10
# Interrupts lengthen a few samples greatly, so the test is repeated on the fastest shares.
_CROPS = (1, 0.99, 0.9, 0.75, 0.5, 0.25)
_FEWEST_IN_A_CLASS = 100
# A leak shows in every process. The luck of one layout does not.
_PROCESSES = 3


def largest_t(ticks: NDArray[np.float64], is_random: NDArray[np.bool_]) -> tuple[float, float]:
    """Welch's |t| at the crop where it is largest, and there the random class's extra ticks."""
    found = [(0.0, 0.0)]
    for limit in np.quantile(ticks, _CROPS):
        fixed, random = (ticks[(ticks <= limit) & side] for side in (~is_random, is_random))
        if min(len(fixed), len(random)) >= _FEWEST_IN_A_CLASS:
            # Rounding to whole ticks adds 1/12, which keeps tied samples from a variance of 0.
            variance = sum((side.var(ddof=1) + 1 / 12) / len(side) for side in (fixed, random))
            extra = float(random.mean() - fixed.mean())
            found.append((abs(extra) / variance**0.5, extra))
    return max(found)


def check_timing(monitor: Monitor, case: SecretCalls) -> Outcome:
    """Tests whether the fixed secret takes as long as random ones. The caller owns the machine."""
    tests = []
    for _ in range(_PROCESSES):
        with monitor.run("time", [(case.operation, case.calls)]) as answers:
            classes, ticks = np.frombuffer(answers.read(0, "time"), "<u4").reshape(-1, 2).T
        tests.append(largest_t(ticks.astype(np.float64), classes == 1))
        if tests[-1][0] < THRESHOLD:
            return Outcome("passed", t=tests[-1][0])
    t, extra = min(tests)
    detail = f"a random secret takes {extra:+.1f} ticks against the fixed one"
    return Outcome("FAILED", f"{detail} (|t| ≥ {t:.0f} in {_PROCESSES} processes)", t=t)
