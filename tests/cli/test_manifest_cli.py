"""Manifests through the commands."""

import pytest
from commands import ROOT, measure, pqbench
from manifests import SCHEME, caller, stored, storing, write

from pqbench.builds.build import build
from pqbench.builds.drafting.sources import Tree
from pqbench.builds.manifests.schema import read_manifest
from pqbench.cli.implementations import init
from pqbench.errors import InputError
from pqbench.timing import supervisor
from pqbench.timing.toolchain import Toolchain
from pqbench.workflow.study import find_study

CHAINS = ROOT / "examples/chains"
NAMESPACED = {
    "kem/ref/params.h": """\
#ifndef KYBER_K
#define KYBER_K 3
#endif
#if KYBER_K == 2
#define NAME(s) my_kyber512_##s
#elif KYBER_K == 3
#define NAME(s) my_kyber768_##s
#else
#define NAME(s) my_kyber1024_##s
#endif
""",
    "kem/ref/poly.c": """\
#include "params.h"
#include "textbook.h"
void NAME(poly_ntt)(short *f) { textbook_ntt(f); }
void NAME(polyvec_ntt)(short *f) { textbook_ntt(f); }
""",
    "kem/ref/unneeded.c": "int unneeded;",
    "kem/ref/speed.c": "void poly_invntt(short *f) {}\nint main(void) { return 0; }",
    "kem/ref/test/helper.c": "void poly_invntt(short *f) {}",
    "common/textbook.h": "void textbook_ntt(short *);",
    "common/ntt.c": (ROOT / "examples/ntt/ntt.c").read_text(),
}


def test_a_failure_costs_that_variant_alone(tmp_path):
    faults = {
        "segmentation fault": "*(volatile int *)0 = 1;",
        "illegal instruction": '__asm__("ud2");',
        "exit status 0": "void exit(int); exit(0);",
        "does not build": "oops",
    }
    failing = [
        write(
            tmp_path / name,
            {"a.c": f"void f(void *p) {{ {body} }}"},
            name=name,
            functions={"chain": "f"},
        )
        for name, body in faults.items()
    ]
    report = measure(CHAINS / "1000.yaml", *failing, CHAINS / "1050.yaml", processes=1, status=1)
    (row,) = report["comparisons"]
    assert (row["scheme"], row["operation"], row["candidate"]) == ("custom", "chain", "chain-1050")
    assert [skip["variant"] for skip in report["skipped"]] == list(faults)
    assert all(skip["variant"] in skip["reason"] for skip in report["skipped"])


def test_a_hang_and_an_error_code_are_failures(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "HANG_SECONDS", 0.5)
    hanging = write(tmp_path / "a", {"a.c": "void f(void *p) { for (volatile int i = 1; i;); }"})
    assert "f of custom hung" in Toolchain().verify(hanging, ["custom"]).skipped.reason
    monkeypatch.undo()
    schemes = {SCHEME: {"symbols": {"keygen": "f"}}}
    erring = write(tmp_path / "b", {"a.c": "int f(void) { return -7; }"}, schemes=schemes)
    assert "returns the error -7" in Toolchain().verify(erring, [SCHEME]).skipped.reason


def test_a_feature_that_the_cpu_lacks_is_no_failure(tmp_path, monkeypatch):
    monkeypatch.setenv("PQBENCH_HIDE_FEATURES", "avx2")
    manifest = write(tmp_path, {"a.c": storing(1)}, requires=["avx2"])
    skipped = Toolchain().verify(manifest, ["custom"]).skipped
    assert (skipped.reason, skipped.failed) == ("this CPU lacks AVX2", False)


def test_the_example_races_our_code_and_says_what_it_lacks():
    done = pqbench("measure", "o0", ROOT / "examples/ntt", "--processes", 1)
    assert "textbook against o0" in done.stdout
    assert "instruction sets: " in done.stdout
    assert "Not compared: textbook has no basemul" in done.stdout


def test_json_rows_say_what_the_gate_found(toolchain, tmp_path):
    library = build(toolchain.recipe("o3", SCHEME)).library
    symbols = {"encaps": "pqb_mlkem_encaps_checked", "keccak": "pqb_mlkem_keccak"}
    schemes = {SCHEME: {"symbols": symbols, "notes": {"keccak": "a note"}}}
    manifest = write(tmp_path, {}, library=str(library), schemes=schemes)
    rows = measure("o0", manifest, processes=1)["comparisons"]
    keccak, encaps = (" ".join(row["warnings"]) for row in rows)
    assert "Only mine checks the key" in encaps
    assert "checks the key" not in keccak
    assert all(words in keccak for words in ("a note", "mine uses SSE2", "mine came linked"))


def test_a_study_is_named_by_its_manifests_content_and_stores_no_path(tmp_path):
    write(tmp_path / "code", {"a.c": '#include "a.h"', "a.h": storing(1)}, name="a_b&c<i>")
    settings = {"variants": "o0,code/m.yaml", "profile": "quick"}
    before = find_study(tmp_path, settings)
    assert before.request.plan.variants == ("o0", "a_b&c<i>", "o0-twin")
    assert before.request.open_toolchain().recipe("a_b&c<i>", "custom").symbols == {"f": "f"}
    assert find_study(tmp_path, settings).name == before.name
    (tmp_path / "code/a.h").write_text(storing(2))
    assert find_study(tmp_path, settings).name != before.name


def test_init_sees_through_macros_and_finds_shared_code(tmp_path):
    write(tmp_path, NAMESPACED)
    folder = tmp_path / "kem/ref"
    init(folder)
    drafted = read_manifest(folder / "pqbench.yaml")
    assert (drafted.name, drafted.sources) == ("kem-ref", ("../../common/ntt.c", "poly.c"))
    assert drafted.schemes["ML-KEM-1024"].symbols == {"ntt": "my_kyber1024_poly_ntt"}
    assert "kem-ref: passed, 3 operations" in pqbench("check", folder).stdout
    with pytest.raises(InputError, match="never overwritten"):
        init(folder)


def test_init_drafts_functions_and_says_when_it_finds_none(tmp_path):
    with pytest.raises(InputError, match="no C or assembly source"):
        init(tmp_path)
    (tmp_path / "a.c").write_text("int add(int a, int b) { return a + b; }")
    with pytest.raises(InputError, match="It defines add"):
        init(tmp_path)
    (tmp_path / "b.c").write_text("int add(int, int);" + storing("add(3, 4)", "kernel"))
    init(tmp_path)
    assert stored(caller(str(tmp_path)), "kernel") == 7


def test_init_finds_the_one_implementation_in_a_crowded_repository(tmp_path):
    tree = {f"proofs/{number}.c": "" for number in range(301)}
    write(tmp_path, tree | {"mine/src/kem.c": "void my_kem_dec(void) {}"})
    assert Tree(tmp_path).sources == [tmp_path / "mine/src/kem.c"]
