"""The correctness check on other interfaces and other code, made here by wrapping our own."""

import hashlib

import numpy as np
import pytest
from manifests import SCHEME, caller, shell, write

import pqbench
from pqbench.builds.build import build
from pqbench.errors import VariantError
from pqbench.resources import CSRC
from pqbench.schemes import make_workload
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.schemes.mlkem import model as mlkem_model
from pqbench.schemes.workload import OWN_RANDOMNESS
from pqbench.timing.library import Library
from pqbench.timing.placement import LibraryCaller

WRAPPERS = """\
#include <string.h>
#include "pqbench.h"
typedef uint8_t u8;
int RANDOM(u8 *, size_t);
int keypair(u8 *ek, u8 *dk) {
    u8 r[64];
    RANDOM(r + FIRST, 32), RANDOM(r + 32 - FIRST, 32);
    pqb_mlkem_keygen(ek, dk, r);
    ek[5] ^= FAULT;
    return 0;
}
int enc(u8 *c, u8 *secret, const u8 *ek) {
    u8 m[32];
    RANDOM(m, 32);
    int status = pqb_mlkem_encaps_checked(c, secret, ek, m);
    c[5] ^= FAULT;
    return status;
}

/* Its own inverse. With MIX, the domain is no reordering of the standard's. */
static void hide(int16_t *f) {
    for (int i = 0; i < 128; i++) {
        int16_t t = f[i];
        f[i] = MIX ? -t : f[255 - i];
        f[255 - i] = MIX ? f[255 - i] : t;
    }
}
void ntt(int16_t *f) { pqb_mlkem_ntt(f), hide(f); }
void invntt(int16_t *f) { hide(f), pqb_mlkem_invntt(f), f[9] += FAULT; }
void basemul(int16_t *r, const int16_t *a, const int16_t *b) {
    _Alignas(64) int16_t x[768], y[768];
    memcpy(x, a, sizeof x), memcpy(y, b, sizeof y);
    for (int i = 0; i < 768; i += 256) hide(x + i), hide(y + i);
    pqb_mlkem_basemul(r, x, y), hide(r);
}
void wrong_basemul(int16_t *r, const int16_t *a, const int16_t *b) { basemul(r, a, b), r[0]++; }
void nothing(int16_t *f) { (void)f; }
"""
THEIR_RANDOMNESS = """\
#include <stdlib.h>
int RANDOM(unsigned char *out, size_t n) { while (n--) *out++ = rand(); return 0; }
"""
KEM = {"keygen": "keypair", "encaps": "enc", "decaps": "pqb_mlkem_decaps"}
KERNELS = {name: name for name in ("ntt", "invntt", "basemul")}


@pytest.fixture(scope="module")
def workload():
    return make_workload(SCHEME, seed=1, most=4)


@pytest.fixture
def wrap(toolchain, tmp_path):
    ours = build(toolchain.recipe("o0", SCHEME))

    def manifest(symbols, files=None, **defines):
        return write(
            tmp_path,
            {"wrappers.c": WRAPPERS, **(files or {})},
            sources=["*.c", *(str(ours.folder / name) for name in ours.objects)],
            include=[str(CSRC)],
            defines={"RANDOM": "randombytes", "FIRST": 0, "FAULT": 0, "MIX": 0} | defines,
            schemes={SCHEME: {"symbols": symbols}},
        )

    return manifest


def examine(workload, manifest):
    call = caller(manifest, SCHEME)
    return {name: workload.verify(name, call) for name in call.library.functions}


@pytest.mark.parametrize(
    ("files", "defines"),
    [({}, {}), ({"r.c": THEIR_RANDOMNESS}, {"RANDOM": "PQCLEAN_randombytes"}), ({}, {"FIRST": 32})],
    ids=["supplied", "replaced", "z first"],
)
def test_a_randomised_api_gives_the_known_answers(workload, wrap, files, defines):
    found = examine(workload, wrap(KEM, files, **defines))
    assert all(finding.checked for finding in found.values())
    assert [name for name in found if "randombytes" in found[name].note] == ["keygen", "encaps"]
    assert [name for name in found if found[name].checks_keys] == ["encaps"]


def test_a_library_is_given_randombytes_too(toolchain, workload, wrap, tmp_path):
    wrap(KEM, {"r.c": THEIR_RANDOMNESS})
    ours = build(toolchain.recipe("o0", SCHEME))
    flags = f"-DRANDOM=randombytes -DFIRST=0 -DFAULT=0 -DMIX=0 '-I{CSRC}'"
    objects = " ".join(f'"{ours.folder / name}"' for name in ours.objects)
    shell(tmp_path, f"cc -shared -fPIC {flags} *.c {objects} -o lib.so")
    manifest = write(tmp_path, {}, library="lib.so", schemes={SCHEME: {"symbols": KEM}})
    assert all(finding.checked for finding in examine(workload, manifest).values())


