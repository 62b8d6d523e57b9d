"""What each profile counts, of the builds that a study timed."""

import pytest
from synthetic import KEM_SETS, make_run
from workers import runner_of

from pqbench.experiments.counts import measuring as study

MIDDLE = "ML-KEM-768"


def orders(monkeypatch, profile, schemes=KEM_SETS, rebuilt=False):
    setup = make_run(
        schemes=schemes, variants=("o3", "o3-twin"), operations=("ntt", "keygen"), processes=1
    ).setup
    plan = setup.plan.model_copy(update={"operations": ("ntt", "keygen")})
    builds = tuple(build.model_copy(update={"rebuilt": rebuilt}) for build in setup.builds)
    monkeypatch.setattr(study, "count", lambda _, found: found)
    found = study.measure(
        runner_of(None, setup.model_copy(update={"plan": plan, "builds": builds}), profile)
    )
    return {(o.record.scheme, o.record.variant): set(o.operations) for o in found}


@pytest.mark.parametrize(
    ("profile", "schemes", "operations"),
    [
        ("quick", [MIDDLE], {"keygen"}),
        ("paper", [MIDDLE], {"ntt", "keygen"}),
        ("full", KEM_SETS, {"ntt", "keygen"}),
    ],
)
def test_each_profile_counts_its_share_and_no_twin(monkeypatch, profile, schemes, operations):
    assert orders(monkeypatch, profile) == {(scheme, "o3"): operations for scheme in schemes}


def test_another_set_stands_in_for_an_absent_middle_one(monkeypatch):
    assert list(orders(monkeypatch, "paper", ("ML-KEM-1024",))) == [("ML-KEM-1024", "o3")]


def test_a_rebuild_has_only_its_whole_calls_counted(monkeypatch):
    assert orders(monkeypatch, "paper", rebuilt=True) == {(MIDDLE, "o3"): {"keygen"}}
