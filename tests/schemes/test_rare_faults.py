"""The whole correctness check refuses code that lacks one rule, or is wrong on few inputs."""

import numpy as np
import pytest
from manifests import caller, write

from pqbench.builds.build import build
from pqbench.errors import VariantError
from pqbench.resources import CSRC
from pqbench.schemes import make_workload
from pqbench.schemes.mldsa import PARAMETERS
from pqbench.schemes.mldsa.model import Model
from pqbench.schemes.mldsa.refusals import Forger
from pqbench.schemes.mlkem.sweep import DIGESTS, MlKemSweep
from pqbench.schemes.sweep import CASES
from pqbench.timing.job import Job
from pqbench.timing.library import Library
from pqbench.timing.placement import LibraryCaller
from pqbench.timing.worker import Worker

KEM, DSA = "ML-KEM-512", "ML-DSA-44"
Z_BOUND = "poly_exceeds(&z[j], MLDSA_GAMMA1 - MLDSA_BETA)"
Z_SIDE = "({ int b = 0; for (int i = 0; i < 256; i++) b |= %s; b; })"
Z, BOUND = "z[j].coeffs[i]", "(MLDSA_GAMMA1 - MLDSA_BETA)"
CONTEXT = "if (!message_in_context(&whole, m, m_length, ctx, ctx_length))"
WRAPPED_CONTEXT = """\
uint8_t joined[512] = {0, (uint8_t)ctx_length};
memcpy(joined + 2, ctx, ctx_length), memcpy(joined + 2 + ctx_length, m, m_length);
message_whole(&whole, joined, 2 + ctx_length + m_length);
if (0)"""
# Text of our verify.c, what replaces it, and the case that must tell.
LAX_VERIFIERS = {
    "no bound": (Z_BOUND, "0", "accepts a z"),
    "no lower bound": (Z_BOUND, Z_SIDE % f"{Z} >= {BOUND}", "accepts a z with the coefficient -"),
    "no upper bound": (Z_BOUND, Z_SIDE % f"{Z} <= -{BOUND}", r"accepts a z .* coefficient \d"),
    "bound too high": (Z_BOUND, Z_BOUND.replace("BETA", "BETA + 1"), "accepts a z"),
    "bound too low": (Z_BOUND, Z_BOUND.replace("BETA", "BETA - 1"), "refuses a z"),
    "last row unbounded": (Z_BOUND, f"j < MLDSA_L - 1 && {Z_BOUND}", "accepts a z"),
    "falling count": ("end < start ||", "", "accepts a count"),
    "large count": ("|| end > MLDSA_OMEGA", "", "accepts more than"),
    "repeats": ("1] >= bytes[j]", "1] > bytes[j]", "accepts a repeated"),
    "disorder": ("1] >= bytes[j]", "1] == bytes[j]", "accepts hints out of order"),
    "padding": ("bytes[start] != 0", "0", "accepts padding"),
    "long": ("length != SIGNATURE_BYTES", "length < SIGNATURE_BYTES", "2421 bytes"),
    "short": ("length != SIGNATURE_BYTES", "length > SIGNATURE_BYTES", " 0 bytes"),
    "context": (CONTEXT, WRAPPED_CONTEXT, "accepts a context of 256"),
    "part of c~": ("C_TILDE_BYTES) == 0", "C_TILDE_BYTES - 1) == 0", "accepts a c~"),
}
OWN_KEM = """\
#include <stdlib.h>
#include "pqbench.h"
static void entropy(uint8_t *out, int n) { while (n--) *out++ = rand(); }
int keygen(uint8_t *ek, uint8_t *dk) {
    static int calls;
    uint8_t r[64];
    entropy(r, 64), pqb_mlkem_keygen(ek, dk, r), ek[5] ^= ++calls == 500;
    return 0;
}
int encaps(uint8_t *c, uint8_t *secret, const uint8_t *ek) {
    static int calls;
    uint8_t m[32];
    entropy(m, 32), pqb_mlkem_encaps(c, secret, ek, m), secret[5] ^= ++calls == 500;
    return 0;
}
"""


@pytest.fixture(scope="module")
def workloads():
    return {scheme: make_workload(scheme, seed=1) for scheme in (KEM, DSA)}


@pytest.fixture(scope="module")
def ours(toolchain):
    return {scheme: build(toolchain.recipe("o3", scheme)) for scheme in (KEM, DSA)}


@pytest.fixture
def altered(toolchain, ours):
    """A caller of our code, whose results go through alter(calls, statuses, outputs)."""

    def make(scheme, operation, alter):
        class Altered(LibraryCaller):
            def attempt(self, name, calls):
                statuses, outputs = super().attempt(name, calls)
                statuses = np.array(statuses)
                if name == operation:
                    alter(calls, statuses, outputs)
                return statuses.tolist(), outputs

        return Altered(toolchain.harness, Library(ours[scheme].target()))

    return make


