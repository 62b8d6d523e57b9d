import math
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st

from pqbench import stats
from pqbench.stats.cautions import drift_warnings
from pqbench.stats.centres import Replicates, middle_mean
from pqbench.stats.ratios import location
from pqbench.stats.verdicts import holm, verdict

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def side(time, *, seed, processes=20, spread=0.005):
    rng = np.random.default_rng(seed)
    return time * rng.lognormal(0, spread, (processes, 1)) * rng.lognormal(0, 0.01, (processes, 40))


@seeded
@given(st.lists(st.integers(0, 1000), min_size=1, max_size=40))
def test_the_middle_mean_is_the_slice_of_eight_copies(samples):
    n = len(samples)
    expected = np.mean(sorted(samples * 8)[3 * n : 5 * n])
    assert middle_mean(np.array(samples, float)) == pytest.approx(expected)


def test_the_centre_ignores_a_tail_unless_the_mean_is_asked_for():
    tailed, flat = [[1, 1, 1, 1, 1, 1, 1, 9]] * 5, [[1]] * 5
    assert stats.speedup(tailed, flat).estimate == 1
    assert stats.speedup(tailed, flat, centre="mean").estimate == pytest.approx(2)


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize(
    ("time", "expected"), [(50, "faster"), (105, "slower"), (100, "same"), (101, "inconclusive")]
)
def test_verdicts(time, expected, paired):
    found = stats.speedup(side(100, seed=1), side(time, seed=2), paired=paired)
    assert found.verdict == expected
    assert found.low < found.estimate < found.high
    assert found.estimate == pytest.approx(100 / time, rel=0.005)


def test_the_threshold_can_be_widened():
    assert stats.speedup(side(100, seed=1), side(105, seed=2), threshold=0.1).verdict == "same"


def test_an_interval_beyond_the_threshold_is_not_enough_without_significance():
    assert [verdict(1.02, 1.5, p) for p in (0.04, 0.06)] == ["faster", "inconclusive"]
    assert [verdict(0.5, 0.98, p) for p in (0.04, 0.06)] == ["slower", "inconclusive"]


def test_p_is_the_t_test_on_logs():
    a, b = side(100, seed=1).mean(1), side(100.3, seed=2, spread=0.02).mean(1)
    paired = stats.speedup(a[:, None], b[:, None])
    welch = stats.speedup(a[:, None], b[:7, None], paired=False)
    a, b = np.log(a), np.log(b)
    assert paired.p == pytest.approx(scipy.stats.ttest_rel(a, b).pvalue)
    assert welch.p == pytest.approx(scipy.stats.ttest_ind(a, b[:7], equal_var=False).pvalue)
    assert welch.processes == 7


def test_pairing_cancels_shared_drift():
    drift = np.random.default_rng(0).lognormal(0, 0.2, (20, 1))
    sides = side(103, seed=1) * drift, side(100, seed=2) * drift
    assert stats.speedup(*sides).verdict == "faster"
    assert stats.speedup(*sides, paired=False).verdict == "inconclusive"


def test_swapping_sides_inverts_the_result():
    a, b = side(110, seed=1), side(100, seed=2)
    forth, back = stats.speedup(a, b), stats.speedup(b, a)
    assert (1 / back.high, 1 / back.low) == pytest.approx((forth.low, forth.high))


def test_the_seed_fixes_the_interval():
    sides = side(110, seed=1), side(100, seed=2)
    assert stats.speedup(*sides, rng=7) == stats.speedup(*sides, rng=np.random.default_rng(7))
    assert stats.speedup(*sides, rng=7).low != stats.speedup(*sides, rng=8).low


@pytest.mark.parametrize(
    "wrap", [list, np.ndarray.tolist, iter, pd.DataFrame, lambda rows: pd.Series(list(rows))]
)
def test_containers(wrap):
    a, b = side(110, seed=1), side(100, seed=2)
    assert stats.speedup(wrap(a), wrap(b)) == stats.speedup(a, b)


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("processes", [1, 2, 4])
def test_too_few_processes(processes, paired):
    a, b = side(200, seed=1, processes=processes), side(100, seed=2, processes=processes)
    found = stats.speedup(a, b, paired=paired)
    assert (found.verdict, found.estimate) == ("untestable", pytest.approx(2, rel=0.02))
    assert math.isnan(found.p)
    assert math.isnan(found.low) == (processes == 1)
    assert "at least 5" in found.warnings[0]


