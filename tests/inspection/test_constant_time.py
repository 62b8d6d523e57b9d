"""Each check must fail the leak that it is for, at its place, and pass code without it."""

import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from commands import pqbench
from manifests import SCHEME, write

from pqbench.builds.binaries.instruction_sets import walks
from pqbench.builds.build import build
from pqbench.cli.check import describe
from pqbench.inspection.constant_time.memcheck import check_memcheck
from pqbench.inspection.constant_time.outcome import Locator
from pqbench.inspection.constant_time.probed import examine
from pqbench.inspection.constant_time.timing import THRESHOLD, largest_t
from pqbench.inspection.constant_time.traces import compare_traces, trace_calls
from pqbench.inspection.monitor import Monitor
from pqbench.resources import CSRC
from pqbench.schemes import secret_calls
from pqbench.schemes.calls import Secret
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.schemes.mlkem.model import Model

LEAKY = Path(__file__).parent / "leaky"
KERNELS = (LEAKY / "kernels.c").read_text()
DSA = "ML-DSA-44"
CASES = {case.operation: case for case in secret_calls(SCHEME)}
needs_valgrind = pytest.mark.skipif(not shutil.which("valgrind"), reason="Valgrind is missing")


def monitor_of(toolchain, variant, scheme=SCHEME):
    if reason := toolchain.cannot_run(variant):
        pytest.skip(reason)
    return Monitor(toolchain.compiler, build(toolchain.recipe(variant, scheme)))


def implementation(folder, source, symbols, **keys):
    return write(folder, {"kernels.c": source}, schemes={SCHEME: {"symbols": symbols}}, **keys)


def with_leak(folder, macro, operation="frommsg"):
    return implementation(folder, KERNELS, {operation: f"leaky_{operation}"}, defines=[macro])


def report(toolchain, manifest, notes=None):
    monitor = monitor_of(toolchain, manifest)
    return "\n".join(describe(examine(monitor, notes or {}), Locator(monitor.built)))


def line_of(macro):
    return f"kernels.c:{KERNELS[: KERNELS.index(f'{macro} leaks here')].count(chr(10)) + 1})"


@pytest.fixture(params=[pytest.param("memcheck", marks=needs_valgrind), "trace"])
def check(request, monkeypatch):
    """Each of the two checks that follow branches and addresses."""
    monkeypatch.setenv("PQBENCH_VALGRIND", "none" if request.param == "trace" else "valgrind")
    return request.param


@needs_valgrind
def test_the_leaky_manifest_fails_every_check():
    printed = pqbench("check", "--constant-time", LEAKY, status=1).stdout
    assert "leaky: passed, 2 operations" in printed
    for check in ("memcheck", "division", "trace", "timing"):
        assert f"    {check}: FAILED: " in printed


def test_code_without_a_leak_passes(tmp_path, check):
    manifest = with_leak(tmp_path, "NOTHING")
    printed = pqbench("check", "--constant-time", manifest).stdout
    other = "trace" if check == "memcheck" else "memcheck"
    for name in (check, "division", "timing"):
        assert f"{name}: passed for 1 of 1 operation" in printed
    assert f"{other}: skipped: " in printed
    assert f"{other}: passed" not in printed


@pytest.mark.parametrize(
    ("macro", "what"),
    [("BRANCH", "a branch on a secret"), ("INDEX", "a memory address from a secret")],
)
def test_a_leak_is_named_with_its_line(toolchain, tmp_path, check, macro, what):
    found = report(toolchain, with_leak(tmp_path, macro))
    assert f"{check}: FAILED: {what} in leaky_frommsg ({line_of(macro)}" in found
    assert f"{check}: passed" not in found


def test_a_leak_in_the_c_library_is_blamed_on_its_caller(toolchain, tmp_path, check):
    found = report(toolchain, with_leak(tmp_path, "COMPARE"))
    assert f", called in leaky_frommsg ({line_of('COMPARE')}" in found


def test_a_division_on_a_secret_is_told_from_one_on_public_values(toolchain, tmp_path):
    found = report(toolchain, with_leak(tmp_path / "secret", "DIVISION", "tomsg"))
    assert (
        f"division: FAILED: a division on a secret in leaky_tomsg ({line_of('DIVISION')}" in found
    )
    assert "trace: passed" in found
    assert "division: passed" in report(toolchain, with_leak(tmp_path, "PUBLIC_DIVISION", "tomsg"))


