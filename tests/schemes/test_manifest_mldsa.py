"""The correctness check and `pqbench init` on others' ML-DSA, made here by wrapping our own."""

import numpy as np
import pytest
from manifests import caller, write

from pqbench.builds.build import build
from pqbench.builds.drafting.sources import HAS_AVX2
from pqbench.builds.manifests.schema import read_manifest
from pqbench.cli.implementations import init
from pqbench.errors import VariantError
from pqbench.resources import CSRC
from pqbench.schemes import SCHEMES, make_workload
from pqbench.schemes.mldsa.model import shake
from pqbench.schemes.workload import DRAWN_RANDOMNESS, OWN_RANDOMNESS
from pqbench.timing.library import Library
from pqbench.timing.placement import LibraryCaller

SCHEME = "ML-DSA-44"
WRAPPERS = """\
#include <stdlib.h>
#include "pqbench.h"
typedef uint8_t u8;
#define MESSAGE const u8 *m, size_t mlen, const u8 *ctx, size_t ctxlen
int randombytes(u8 *, size_t);
static void entropy(u8 *out, size_t n) { while (n--) *out++ = rand(); }
static void zeros(u8 *out, size_t n) { while (n--) *out++ = 0; }

#define DRAWING(source, fault) \\
    int keygen_##source##fault(u8 *pk, u8 *sk) { \\
        u8 xi[32]; \\
        source(xi, 32), pqb_mldsa_keygen(pk, sk, xi), pk[40] ^= fault; \\
        return 0; \\
    } \\
    int sign_##source##fault(u8 *sig, size_t *siglen, MESSAGE, const u8 *sk) { \\
        u8 rnd[32]; \\
        source(rnd, 32), pqb_mldsa_sign(sig, siglen, m, mlen, ctx, ctxlen, sk, rnd); \\
        sig[40] ^= fault; \\
        return 0; \\
    }
DRAWING(randombytes, 0) DRAWING(randombytes, 1) DRAWING(entropy, 0) DRAWING(entropy, 1)
DRAWING(zeros, 0)

int sign_without_context(u8 *sig, size_t *siglen, MESSAGE, const u8 *sk, const u8 *rnd) {
    return pqb_mldsa_sign(sig, siglen, m, mlen, ctx, 0, sk, rnd);
}
int verify_anything(void) { return 0; }
int verify_nothing(void) { return -1; }
int verify_in_any_context(const u8 *sig, size_t siglen, MESSAGE, const u8 *pk) {
    return pqb_mldsa_verify(sig, siglen, m, mlen, ctx, ctxlen, pk) &&
           pqb_mldsa_verify(sig, siglen, m, mlen, ctx, 0, pk);
}
unsigned make_hint_list(u8 *positions, const int32_t *r0, const int32_t *r1) {
    _Alignas(64) int32_t h[256];
    unsigned count = 0;
    pqb_mldsa_make_hint(h, r0, r1);
    for (int i = 0; i < 256; i++) if (h[i]) positions[count++] = i;
    return count;
}
"""
PQ_CRYSTALS = {
    "config.h": """\
#ifndef DILITHIUM_MODE
#define DILITHIUM_MODE 2
#endif
#if DILITHIUM_MODE == 2
#define NAME(s) my_dilithium2_##s
#elif DILITHIUM_MODE == 3
#define NAME(s) my_dilithium3_##s
#else
#define NAME(s) my_dilithium5_##s
#endif
#define crypto_sign_signature NAME(signature)
#define crypto_sign_verify NAME(verify)
""",
    "sign.c": """\
#include <config.h>
int crypto_sign_signature(char *sig, long *siglen, char *m, long mlen, CONTEXT char *sk) {}
int crypto_sign_verify(char *sig, long siglen, char *m, long mlen, CONTEXT char *pk) {}
void NAME(keypair)() {} void NAME(signature_internal)() {} void NAME(verify_internal)() {}
void NAME(decompose)() {} void NAME(poly_decompose)() {} void NAME(polyveck_pack_w1)() {}
""",
}


@pytest.fixture(scope="module")
def workload():
    return make_workload(SCHEME, seed=1, most=4)


@pytest.fixture(scope="module")
def ours(toolchain):
    return build(toolchain.recipe("o0", SCHEME))


@pytest.fixture
def examine(workload, ours, tmp_path):
    """Of the wrapper with this name, as the operation that begins the name."""

    def finding(symbol):
        operation = next(name for name in SCHEMES[SCHEME].operations if symbol.startswith(name))
        manifest = write(
            tmp_path,
            {"wrappers.c": WRAPPERS},
            sources=["*.c", *(str(ours.folder / name) for name in ours.objects)],
            include=[str(CSRC)],
            schemes={SCHEME: {"symbols": {operation: symbol}}},
        )
        return workload.verify(operation, caller(manifest, SCHEME))

    return finding


def editing(toolchain, ours, edit):
    """A caller of our code whose outputs go through edit(operation, calls, outputs)."""

    class Editing(LibraryCaller):
        def attempt(self, operation, calls):
            statuses, outputs = super().attempt(operation, calls)
            edit(operation, calls, outputs)
            return statuses, outputs

    return Editing(toolchain.harness, Library(ours.target()))


@pytest.mark.parametrize(
    "name", [name for name in SCHEMES[SCHEME].operations if "verify" not in name]
)
def test_one_wrong_bit_in_any_output_is_refused(toolchain, workload, ours, name):
    seen = []
    assert workload.verify(name, editing(toolchain, ours, lambda *call: seen.append(call))).checked
    for index in range(len(seen[0][-1])):

        def flip(operation, calls, outputs, index=index):
            if operation == name:
                outputs[index][-1, 0] ^= 1

        with pytest.raises(VariantError, match=f"^{name} gives"):
            workload.verify(name, editing(toolchain, ours, flip))


