"""The rule that sizes a run from its variance."""

import math

import numpy as np
import pytest

from pqbench.stats.means import sum_of_means
from pqbench.stats.stopping import FIRST_STAGE, processes_wanted

PRECISION = 0.005


def stop(logs):
    """The mean of the processes that the rule takes of these."""
    done = 0
    while done < (
        wanted := processes_wanted(done, lambda n: sum_of_means([logs[:n]]).margin, PRECISION)
    ):
        done = wanted
    return done, sum_of_means([logs[:done]])


@pytest.mark.parametrize("spread", [0.003, 0.007, 0.015])
def test_intervals_reach_the_precision_and_still_cover(spread):
    runs = [stop(logs) for logs in np.random.default_rng(1).normal(0, spread, (5000, 1000))]
    assert min(done for done, _ in runs) >= FIRST_STAGE
    assert max(mean.margin for _, mean in runs) <= PRECISION
    assert 0.93 <= np.mean([abs(mean.estimate) <= mean.margin for _, mean in runs]) <= 0.97
    needed = (1.96 * spread / PRECISION) ** 2
    assert np.median([done for done, _ in runs]) <= 2.5 * max(needed, FIRST_STAGE)


def test_it_goes_on_while_there_is_no_interval():
    assert processes_wanted(25, lambda _: math.nan, PRECISION) == 30