def test_our_own_code_may_not_divide_at_all(toolchain):
    recipe = replace(
        toolchain.recipe("o0", SCHEME),
        sources=(str(LEAKY / "kernels.c"),),
        flags=("-DPUBLIC_DIVISION", "-fvisibility=default"),
        common_flags=("-fPIC",),
        symbols={"tomsg": "leaky_tomsg"},
    )
    found = examine(Monitor(toolchain.compiler, build(recipe)), {})
    assert found.outcomes["division"]["tomsg"].status == "FAILED"


@pytest.mark.parametrize(
    ("flag", "access", "what"),
    [
        ("-mavx2", "_mm256_i32gather_epi32(table, {} & _mm256_set1_epi32(7), 4)", "address"),
        ("-mavx2", "_mm256_maskload_epi32(table, {})", "mask"),
        ("-mavx2", "_mm256_mask_i32gather_epi32(none, table, none, {}, 4)", "mask"),
        ("-mavx2", "none; _mm_maskmoveu_si128(low(none), low({}), (char *)table)", "mask"),
        ("-mavx2", "none; __builtin_prefetch(table + {}[0])", "address"),
        ("-mavx2", "(__m256i)((__m256)none / (__m256){})", "division"),
        ("-mavx512vl", "_mm256_maskz_loadu_epi32((__mmask8){}[0], table)", "mask"),
        ("-mavx512vl", "none; _mm256_i32scatter_epi32(table, {} & 7, none, 4)", "address"),
    ],
)
def test_the_trace_sees_vector_accesses(toolchain, tmp_path, flag, access, what):
    source = f"""#include <immintrin.h>
        #define low _mm256_castsi256_si128
        int table[8];
        void f(__m256i *out, const __m256i *secret) {{
            __m256i none = out[1], x = SOURCE;
            __asm__("" : "+x"(none), "+x"(x));
            *out = {access.format("x")};
        }}"""
    for given, leaks in (("*secret", True), ("out[2]", False)):
        text = source.replace("SOURCE", given)
        manifest = implementation(tmp_path, text, {"frommsg": "f"}, cflags=["-O1", flag])
        found = compare_traces(monitor_of(toolchain, manifest), CASES["frommsg"])
        assert [what in leak.what for leak in found.leaks | found.divisions] == [True] * leaks


# Its first seed stands for rho: the work that follows depends on it.
KEYGEN = """#include <stdint.h>
#include "declassify.h"
static volatile unsigned sink;
int keygen(uint8_t *ek, uint8_t *dk, const uint8_t *seeds) {
    ek[0] = seeds[0] + 1, dk[0] = seeds[1];
    DECLARE;
    for (unsigned i = 0; i < 8u * ek[0]; i++) sink += i;
    return 0;
}"""


def keygen(folder, declaration):
    source = KEYGEN.replace("DECLARE", declaration)
    return implementation(folder, source, {"keygen": "keygen"}, include=[str(CSRC)])


def test_declared_bytes_are_public_and_held_fixed(toolchain, tmp_path, check):
    found = report(toolchain, keygen(tmp_path, "DECLASSIFY(ek, 1)"))
    assert f"{check}: passed" in found
    assert "timing: passed" in found


def test_declaring_other_bytes_hides_nothing(toolchain, tmp_path, check):
    found = report(toolchain, keygen(tmp_path, "DECLASSIFY(ek + 1, 1)"))
    assert f"{check}: FAILED: a branch on a secret in keygen" in found


def test_keygen_that_cannot_be_checked_is_not_passed(toolchain, tmp_path):
    found = report(toolchain, keygen(tmp_path, ""))
    assert "keygen: not checkable: it does not declare ρ public" in found
    notes = {"keygen": "makes its own randomness, which is timed with it"}
    found += report(toolchain, keygen(tmp_path, "DECLASSIFY(ek, 1)"), notes)
    assert "keygen: not checkable: it makes its own randomness" in found
    for check in ("memcheck", "trace", "timing"):
        assert found.count(f"{check}: skipped: no operation is checkable") == 2


def test_secrets_drawn_from_randombytes_are_followed(toolchain, tmp_path, check):
    source = """int randombytes(unsigned char *, unsigned long);
        static volatile int sink;
        int enc(unsigned char *c) { randombytes(c, 32); while (c[0]--) sink++; return 0; }"""
    found = report(toolchain, implementation(tmp_path, source, {"encaps": "enc"}))
    assert f"{check}: FAILED: a branch on a secret in enc" in found