@pytest.fixture(scope="module")
def lax_verifiers(ours, tmp_path_factory):
    """One library, with a function for each fault."""
    built, source, files = ours[DSA], (CSRC / "mldsa/verify.c").read_text(), {}
    for index, (old, new, _) in enumerate(LAX_VERIFIERS.values()):
        assert old in source
        lax = source.replace(old, new).replace("pqb_mldsa_verify", f"lax{index}")
        files[f"{index}.c"] = lax.replace("pqb_mldsa_prepare", f"prepare{index}")
    manifest = write(
        tmp_path_factory.mktemp("lax"),
        files,
        sources=["*.c", *(str(built.folder / name) for name in built.objects)],
        cflags=["-O0", "-DMLDSA_K=4"],
        include=[str(CSRC), str(CSRC / "backend/portable")],
        functions={f"lax{index}": f"lax{index}" for index in range(len(files))},
    )
    return caller(manifest)


@pytest.mark.parametrize("fault", LAX_VERIFIERS)
def test_a_verifier_that_lacks_one_rule_is_refused(workloads, lax_verifiers, fault):
    functions = lax_verifiers.library.functions
    functions["verify"] = functions[f"lax{list(LAX_VERIFIERS).index(fault)}"]
    with pytest.raises(VariantError, match=LAX_VERIFIERS[fault][2]):
        workloads[DSA].verify("verify", lax_verifiers)


def test_another_implementation_gives_the_same_verdicts_at_the_edges():
    mldsa = pytest.importorskip("cryptography.hazmat.primitives.asymmetric.mldsa")
    from cryptography.exceptions import InvalidSignature

    for case in Forger(Model(PARAMETERS["ML-DSA-65"])).cases():
        key = mldsa.MLDSA65PublicKey.from_public_bytes(case.pk)
        try:
            key.verify(case.signature[: case.length], case.message, case.ctx)
        except (InvalidSignature, ValueError):
            assert not case.is_valid, case.what
        else:
            assert case.is_valid, case.what


def test_a_signer_must_refuse_a_long_context(workloads, altered):
    call = altered(DSA, "sign", lambda calls, statuses, outputs: statuses.fill(0))
    with pytest.raises(VariantError, match="accepts a context"):
        workloads[DSA].verify("sign", call)


def test_the_sweep_finds_one_fault_in_256_with_99_percent():
    assert (255 / 256) ** CASES < 0.01


@pytest.mark.parametrize(
    ("scheme", "operation"),
    [
        *((KEM, name) for name in ("keygen", "encaps", "decaps", "encaps_checked")),
        *((DSA, name) for name in ("keygen", "sign", "verify")),
    ],
)
def test_a_fault_on_one_input_in_256_is_refused(workloads, altered, scheme, operation):
    # One that the pool, which is checked first, does not have.
    pool = workloads[scheme].calls(operation).inputs[0][:64, 3]
    rare = next(value for value in range(256) if value not in pool)

    def alter(calls, statuses, outputs):
        (outputs[0][:, 0] if outputs else statuses)[calls.inputs[0][:, 3] == rare] ^= 1

    with pytest.raises(VariantError, match=f"^{operation}"):
        workloads[scheme].verify(operation, altered(scheme, operation, alter))


def test_a_comparison_that_skips_a_few_bytes_of_the_ciphertext_is_refused(workloads, altered):
    last = {}

    def alter(calls, statuses, outputs):
        for row, (c, dk) in enumerate(zip(*calls.inputs, strict=True)):
            key = bytes(c[:401]), bytes(c[402:]), bytes(dk)
            outputs[0][row] = last.setdefault(key, outputs[0][row].copy())

    with pytest.raises(VariantError, match="decaps of a wrong ciphertext"):
        workloads[KEM].verify("decaps", altered(KEM, "decaps", alter))


@pytest.mark.parametrize(("operation", "place"), [("encaps", 1), ("encaps", 400), ("decaps", -50)])
def test_a_key_check_that_skips_one_place_is_refused(workloads, altered, operation, place):
    name, index = f"{operation}_checked", int(operation == "decaps")
    good = workloads[KEM].calls(name).inputs[index]

    def alter(calls, statuses, outputs):
        keys = calls.inputs[index]
        statuses[keys[:, place] != good[: len(keys), place]] = 0

    with pytest.raises(VariantError, match="accepts a key"):
        workloads[KEM].verify(name, altered(KEM, name, alter))


@pytest.mark.parametrize("operation", ["keygen", "encaps"])
def test_a_rare_fault_is_found_in_code_with_its_own_randomness(
    workloads, ours, tmp_path, operation
):
    built = ours[KEM]
    manifest = write(
        tmp_path,
        {"own.c": OWN_KEM},
        sources=["*.c", *(str(built.folder / name) for name in built.objects)],
        include=[str(CSRC)],
        schemes={KEM: {"symbols": {operation: operation}}},
    )
    call = caller(manifest, KEM)
    with pytest.raises(VariantError, match="on some of"):
        workloads[KEM].verify(operation, call)
    assert workloads[KEM].verify(operation, call).note


def test_the_model_makes_the_inputs_that_a_library_cannot(toolchain, ours):
    library, sweep = Library(ours[KEM].target()), MlKemSweep(KEM)
    library.functions = {"decaps": library.functions["decaps"]}
    sweep.check("decaps", LibraryCaller(toolchain.harness, library))
    assert sweep.model_digests() == DIGESTS[KEM]


def test_a_long_check_shows_that_it_has_not_hung(toolchain, ours):
    beats = []
    job = Job(toolchain.harness.path, (ours[KEM].target(),), 1, {("o3", KEM): ("keygen",)})
    Worker(job, lambda *beat: beats.append(beat)).work()
    assert beats.count(("o3", f"keygen of {KEM}")) > CASES / 64
