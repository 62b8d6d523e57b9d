"""Two made-up worlds: one as the study describes it, and one that contradicts it everywhere."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from synthetic import HAND_WRITTEN, X86, make_run

from pqbench.analysis import published
from pqbench.config import STUDY_PEERS
from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.analysis.claims import CLAIMS

OPERATIONS = (*published.SPEEDUPS, "keccak")
THEIRS = dict(zip(STUDY_PEERS, ("o0", "o3-novec", "o3", "avx2"), strict=True))
OURS = tuple(variant.name for variant in X86.ladder if variant.lanes <= 4)
# These describe the study's own samples, or are no claims of the study's.
NEVER_COMPARABLE = {"autovec_fair", "delta", "pooled_p", "zero_width"}
SOURCE = Path(__file__).parents[3] / "shared" / "papers" / "simd-study-results.tex"


def as_published(scheme, operation, variant):
    by_hand = published.SPEEDUPS.get(operation, [1.2] * 3)[published.SCHEMES.index(scheme)]
    # The published frommsg sits on the edge of its rule.
    by_hand = {"frommsg": 50}.get(operation, by_hand)
    time = 10_000 if operation == "keccak" else 1e7
    speedups = {"o0": 0.3, **dict.fromkeys(HAND_WRITTEN, by_hand)}
    return time / speedups.get(THEIRS.get(variant, variant), 1)


def contrary(scheme, operation, variant):
    by_hand = {"noise": 3, "ntt": 2}.get(operation, 1)
    if operation == "invntt":
        by_hand = 1 + published.SCHEMES.index(scheme)
    speedups = {"o0": 0.05, "o3-novec": 0.5, "lto": 2, **dict.fromkeys(HAND_WRITTEN, by_hand)}
    return 10_000 / speedups.get(THEIRS.get(variant, variant), 1)


def world(cost, **options):
    options = {"variants": (*OURS, *THEIRS), "operations": OPERATIONS, "processes": 5} | options
    builds = {name: {"operations": OPERATIONS} for name in THEIRS}
    return make_run(cost=cost, builds=builds, **options)


def judged(run):
    return analyse(run).claims.set_index("key")


def having(claims, finding):
    return set(claims.index[claims["finding"] == finding])


def test_the_study_replicates_in_its_own_world():
    claims = judged(world(as_published, samples_per_round=40, spread=0.002))
    # Both explanations need experiments that this run lacks.
    assert having(claims, "not comparable") == {*NEVER_COMPARABLE, "memory_bound", "ntt_cache"}
    assert set(claims["finding"]) == {"replicates", "not comparable"}
    assert set(claims["outcome"]) == {"holds", "untestable"}


def test_nothing_replicates_in_the_contrary_world():
    claims = judged(world(contrary, samples_per_round=40))
    assert having(claims, "replicates") == {"right_skew"}
    assert having(claims, "explanation not supported") == {"memory_bound"}
    assert having(claims, "not comparable") == {*NEVER_COMPARABLE, "ntt_cache"}
    assert claims.loc["whole_kem", "outcome"] == claims.loc["memory_bound", "outcome"] == "fails"
    assert float(claims.loc["noise_serial", "evidence"].partition("×")[0]) == pytest.approx(3, 0.02)


def test_our_own_code_decides_no_claim_about_a_speedup():
    def ours_differs(scheme, operation, variant):
        return (as_published if variant in THEIRS else contrary)(scheme, operation, variant)

    about_speed = {"optimiser", "autovec", "hand_simd", "ranking", "whole_kem", "gen_a"}
    assert about_speed <= having(judged(world(ours_differs)), "replicates")
    assert about_speed <= having(judged(world(contrary, variants=OURS)), "not comparable")


def test_a_left_tail_is_not_right_skew():
    def left_tail(times):
        return np.where(np.arange(len(times)) % 10, 1, 0.5) * times.min()

    run = world(as_published, variants=("o3", "avx2"), operations=("ntt",))
    cells = run.raw.groupby(["scheme", "variant", "single"], observed=True)["elapsed"]
    claims = judged(replace(run, raw=run.raw.assign(elapsed=cells.transform(left_tail))))
    assert claims.loc["right_skew", "finding"] == "differs in size"


@pytest.mark.parametrize("options", [{"spread": 0.6}, {"processes": 3}])
def test_wide_intervals_and_few_processes_decide_nothing(options):
    claims = judged(world(as_published, **options))
    assert {"optimiser", "gen_a", "whole_kem", "autovec"} <= having(claims, "not comparable")


def test_every_claim_is_listed_whatever_the_run_lacks():
    claims = judged(world(as_published, variants=("o0",), operations=("tomsg",)))
    assert list(claims.index) == [claim.key for claim in CLAIMS]
    assert set(claims["outcome"]) == {"untestable"}


@pytest.mark.skipif(not SOURCE.exists(), reason="the study's text is not beside the checkout")
def test_the_published_table_is_transcribed_correctly():
    rows = re.findall(r"\\op\{[^}]+\}" + r"\s*& \$([\d.]+)\\times\$" * 3, SOURCE.read_text())
    assert [tuple(map(float, row)) for row in rows] == [
        published.SPEEDUPS[operation] for operation in published.TABLE
    ]
