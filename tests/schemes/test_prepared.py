"""Calls on prepared keys, in manifests; and the length of the messages that are signed."""

import pytest
from commands import measure, pqbench
from manifests import write

from pqbench.builds.build import build
from pqbench.errors import InputError
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import WIPING

SCHEME = "ML-KEM-768"
SYMBOLS = {"decaps_key_size": "size", "prepare_decaps": "prepare", "decaps_prepared": "call"}
# Its prepared key is a copy of dk, and a count of its uses.
SOURCE = """
#include <string.h>
int pqb_mlkem_decaps(void *, const void *, const void *);
size_t size(void) { return SIZE; }
int prepare(char *key, const char *dk) { memcpy(key, dk, 2400); key[2400] = 0; return 0; }
int call(char *secret, const char *c, char *key) {
    pqb_mlkem_decaps(secret, c, key);
    secret[0] ^= WRONG_USE >= 0 && key[2400]++ == WRONG_USE;
    return 0;
}
"""


def manifest(toolchain, folder, symbols=SYMBOLS, size=2401, wrong_use=-1):
    ours = build(toolchain.recipe("o3", SCHEME)).library
    keys = {"defines": {"SIZE": size, "WRONG_USE": wrong_use}, "ldflags": [str(ours)]}
    return write(folder, {"kem.c": SOURCE}, schemes={SCHEME: {"symbols": symbols}}, **keys)


def test_a_manifests_prepared_call_is_timed_and_its_key_is_sized(toolchain, tmp_path):
    path = manifest(toolchain, tmp_path)
    (row,) = measure("o3", path, "--op", "decaps_prepared", processes=1)["comparisons"]
    assert row["speedup"] > 0
    assert any("2,401" in warning for warning in row["warnings"])


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"wrong_use": 0}, "decaps_prepared"), ({"wrong_use": 2}, "again"), ({"size": 0}, "size")],
)
def test_a_faulty_prepared_call_fails_the_check(toolchain, tmp_path, fault, cause):
    skipped = Toolchain().verify(manifest(toolchain, tmp_path, **fault), [SCHEME]).skipped
    assert skipped.failed
    assert cause in skipped.reason


def test_a_prepared_call_needs_the_functions_that_prepare_its_key(toolchain, tmp_path):
    with pytest.raises(InputError, match="prepare_decaps"):
        Toolchain().implementation(manifest(toolchain, tmp_path, {"decaps_prepared": "call"}))


@pytest.mark.parametrize("size", [0, 5000])
def test_messages_of_another_size_are_signed_and_verified(size):
    options = ("--scheme", "ML-DSA-44", "--op", "sign_prepared", "--op", "verify")
    report = measure("o3", f"o3+{WIPING}", *options, "--message-size", size, processes=1)
    assert [row["operation"] for row in report["comparisons"]] == ["verify", "sign_prepared"]


@pytest.mark.parametrize("size", ["64", "-1", "99999999999", "big"])
def test_a_message_size_that_cannot_apply_is_refused(size):
    result = pqbench("measure", "o3", "o0", "--message-size", size, status=2)
    assert "message" in result.stderr