def test_randomness_of_its_own_is_checked_by_round_trip(workload, wrap):
    found = examine(workload, wrap(KEM, {"r.c": THEIR_RANDOMNESS}, RANDOM="entropy"))
    assert [name for name in found if not found[name].checked] == ["keygen"]
    assert found["keygen"].note == found["encaps"].note == OWN_RANDOMNESS


@pytest.mark.parametrize("source", ["randombytes", "entropy"])
@pytest.mark.parametrize("operation", ["keygen", "encaps"])
def test_a_wrong_randomised_call_is_refused(workload, wrap, operation, source):
    manifest = wrap({operation: KEM[operation]}, {"r.c": THEIR_RANDOMNESS}, RANDOM=source, FAULT=8)
    with pytest.raises(VariantError, match=f"{operation} gives a wrong answer"):
        examine(workload, manifest)


@pytest.mark.parametrize(
    ("names", "mix", "unchecked"),
    [
        ("ntt invntt basemul", 0, ""),
        ("invntt basemul", 0, ""),
        ("basemul", 0, "basemul"),
        ("ntt invntt basemul", 1, ""),
        ("ntt invntt", 1, "ntt invntt"),
    ],
)
def test_a_private_domain_is_checked_as_far_as_it_can_be(workload, wrap, names, mix, unchecked):
    found = examine(workload, wrap({name: name for name in names.split()}, MIX=mix))
    assert [name for name in found if not found[name].checked] == unchecked.split()


@pytest.mark.parametrize(
    ("symbols", "defines"),
    [
        ({"invntt": "invntt"}, {"FAULT": 1}),
        (KERNELS, {"FAULT": 1}),
        (KERNELS, {"FAULT": 1, "MIX": 1}),
        ({"invntt": "invntt", "basemul": "wrong_basemul"}, {}),
        (KERNELS | {"basemul": "wrong_basemul"}, {"MIX": 1}),
        ({"ntt": "nothing", "invntt": "nothing"}, {}),
    ],
)
def test_a_wrong_kernel_is_refused_in_any_domain(workload, wrap, symbols, defines):
    with pytest.raises(VariantError, match="wrong answer"):
        examine(workload, wrap(symbols, **defines))


@pytest.mark.parametrize(("kdf", "name"), [(True, "round-3 Kyber, not"), (False, "FIPS 203 draft")])
def test_ancestors_are_told_by_name(toolchain, workload, kdf, name):
    class Ancestor(LibraryCaller):
        def attempt(self, operation, calls):
            statuses, outputs = super().attempt(operation, calls)
            if operation == "keygen":
                rho = mlkem_model.hash_g(bytes(calls.arguments[-1].rows[0, :32]))[0]
                outputs[0][0, 1152:1184] = np.frombuffer(rho, np.uint8)
            if operation == "encaps" and kdf:
                c, secret = (bytes(rows[0]) for rows in outputs)
                secret = hashlib.shake_256(secret + mlkem_model.hash_h(c)).digest(32)
                outputs[1][0] = np.frombuffer(secret, np.uint8)
            return statuses, outputs

    library = Library(build(toolchain.recipe("o0", SCHEME)).target())
    with pytest.raises(VariantError, match=name):
        workload.verify("keygen", Ancestor(toolchain.harness, library))


def test_another_parameter_set_is_told_by_name(toolchain, workload):
    library = Library(build(toolchain.recipe("o0", "ML-KEM-1024")).target())
    with pytest.raises(VariantError, match="built for ML-KEM-1024"):
        workload.verify("keygen", LibraryCaller(toolchain.harness, library))


def test_a_manifest_is_a_kem_in_python(wrap):
    kem = pqbench.kem(SCHEME, variant=wrap(KEM))
    model, d, z, m = mlkem_model.Model(PARAMETERS[SCHEME]), b"d" * 32, b"z" * 32, b"m" * 32
    ek, dk = kem.keygen(d, z)
    secret, c = kem.encaps(ek, m)
    assert ((ek, dk), (secret, c)) == (model.keygen(d, z), model.encaps(ek, m))
    assert kem.decaps(dk, c) == secret
    with pytest.raises(ValueError, match="no decapsulation key"):
        kem.decaps(dk[:-40] + bytes(40), c)


def test_a_kem_never_ignores_the_seeds_in_silence(wrap):
    manifest = wrap({"keygen": "keypair"}, {"r.c": THEIR_RANDOMNESS}, RANDOM="entropy")
    with pytest.raises(ValueError, match="would ignore yours"):
        pqbench.kem(SCHEME, variant=manifest).keygen(bytes(32), bytes(32))