def test_calls_that_cannot_be_watched_are_skipped(toolchain, tmp_path, check):
    source = "int dec(void) { return 7; }"
    found = report(toolchain, implementation(tmp_path, source, {"decaps": "dec"}))
    assert "trace: skipped: in the trace, it returned the error 7" in found
    assert "timing: skipped" in found
    assert f"{check}: passed" not in found


@needs_valgrind
def test_memcheck_is_not_trusted_where_it_loses_the_secret(toolchain, tmp_path):
    source = '#include "declassify.h"\nvoid f(char *p, char *m) { DECLASSIFY(m, 32); *p = *m; }'
    manifest = implementation(tmp_path, source, {"frommsg": "f"}, include=[str(CSRC)])
    assert "memcheck: skipped: Memcheck sees no secret" in report(toolchain, manifest)


def test_a_broken_valgrind_passes_nothing(toolchain, tmp_path, monkeypatch):
    monkeypatch.setenv("PQBENCH_VALGRIND", "true")
    found = report(toolchain, with_leak(tmp_path, "BRANCH"))
    assert "memcheck: skipped: under Valgrind, it left no report" in found
    assert "trace: FAILED" in found


@needs_valgrind
@pytest.mark.parametrize("variant", ["o0", "lto", "avx2"])
def test_our_variants_pass_memcheck(toolchain, variant):
    outcomes = check_memcheck(monitor_of(toolchain, variant), secret_calls(SCHEME))
    assert {name: o.status for name, o in outcomes.items()} == dict.fromkeys(CASES, "passed")


def test_no_variant_of_ours_divides(toolchain, variant, scheme):
    built = build(toolchain.recipe(variant, scheme))
    ((_, walk),) = walks([built.library], built.recipe.symbols.values())
    code = walk.instructions
    assert len(code) > 1000
    assert not [str(code[at]) for at in walk.divisions]


@pytest.mark.parametrize("operation", ["keygen", "decaps_checked"])
def test_avx512_has_one_trace_for_all_secrets(toolchain, operation):
    found = compare_traces(monitor_of(toolchain, "avx512"), CASES[operation])
    assert not found.leaks


def test_our_keygen_declares_rho_and_nothing_else(toolchain):
    calls = CASES["keygen"].calls
    (trace,) = trace_calls(monitor_of(toolchain, "avx2"), "keygen", calls)
    seeds = bytes(calls.arguments[-1].rows[0])
    assert trace.declared == Model(PARAMETERS[SCHEME]).keygen(seeds[:32], seeds[32:])[0][-32:]


@needs_valgrind
@pytest.mark.parametrize("variant", ["lto", "avx2"])
def test_our_ml_dsa_passes_memcheck(toolchain, variant):
    outcomes = check_memcheck(monitor_of(toolchain, variant, DSA), secret_calls(DSA))
    assert {"keygen", "sign"} <= outcomes.keys()
    assert {outcome.status for outcome in outcomes.values()} == {"passed"}


@pytest.mark.parametrize("scheme", PARAMETERS)
def test_decaps_gets_one_public_key_with_valid_and_rejected_ciphertexts(scheme):
    p, (decaps,) = PARAMETERS[scheme], (e for e in secret_calls(scheme) if e.operation == "decaps")
    _, c, dk = decaps.calls.arguments
    assert isinstance(dk, Secret)
    assert (len(dk.public), dk.public.stop) == (p.ek_bytes + 32, p.dk_bytes - 32)
    assert (dk.rows[:, dk.public] == dk.rows[0, dk.public]).all()
    model, text = Model(p), bytes(c.rows[0])
    ek = bytes(dk.rows[0, dk.public])[:-32]
    messages = (model.pke_decrypt(bytes(row[: dk.public.start]), text) for row in dk.rows[:3])
    assert [model.encaps(ek, m)[1] == text for m in messages] == [True, False, False]


def test_cropping_finds_a_small_shift_under_outliers_and_none_without_it():
    rng = np.random.default_rng(1)
    is_random = rng.random(20_000) < 0.5
    ticks = rng.normal(1000, 20, 20_000).round() + 1e6 * (rng.random(20_000) < 0.005)
    assert largest_t(ticks, is_random)[0] < 4
    t, extra = largest_t(ticks + 5 * is_random, is_random)
    assert t > THRESHOLD
    assert extra == pytest.approx(5, abs=1)
    assert largest_t(np.full(20_000, 26.0), is_random)[0] == 0