def test_a_flat_list_is_one_process():
    found = stats.speedup([4] * 100, pd.Series([2] * 50))
    assert (found.estimate, found.processes, found.verdict) == (2, 1, "untestable")


def test_an_inconclusive_result_says_how_many_processes_would_do():
    def compare(n):
        return stats.speedup(np.resize([97, 103, 99, 101], (n, 1)), [[100]] * n)

    needed = int(re.search(r"about (\d+)", compare(20).warnings[0])[1])
    again = compare(needed)
    assert (again.high - again.low) / 2 == pytest.approx(0.005, rel=0.15)


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize(("time", "expected"), [(26, "faster"), (52, "same"), (78, "slower")])
def test_no_variance(time, expected, paired):
    found = stats.speedup([[52] * 9] * 7, [[time] * 11] * 7, paired=paired)
    assert found.verdict == expected
    assert found.low == found.high == pytest.approx(52 / time)
    assert "no width" in found.warnings[0]


@pytest.mark.parametrize(
    ("candidate", "options", "message"),
    [
        ([], {}, "no processes in the candidate"),
        ([[1], []], {}, "no samples in process 1 of the candidate"),
        ([[1], [1, math.nan]], {}, "Sample 1 of process 1"),
        ([[1], [-1, 5, 5]], {}, "negative time in process 1"),
        ([[1], [0, 0]], {}, "centres on zero"),
        ([[1]] * 3, {}, "paired=False"),
        ([[1], 2], {}, "flat array"),
        (np.ones((2, 2, 2)), {}, "flat array"),
        (3, {}, "for each process"),
        ("12", {}, "for each process"),
        ({0: [1], 1: [1]}, {}, "for each process"),
        ([[1], [1]], {"centre": "meen"}, "Did you mean 'mean'"),
        ([[1], [1]], {"threshold": -1}, "fraction"),
        ([[1], [1]], {"threshold": math.nan}, "fraction"),
    ],
)
def test_bad_input(candidate, options, message):
    with pytest.raises(ValueError, match=message):
        stats.speedup([[1], [2]], candidate, **options)


any_side = st.lists(
    st.lists(st.floats(1e-12, 1e15), min_size=1, max_size=4), min_size=2, max_size=7
)


@seeded
@given(any_side, any_side)
@pytest.mark.filterwarnings("error")
def test_any_positive_times_give_an_interval_around_the_estimate(baseline, candidate):
    found = stats.speedup(baseline, candidate, paired=len(baseline) == len(candidate))
    assert found.low * (1 - 1e-9) <= found.estimate <= found.high * (1 + 1e-9)


def test_drift_over_processes_and_within_them():
    steady, other = side(100, seed=1), side(50, seed=2)
    ramp = np.linspace(1, 1.2, 20)[:, None]
    warming = np.repeat([1.1, 1.0], 20)
    assert stats.speedup(steady, other).warnings == ()
    assert stats.speedup(steady * ramp, other * ramp).warnings == ()
    (over,) = stats.speedup(steady * ramp, other).warnings
    assert re.match(r"The speedup drifts by \+(19|20)\.\d% from the first process", over)
    (within,) = stats.speedup(steady, other * warming, paired=False).warnings
    assert re.match(r"The candidate drifts by -[89]\.\d% from the first half", within)


def test_clean_cells_seldom_warn_of_drift():
    cells = np.random.default_rng(0).gamma(4, 0.02, (3000, 4, 20))
    warned = [drift_warnings(Replicates(a - b, c - d), "speedup") for a, b, c, d in cells]
    assert sum(map(bool, warned)) <= 2


def test_a_lone_outlier_leaves_the_interval_of_a_centre_bounded():
    found = location(Replicates(np.log([100] * 7 + [130]), np.zeros(8)))
    assert 95 < found.low < found.estimate < found.high < 135


def test_holm():
    adjusted = holm([0.04, math.nan, 0.01, 0.03, 0.005, 0.6, 0.7])
    assert adjusted == pytest.approx([0.12, math.nan, 0.05, 0.12, 0.03, 1, 1], nan_ok=True)
    assert holm([]).size == 0


def test_the_import_is_light():
    code = "import sys, pqbench.stats; print({'pandas', 'scipy.stats'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
