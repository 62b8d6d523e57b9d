"""How many processes a run takes, and how long they wait."""

from types import SimpleNamespace

import pytest

from pqbench.config import Config
from pqbench.errors import InputError
from pqbench.records.provenance import Plan
from pqbench.timing.pace import Pace
from pqbench.yaml_file import validate


@pytest.fixture
def take(monkeypatch):
    """Runs a pace on processes of one second each, and returns their indices and the time taken."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr("time.monotonic", lambda: clock.now)

    def run(spread, finished=(), is_quiet=True, usual=20, seconds=None, **keys):
        sizes = {"rounds": 1, "samples_per_round": 1, **Config(**keys).stopping(usual, seconds)}
        plan = Plan(profile="measure", schemes=(), variants=(), seed=0, **sizes)
        seen = {"seconds": 1, "quiet_reading": 6400 if is_quiet else None}
        before = [SimpleNamespace(index=index, **seen) for index in finished]
        pace, indices, began = Pace(plan, before, lambda n: 2 * spread / n**0.5), [], clock.now
        for index in pace:
            clock.now += 1 + (0 if is_quiet else pace.patience)
            pace.record(SimpleNamespace(index=index, **seen), 1.0)
            indices.append(index)
        return indices, clock.now - began

    return run


@pytest.mark.parametrize(
    ("spread", "keys", "processes"),
    [
        (0.001, {}, 10),
        (0.1, {}, 20),
        (0.001, {"usual": 8}, 8),
        (0.1, {"seconds": 3}, 10),
        (0.1, {"seconds": 15}, 15),
        (0.1, {"seconds": 15, "max_time": 4}, 4),
        (0.001, {"processes": 13, "precision": 5}, 13),
        (0.1, {"processes": 3}, 3),
        (0.1, {"precision": 0.1}, 300),
        (0.1, {"precision": 0.1, "max_time": 42}, 42),
        (0.1, {"max_time": 0.01}, 1),
    ],
)
def test_the_number_of_processes(take, spread, keys, processes):
    assert take(spread, **keys)[0] == list(range(processes))


def test_a_precision_takes_what_it_needs(take):
    assert 100 <= len(take(0.015, precision=0.3)[0]) <= 150


def test_a_resumed_run_fills_its_gaps_and_ends_where_it_would_have(take):
    whole, _ = take(0.015, precision=0.3)
    kept = [index for index in range(40) if index != 7]
    assert sorted([*kept, *take(0.015, kept, precision=0.3)[0]]) == whole


def test_a_core_that_is_never_quiet_costs_little_waiting_and_none_past_the_limit(take):
    assert 20 < take(0.1, is_quiet=False)[1] < 30
    assert take(0.1, is_quiet=False, precision=1, max_time=10)[1] <= 10


def test_the_fewest_processes_hardly_wait_once_the_limit_has_passed(monkeypatch):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr("time.monotonic", lambda: clock.now)
    sizes = {"rounds": 1, "samples_per_round": 1, **Config().stopping(24, 120)}
    pace = Pace(Plan(profile="paper", schemes=(), variants=(), seed=0, **sizes), (), lambda n: 1)
    waits = []
    for index in pace:
        waits.append(pace.patience)
        clock.now += 20 + pace.patience
        pace.record(SimpleNamespace(index=index, seconds=20, quiet_reading=6400), 20)
    assert waits[1:3] == [12, 12]
    assert waits[5:] == [2] * 5


def test_a_limit_may_carry_its_unit():
    config = validate(Config, {"precision": " 0.3 %", "max_time": "60s"}, "option")
    assert (config.precision, config.max_time) == (0.3, 60)


@pytest.mark.parametrize("key", ["precision", "max_time"])
@pytest.mark.parametrize("value", [0, -1, "nan", "inf", "fine", True])
def test_a_limit_that_is_no_positive_number_is_refused(key, value):
    with pytest.raises(InputError, match=key):
        validate(Config, {key: value}, "option")
