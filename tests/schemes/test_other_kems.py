"""KEMs that only a manifest describes: reading them, their check, and their place in a study."""

import json
import platform
from pathlib import Path

import numpy as np
import pytest
from manifests import write

from pqbench.builds import peers
from pqbench.builds.build import build
from pqbench.builds.implementations import resolve
from pqbench.builds.manifests.schema import read_manifest
from pqbench.builds.peers import default_peers
from pqbench.builds.peers.catalogue import KEM_PEER, PEERS
from pqbench.builds.selection import choose_comparison
from pqbench.cli.count import count_variants
from pqbench.config import read_config
from pqbench.errors import InputError, MachineError, Unavailable, VariantError
from pqbench.experiments.migration.algorithms import Exchange
from pqbench.experiments.migration.preparation import other_kems, peer_kems
from pqbench.experiments.study.planning import plan_study
from pqbench.schemes.other_kem import MALLEABLE, OPERATIONS, KemSizes, OtherKemWorkload
from pqbench.timing.conditions import Condition
from pqbench.timing.host import choose_cpu
from pqbench.timing.job import Job, TimeOperations
from pqbench.timing.library import Library
from pqbench.timing.placement import LibraryCaller
from pqbench.timing.sampler import Sampling
from pqbench.timing.supervisor import run_job
from pqbench.timing.toolchain import Toolchain

TOY = str(Path(__file__).parents[2] / "examples/toy_kem")
SIZES = {"public_key": 100_000, "secret_key": 48, "ciphertext": 32, "shared_secret": 16}
SYMBOLS = {name: name for name in OPERATIONS}
# No secrecy at all. Its decaps aborts on a key of another FORMAT, and `fault` breaks it.
SOURCE = """
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
int randombytes(uint8_t *, size_t);
static const char *fault = "";
static uint8_t sent[64][32];
static unsigned count, opened;
void choose(const char *name) { fault = strdup(name), count = opened = 0; }
static int is(const char *name) { return !strcmp(fault, name); }
static void derive(uint8_t *ss, const uint8_t *ct, const uint8_t *key) {
    for (int i = 0; i < 16; i++)
        ss[i] = ct[i] + (is("half") ? 0 : 2 * ct[16 + i]) + (is("keyless") ? 0 : key[i]);
}
int keygen(uint8_t *pk, uint8_t *sk) {
    randombytes(pk, 100000);
    if (is("one key")) memset(pk, 7, 100000);
    memcpy(sk, pk, 48);
    sk[47] = FORMAT;
    return is("error");
}
int encaps(uint8_t *ct, uint8_t *ss, uint8_t *pk) {
    randombytes(ct, 32);
    if (is("one secret")) memset(ct, 7, 32);
    if (is("writes input")) pk[99] ^= 1;
    derive(ss, ct, pk);
    memcpy(sent[count++ % 64], ct, 32);
    return 0;
}
int decaps(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    if (sk[47] != FORMAT) abort();
    derive(ss, is("remembers") ? sent[opened < count ? opened++ : 0] : ct, sk);
    if (is("disagrees")) ss[15] ^= 1;
    if (is("one more")) ss[16] ^= 1;
    return 0;
}
"""
STATES = {"sizes": SIZES, "symbols": SYMBOLS}


def kem(folder, scheme="Mine-1", key_format=1, **keys):
    defines = {"FORMAT": key_format}
    return write(folder, {"k.c": SOURCE}, defines=defines, schemes={scheme: STATES | keys})


@pytest.fixture(scope="module")
def verify(tmp_path_factory):
    toolchain, folder = Toolchain(), tmp_path_factory.mktemp("kem")
    functions = {name: name for name in (*OPERATIONS, "choose")}
    path = write(folder, {"k.c": SOURCE}, defines={"FORMAT": 1}, functions=functions)
    call = LibraryCaller(
        toolchain.harness, Library(build(toolchain.recipe(path, "custom")).target())
    )

    def examine(fault="", **sizes):
        name = np.frombuffer(f"{fault}\0".encode(), np.uint8)
        toolchain.harness.call(
            call.library.functions["choose"], np.array([name.ctypes.data], np.uint64)
        )
        return OtherKemWorkload(KemSizes(**SIZES | sizes), call, 1, thorough=True).verify(
            "decaps", call
        )

    return examine


