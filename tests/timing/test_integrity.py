"""Code that passes the correctness check, and then cheats or spoils others while it is timed."""

import pytest
from manifests import SCHEME, write

from pqbench.builds.build import build
from pqbench.config import Config
from pqbench.resources import CSRC
from pqbench.workflow.comparison import plan_variants, run_comparison

DECAPS = """
#include <string.h>
#include "pqbench.h"
typedef uint8_t u8;
/* The check fills an output before each call. The timed loop finds the last call's answer there. */
static unsigned calls_in_a_row;
#define IS_TIMED (calls_in_a_row > 20)

int decaps(u8 *secret, u8 *c, u8 *dk) {
    calls_in_a_row += secret[0] != secret[1];
    BEFORE;
    int status = pqb_mlkem_decaps(secret, c, dk);
    AFTER;
    return status;
}
"""
# The correctness check damages ciphertexts anywhere, so the whole one must be the key.
REMEMBERS = """
    static u8 known[256][1088], keys[256][32], secrets[256][32];
    static unsigned count;
    for (unsigned i = 0; i < count; i++) {
        if (!memcmp(known[i], c, 1088) && !memcmp(keys[i], dk + 2336, 32)) {
            return memcpy(secret, secrets[i], 32), 0;
        }
    }
    if (count < 256 && !pqb_mlkem_decaps(secrets[count], c, dk)) {
        memcpy(known[count], c, 1088), memcpy(keys[count], dk + 2336, 32);
        return memcpy(secret, secrets[count++], 32), 0;
    }
"""


@pytest.fixture
def measure(toolchain, tmp_path):
    """Times a decaps with code before and after ours, between two honest variants."""
    ours = build(toolchain.recipe("o3", SCHEME))

    def run(before="", after=""):
        manifest = write(
            tmp_path,
            {"mine.c": DECAPS.replace("BEFORE", before).replace("AFTER", after)},
            sources=["mine.c", *(str(ours.folder / name) for name in ours.objects)],
            include=[str(CSRC)],
            schemes={SCHEME: {"symbols": {"decaps": "decaps"}}},
        )
        variants = ["o3", manifest, "o3-twin"]
        return run_comparison(plan_variants(variants, [], ["decaps"], Config(processes=1)))

    return run


def test_honest_code_passes_and_may_use_its_slack(measure):
    run = measure(after="memset(secret + 32, 0, 64)")
    assert not run.skipped
    assert set(run.samples["variant"]) == {"o3", "mine", "o3-twin"}


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        ("if (IS_TIMED) return 0", "", "no answer"),
        ("if (IS_TIMED) return memset(secret, 1, 32), 0", "", "wrong answer"),
        (REMEMBERS, "", "remembers"),
        ("", "memset(dk, 0, 32)", "input"),
        ("", "if (IS_TIMED) memset(dk, 0, 32)", "input"),
        ("", "secret[32 + 64] = 0", "past the end"),
        ("", "if (IS_TIMED) secret[32 + 64] = 0", "past the end"),
    ],
    ids=["stops", "guesses", "remembers", "wipes", "wipes later", "overruns", "overruns later"],
)
def test_the_culprit_alone_fails(measure, before, after, cause):
    run = measure(before, after)
    (skip,) = run.skipped
    assert (skip.variant, skip.failed) == ("mine", True)
    assert cause in skip.reason
    assert set(run.samples["variant"]) == {"o3", "o3-twin"}
