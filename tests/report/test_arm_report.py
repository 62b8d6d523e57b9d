"""A run from an Arm machine reads as one, whichever machine reads it."""

import re
from dataclasses import replace

import pytest
from synthetic import ARM, ARM_TIMER, make_run

from pqbench.builds.layout import ORDERED_FUNCTIONS
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.context import StudyContext
from pqbench.experiments.study.figures import TABLES
from pqbench.experiments.study.summary import headline

OPERATIONS = ("ntt", "gen_a", "noise", "keccak", "keccak_batch", "encaps", "sign")
OF_X86 = re.compile(r"(?<!pqclean-)avx(2|512)\b|x86-64-v3|time-stamp|rdtsc|sixteen|AVX-512 doubles")


def arm_run(variants=ARM.default_study, **options):
    usual = {"schemes": ("ML-KEM-512", "ML-KEM-768", "ML-DSA-65"), "operations": OPERATIONS}
    usual |= {"platform": ARM, "timer": ARM_TIMER, "processes": 5, "rounds": 2}
    return make_run(variants=variants, **usual | options)


@pytest.fixture(scope="module")
def results():
    return analyse(arm_run())


def test_the_prose_follows_the_runs_architecture(results, prose):
    text = prose(results)
    assert not OF_X86.findall(text)
    for phrase in (
        *("64-bit Arm machine", "hand-written NEON", "another platform’s"),
        *("armv8.2-a+sha3", "measured as 24.0 MHz", "One step is 41.7", "The SHA3 instructions."),
    ):
        assert phrase in text.replace("'", "’")
    # Only what others wrote is about AVX2.
    ours = re.sub(r"That study.*?nothing\.|(Its|their|study.s) AVX2", "", text)
    assert "AVX2" not in ours.partition("Related work")[0]


def test_no_table_is_about_x86(results):
    drawn = 0
    for make in TABLES.values():
        try:
            assert not OF_X86.findall(make(results).markdown())
            drawn += 1
        except Unavailable:
            continue
    assert drawn > 10


def test_the_claims_and_the_headline_are_put_to_neon(results):
    claims = results.claims.set_index("key")
    assert claims.loc["whole_kem", "finding"] == "not comparable"
    assert not results.consistency.empty
    lines = " ".join(headline(StudyContext(results)))
    assert re.search(r"`neon` is \S+ faster than `neon-nosha3`", lines)
    assert results.roster.best_written == ["neon"]
    assert results.roster.scheduling_pairs == [("neon-unscheduled", "neon")]


def test_a_24_mhz_timer_leaves_batched_speedups_right(results):
    row = StudyContext(results).cell("o3", "neon", "ntt")
    assert StudyContext(results).centre("neon", "ntt").centre < 3
    assert row.speedup == pytest.approx(40, rel=0.02)


def test_the_fall_backs_of_macos_are_named(prose):
    run = arm_run(
        ("o3", "neon"), operations=("encaps",), builds={"o3": {"layout": ORDERED_FUNCTIONS}}
    )
    unpinned = tuple(process.model_copy(update={"cpu": None}) for process in run.processes)
    text = prose(analyse(replace(run, processes=unpinned)))
    assert "did not let us pin" in text
    assert "the padding between functions stays the same" in text
