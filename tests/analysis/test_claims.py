"""Two made-up worlds: one as the study describes it, and one that contradicts it everywhere."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from synthetic import HAND_WRITTEN, X86, make_run

from pqbench.analysis import published
from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.analysis.claims import CLAIMS

OPERATIONS = (*published.SPEEDUPS, "noise_batch", "keccak")
VARIANTS = tuple(variant.name for variant in X86.ladder if variant.lanes <= 4)
KEYS = [claim.key for claim in CLAIMS]
SOURCE = Path(__file__).parents[3] / "shared" / "papers" / "simd-study-results.tex"


def as_published(scheme, operation, variant):
    by_hand = published.SPEEDUPS.get(operation, [1.2] * 3)[published.SCHEMES.index(scheme)]
    # The published frommsg sits on the edge of its rule, and noise within our made-up tail.
    by_hand = {"frommsg": 50, "noise": 2}.get(operation, by_hand)
    time = 10_000 if operation == "keccak" else 1e7
    return time / {"o0": 0.3, **dict.fromkeys(HAND_WRITTEN, by_hand)}.get(variant, 1)


def contrary(scheme, operation, variant):
    by_hand = {"noise": 3, "noise_batch": 3, "ntt": 2}.get(operation, 1)
    if operation == "invntt":
        by_hand = 1 + published.SCHEMES.index(scheme)
    speedups = {"o0": 0.1, "o3-novec": 0.5, "lto": 2, **dict.fromkeys(HAND_WRITTEN, by_hand)}
    return 10_000 / speedups.get(variant, 1)


def world(cost, **options):
    options = {"variants": VARIANTS, "operations": OPERATIONS, "processes": 5} | options
    return make_run(cost=cost, **options)


def judged(run):
    return analyse(run).claims.set_index("key")


@pytest.fixture(scope="module")
def agreeing():
    return judged(world(as_published, samples_per_round=40, spread=0.002))


@pytest.fixture(scope="module")
def contradicting():
    return judged(world(contrary, samples_per_round=40))


def retimed(change):
    run = world(as_published, variants=("o3", "avx2"), operations=("ntt",))
    cells = run.raw.groupby(["scheme", "variant", "single"], observed=True)["elapsed"]
    return judged(replace(run, raw=run.raw.assign(elapsed=cells.transform(change))))


def outcomes(claims, other_than):
    return claims["outcome"][claims["outcome"] != other_than].to_dict()


def test_claims_hold_in_the_world_of_the_study(agreeing):
    exceptions = {"zero_width": "fails", "memory_bound": "untestable", "ntt_cache": "untestable"}
    assert outcomes(agreeing, other_than="holds") == exceptions


def test_claims_fail_in_the_contrary_world(contradicting):
    assert outcomes(contradicting, "fails") == {"right_skew": "holds", "ntt_cache": "untestable"}


def test_a_stuck_timer_gives_intervals_of_no_width():
    assert retimed("min").loc["zero_width", "outcome"] == "holds"


def test_a_left_tail_is_not_right_skew():
    claims = retimed(lambda times: np.where(np.arange(len(times)) % 10, 1, 0.5) * times.min())
    assert claims.loc["right_skew", "outcome"] == "fails"


def test_evidence_comes_from_the_data(contradicting):
    mean = re.search(r"geometric mean ([\d.]+)×", contradicting.loc["optimiser", "evidence"])[1]
    assert float(mean) == pytest.approx(5, abs=0.03)


def test_wide_intervals_decide_nothing():
    claims = judged(world(as_published, schemes=published.SCHEMES[:2], spread=0.15))
    for key in ("optimiser", "autovec", "whole_kem", "parameter_free", "ntt_differs"):
        assert claims.loc[key, "outcome"] == "untestable"
        assert "do not decide" in claims.loc[key, "evidence"]


@pytest.mark.parametrize(
    ("options", "key", "reason"),
    [
        ({"variants": ("o0", "o3")}, "hand_simd", "did not measure `avx2`"),
        ({"variants": ("o0",)}, "right_skew", "no single calls"),
        ({}, "noise_serial", "did not measure `noise_batch`"),
        ({}, "memory_bound", "did not measure both"),
        ({}, "ntt_cache", "after a whole call"),
        ({}, "ntt_differs", "only one parameter set"),
        ({}, "pooled_p", "a cell has 100"),
        ({"processes": 4}, "autovec", "fewer than the 5 processes"),
    ],
)
def test_what_a_run_lacks_is_the_reason(options, key, reason):
    claims = judged(world(as_published, schemes=("ML-KEM-768",), operations=("ntt",), **options))
    assert list(claims.index) == KEYS
    assert claims.loc[key, "outcome"] == "untestable"
    assert reason in claims.loc[key, "evidence"]


@pytest.mark.skipif(not SOURCE.exists(), reason="the study's text is not beside the checkout")
def test_the_published_table_is_transcribed_correctly():
    rows = re.findall(r"\\op\{[^}]+\}" + r"\s*& \$([\d.]+)\\times\$" * 3, SOURCE.read_text())
    assert [tuple(map(float, row)) for row in rows] == [
        published.SPEEDUPS[operation] for operation in published.TABLE
    ]