@pytest.mark.parametrize(
    ("symbol", "checked", "note"),
    [
        ("keygen_randombytes0", True, DRAWN_RANDOMNESS),
        ("sign_randombytes0", True, DRAWN_RANDOMNESS),
        ("keygen_entropy0", False, OWN_RANDOMNESS),
        ("sign_entropy0", True, OWN_RANDOMNESS),
        ("sign_zeros0", True, "signs deterministically"),
        ("make_hint_list", True, "lists the positions"),
    ],
)
def test_another_interface_is_accepted_with_a_note(examine, symbol, checked, note):
    finding = examine(symbol)
    assert finding.checked == checked
    assert note in finding.note


@pytest.mark.parametrize(
    ("symbol", "reason"),
    [
        ("keygen_randombytes1", "keygen gives a wrong answer"),
        ("keygen_entropy1", "keygen gives a wrong answer"),
        ("keygen_zeros0", "keygen gives a wrong answer"),
        ("sign_randombytes1", "sign gives a wrong answer"),
        ("sign_entropy1", "sign gives a wrong answer"),
        ("sign_without_context", r"Does it take a context\? Round-3 Dilithium"),
        ("verify_anything", "accepts another message"),
        ("verify_in_any_context", "accepts another context"),
        ("verify_nothing", "returns the error -1 on valid input"),
    ],
)
def test_a_wrong_whole_call_is_refused(examine, symbol, reason):
    with pytest.raises(VariantError, match=reason):
        examine(symbol)


@pytest.mark.parametrize(("tr_bytes", "name"), [(32, "round-3 Dilithium or"), (64, "204 draft")])
def test_ancestors_are_told_by_name(toolchain, workload, ours, tr_bytes, name):
    def as_ancestor(operation, calls, outputs):
        pk, sk = (rows[0] for rows in outputs)
        pk[:32] = np.frombuffer(shake(bytes(calls.arguments[-1].rows[0]), 32), np.uint8)
        sk[64 : 64 + tr_bytes] = np.frombuffer(shake(bytes(pk[:1312]), tr_bytes), np.uint8)

    with pytest.raises(VariantError, match=name):
        workload.verify("keygen", editing(toolchain, ours, as_ancestor))


def test_another_parameter_set_is_told_by_name(toolchain, workload):
    library = Library(build(toolchain.recipe("o0", "ML-DSA-87")).target())
    with pytest.raises(VariantError, match="built for ML-DSA-87"):
        workload.verify("keygen", LibraryCaller(toolchain.harness, library))


def drafted(folder, files):
    write(folder, files)
    init(folder)
    return read_manifest(folder / "pqbench.yaml")


def pq_crystals(folder, context="char *ctx, long ctxlen,"):
    return {f"{folder}/{n}": text.replace("CONTEXT", context) for n, text in PQ_CRYSTALS.items()}


def empty_functions(prefix, names):
    return "".join(f"void {prefix}{name}() {{}}\n" for name in names.split())


def test_init_drafts_each_dilithium_mode_with_the_public_functions(tmp_path, capsys):
    manifest = drafted(tmp_path, pq_crystals("avx2") | pq_crystals("ref"))
    said = capsys.readouterr()
    assert f"the draft is for {'avx2' if HAS_AVX2 else 'ref'}" in said.err
    assert "does NOT pass its check" in said.out
    assert [part.define_flags for part in manifest.schemes.values()] == [
        [f"-DDILITHIUM_MODE={mode}"] for mode in (2, 3, 5)
    ]
    assert manifest.schemes["ML-DSA-65"].symbols == {
        "decompose": "my_dilithium3_poly_decompose",
        "keygen": "my_dilithium3_keypair",
        "sign": "my_dilithium3_signature",
        "verify": "my_dilithium3_verify",
    }


def test_init_leaves_out_functions_that_take_no_context(tmp_path, capsys):
    manifest = drafted(tmp_path, pq_crystals(".", context=""))
    assert manifest.operations["ML-DSA-87"] == ("decompose", "keygen")
    assert "Left out sign, whose function has too few arguments" in capsys.readouterr().err


def test_init_takes_the_detached_forms_and_no_unused_sampler_from_pqclean(tmp_path):
    prefix = "PQCLEAN_MLDSA87_AVX2_"
    calls = "_ctx _signature _signature_ctx _verify _verify_ctx"
    samplers = "polyvecl_uniform_gamma1 poly_uniform_gamma1_4x crypto_sign"
    source = empty_functions(f"{prefix}crypto_sign", calls) + empty_functions(prefix, samplers)
    (part,) = drafted(tmp_path, {"sign.c": source}).schemes.values()
    assert part.symbols == {
        "sign": f"{prefix}crypto_sign_signature_ctx",
        "verify": f"{prefix}crypto_sign_verify_ctx",
    }


def test_init_keeps_two_families_apart(tmp_path):
    files = {f"{n}.c": empty_functions(n, "_poly_ntt _keypair") for n in ("mlkem512", "mldsa44")}
    manifest = drafted(tmp_path, files)
    for scheme, name in {"ML-KEM-512": "mlkem512", "ML-DSA-44": "mldsa44"}.items():
        assert manifest.part(scheme).sources == (f"{name}.c",)
        assert list(manifest.part(scheme).symbols.values()) == [
            f"{name}_poly_ntt",
            f"{name}_keypair",
        ]