def test_the_example_passes_the_gate_and_is_listed_once():
    implementations = resolve(["o3", TOY, TOY + "-twin", TOY])
    assert other_kems(implementations) == [Exchange("Toy-DH", "toy", "other", 0, (8, 8, 8, 8))]
    (record,) = Toolchain(implementations=implementations).verify("toy", ["Toy-DH"]).builds
    assert (record.operations, record.unchecked) == (OPERATIONS, ())


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("error", "keygen returns the error 1"),
        ("one key", "the same public key twice"),
        ("one secret", "the same secret twice"),
        ("writes input", "encaps changes its input, the public key"),
        ("disagrees", "does not give the secret that encaps gave"),
        ("keyless", "the same secret with another key"),
        ("remembers", "the same secret for a changed ciphertext"),
        ("one more", "decaps writes at least 17 bytes of shared_secret, but `sizes` says 16"),
    ],
)
def test_the_check_names_each_fault(verify, fault, reason):
    with pytest.raises(VariantError, match=reason):
        verify(fault)


def test_a_ciphertext_that_is_partly_ignored_is_noted(verify):
    assert (verify().note, verify("half").note) == ("", MALLEABLE)


@pytest.mark.parametrize("name", SIZES)
def test_a_wrong_size_is_told_with_the_right_one(verify, name):
    for wrong, words in [(-1, "at least"), (1, "only"), (5000, "only")]:
        with pytest.raises(VariantError, match=f"{words} {SIZES[name]} bytes of {name}"):
            verify(**{name: SIZES[name] + wrong})


def test_a_size_that_is_far_too_small_does_not_crash(verify):
    with pytest.raises(VariantError, match="at least 100000 bytes of public_key"):
        verify(public_key=100)


@pytest.mark.parametrize("condition", [Condition(), Condition(fixed_inputs=True)])
def test_each_implementation_is_timed_on_its_own_keys(tmp_path, condition):
    implementations = resolve([kem(tmp_path / str(number), key_format=number) for number in (1, 2)])
    toolchain = Toolchain(implementations=implementations)
    cells, _ = choose_comparison(implementations, ["mine-1"], [])
    assert (
        cells
        == choose_comparison(implementations, [], [])[0]
        == [("Mine-1", name) for name in OPERATIONS]
    )
    targets = tuple(build(toolchain.recipe(e.name, "Mine-1")).target() for e in implementations)
    sampling = Sampling(2, 2, "ticks", choose_cpu(None))
    samples = run_job(
        Job(toolchain.harness.path, targets, 1, sampling=sampling, task=TimeOperations(condition))
    ).samples
    assert len({(cell.variant, cell.operation) for cell in samples if cell.elapsed.all()}) == 6


def test_a_race_of_unequal_sizes_says_so(tmp_path):
    other = kem(tmp_path / "b", sizes=SIZES | {"ciphertext": 33})
    _, remarks = choose_comparison(resolve([kem(tmp_path / "a"), other]), [], [])
    assert "different sizes" in remarks[0]


def test_sizes_may_be_typed_as_a_paper_prints_them(tmp_path):
    path = kem(tmp_path, " NTRU+ 576", sizes=SIZES | {"public_key": "261,120"}, level=3)
    assert other_kems(resolve([path])) == [
        Exchange("NTRU+ 576", "mine", "other", 192, (261120, 48, 32, 16))
    ]


