"""Lane scheduling, wider instructions and the Keccak floor."""

import math

import pytest
from synthetic import HAND_WRITTEN, make_run

from pqbench.analysis.comparisons import compare
from pqbench.experiments.study.analysis import analyse
from pqbench.schemes import SCHEMES

SCHEME = "ML-KEM-768"


def run_of(variants, operations=("keygen",), **options):
    return make_run(schemes=(SCHEME,), variants=variants, operations=operations, **options)


def test_the_floor_and_the_lane_bound():
    costs = {"keccak": 800, "keccak_batch": 1200, "encaps": 20000}
    run = run_of(("o3", "avx2", "avx512"), tuple(costs), cost=lambda s, op, v: costs[op])
    results, hashing = analyse(run), SCHEMES[SCHEME].hashing["encaps"]
    assert list(results.floors["variant"]) == ["avx2", "avx512"]
    for row, lanes in zip(results.floors.itertuples(), (4, 8), strict=True):
        floor, bound = hashing.critical_path * 800, math.ceil(hashing.permutations / lanes) * 1200
        assert row.over_floor == pytest.approx(20000 / floor, rel=0.02)
        assert row.over_bound == pytest.approx(20000 / bound, rel=0.02)
        assert row.over_floor == pytest.approx(row.time / row.floor)
        # Pairing cancels the drift of 5% between processes.
        assert row.floor_low < row.over_floor < row.floor_high < 1.03 * row.floor_low
    batches = results.permutations.query("operation == 'keccak_batch'")
    assert list(batches["centre"] / batches["per_lane"]) == pytest.approx([1, 4, 8])


def test_a_batch_of_lanes_is_no_speedup():
    pair = ("o3", "avx2")
    run = run_of(pair, ())
    results = analyse(run)
    assert "keccak_batch" in set(results.centres["operation"])
    for rows in (results.comparisons, results.consistency, compare(run, [pair])):
        assert "keccak_batch" not in set(rows["operation"])
    assert results.overview.query("group == 'hashing'")["cells"].item() == 1
    asked_for = compare(run_of(pair, ("keccak_batch",)), [pair])
    assert "is no speedup" in asked_for["warnings"].item()[0]


def test_scheduling_and_width_are_separated():
    roster = analyse(run_of(HAND_WRITTEN)).roster
    assert roster.scheduling_pairs == [(f"{v}-unscheduled", v) for v in ("avx2", "avx512")]
    assert roster.width_pairs == [
        ("avx2-unscheduled", "avx512-unscheduled"),
        ("avx2", "avx512-skylake"),
        ("avx2", "avx512"),
    ]


@pytest.mark.parametrize(
    ("builds", "isolates"),
    [
        ({}, "hand-written SIMD with lane scheduling"),
        ({"avx2": {"operations": ("keygen",)}}, "hand-written SIMD"),
    ],
    ids=["left out", "stored before it existed"],
)
def test_without_the_unscheduled_variant_the_ladder_joins_two_steps(builds, isolates):
    (step,) = analyse(run_of(("lto", "avx2"), builds=builds)).roster.steps
    assert (step.baseline, step.candidate, step.isolates) == ("lto", "avx2", isolates)


def test_the_published_calls_are_set_against_unscheduled_code():
    costs = {"o3": 60000, "avx2-unscheduled": 10000, "avx2": 5000}
    results = analyse(run_of(tuple(costs), cost=lambda s, op, v: costs[v]))
    assert results.replication["speedup"].item() == pytest.approx(6, rel=0.02)