@pytest.mark.parametrize(
    ("scheme", "part", "message"),
    [
        ("ML-KEM-769", {"symbols": SYMBOLS}, "Did you mean 'ML-KEM-768'.*needs .*`sizes`"),
        ("mlkem768", STATES, "The standard fixes the sizes"),
        ("Custom", STATES, "another name"),
        ("X", STATES | {"sizes": ""}, "are empty"),
        ("X", STATES | {"sizes": [1, 2, 3, 4]}, "must map public_key"),
        ("X", STATES | {"sizes": {"public_key": 1}}, "'secret_key' is missing"),
        ("X", STATES | {"sizes": SIZES | {"ciphertxt": 1}}, "Did you mean 'ciphertext'"),
        ("X", STATES | {"sizes": SIZES | {"ciphertext": 0}}, "'ciphertext' cannot be '0'"),
        ("X", STATES | {"sizes": SIZES | {"ciphertext": 1 << 40}}, "'ciphertext' cannot be"),
        ("X", STATES | {"level": 6}, "'level' cannot be '6'"),
        ("X", STATES | {"symbols": {"keygen": "k", "encaps": "e"}}, "Add decaps"),
        ("X", STATES | {"symbols": SYMBOLS | {"ntt": "n"}}, "Unknown operation 'ntt'"),
    ],
)
def test_a_bad_description_names_its_cure(tmp_path, scheme, part, message):
    with pytest.raises(InputError, match=message):
        read_manifest(Path(write(tmp_path, {}, schemes={scheme: part})))


@pytest.mark.parametrize(
    "settings", [{"variants": ["o3", TOY]}, {"variants": [TOY], "schemes": ["Toy-DH"]}]
)
def test_a_study_leaves_it_to_the_experiments_that_take_it(tmp_path, settings):
    plan, implementations = plan_study(read_config(tmp_path, settings), tmp_path)
    assert plan.variants == ("o3", "toy", "o3-twin")
    assert "Toy-DH" not in plan.schemes
    skipped = Toolchain(implementations=implementations).verify("toy", plan.schemes).skipped
    assert "take its Toy-DH" in skipped.reason
    assert not skipped.failed


x86_only = pytest.mark.skipif(platform.machine() != "x86_64", reason="it needs an x86-64 CPU")


@x86_only
def test_an_older_liboqs_is_told_from_none(tmp_path, monkeypatch):
    monkeypatch.setenv("PQBENCH_CACHE", str(tmp_path))
    assert "not installed" in peer_kems()[1].reason
    (tmp_path / "peers/liboqs/older").mkdir(parents=True)
    (tmp_path / "peers/liboqs/older" / peers.MANIFEST).touch()
    implementations, missing = peer_kems()
    assert not implementations
    assert "out of date. Run: pqbench peers install liboqs" in str(missing)


@x86_only
def test_the_installed_kems_stay_out_of_the_default_study(tmp_path, monkeypatch):
    monkeypatch.setenv("PQBENCH_CACHE", str(tmp_path))
    folder = peers._folder(PEERS[KEM_PEER])
    Path(kem(folder)).rename(folder / peers.MANIFEST)
    implementations, missing = peer_kems()
    assert ([kem.variant for kem in other_kems(implementations)], missing) == ([KEM_PEER], None)
    assert default_peers() == []


@pytest.mark.parametrize(("system", "machine"), [("Linux", "aarch64"), ("Darwin", "x86_64")])
def test_another_platform_is_refused_before_anything_is_fetched(monkeypatch, system, machine):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    refusal = f"x86-64 Linux only, and this machine is {machine}"
    with pytest.raises(Unavailable, match=refusal):
        peers.install(PEERS["libcrux"])
    with pytest.raises(MachineError, match=refusal):
        resolve(["liboqs"])
    assert "x86-64 Linux only" in peer_kems()[1].reason


@x86_only
def test_it_is_counted(capsys):
    assert count_variants([TOY], [], [], as_json=True, emulate=False) == 0
    counts = {
        row["operation"]: row["instructions"]
        for row in json.loads(capsys.readouterr().out)["counts"]
    }
    # Encapsulation is two exponentiations, and the others one each.
    assert counts["encaps"] == pytest.approx(counts["keygen"] + counts["decaps"], rel=0.15)
