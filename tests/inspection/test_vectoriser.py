"""The compilers' reports, on loops whose fate is known."""

import pytest
from commands import pqbench
from manifests import write
from synthetic import make_run
from workers import runner_of

from pqbench import locks
from pqbench.builds.compilers import find_compiler, other_family
from pqbench.builds.implementations import resolve
from pqbench.experiments.vectoriser.measuring import measure
from pqbench.inspection.vectoriser import find_loops
from pqbench.timing.toolchain import Toolchain

KERNELS = """\
int twice(int);
static void square(int *p) {
    for (int i = 0; i < 256; i++) p[i] *= p[i];
}
void plain(void *p) { square(p); }
void calling(int *p) {
    for (int i = 0; i < 256; i++)
        p[i] = twice(p[i]);
}
void few(unsigned *p) {
    for (int i = 0; i < 4; i++)
        p[i] += p[i + 4];
}
void nested(unsigned *p) {
    for (unsigned j = 0; j < (p[999] & 7); j++)
        for (int i = 0; i < 256; i++)
            p[i] += j;
}
void (*volatile callback)(int *) = square;
void indirect(void *p) { callback(p); }
void loopless(int *p) { *p = 1; }
"""
FILES = {"src/a b.c": KERNELS, "twice.c": "int twice(int x) { return 2 * x; }"}
NAMES = ("plain", "calling", "few", "nested", "indirect", "loopless")


def manifest(folder, *flags, files=FILES):
    functions = {name: name for name in NAMES}
    return write(folder, files, sources=list(files), cflags=["-O3", *flags], functions=functions)


@pytest.fixture(params=["usual", "other"])
def compiler(request):
    usual = find_compiler()
    name = usual.path if request.param == "usual" else other_family(usual)
    return name or pytest.skip("only one family of compilers is on PATH")


@pytest.mark.parametrize("flags", [[], ["-flto"]])
def test_each_loop_has_its_outcome_and_its_operation(tmp_path, toolchain, compiler, flags):
    loops = find_loops(toolchain.recipe(f"{manifest(tmp_path, *flags)}@{compiler}", "custom"))
    assert loops["same_code"].all()
    assert set(loops["file"]) == {"src/a b.c"}
    found = {
        operation: dict(zip(rows["line"], rows["outcome"], strict=True))
        for operation, rows in loops[loops["outcome"] != "outer loop"].groupby("operation")
    }
    assert found["plain"] == found["indirect"] == {3: "vectorised"}
    assert set(loops[loops["line"] == 3]["function"]) == {"square"}
    # Only the link sees into the other file.
    assert found["calling"][7] == ("vectorised" if flags else "not vectorised")
    assert found["nested"][16] == "vectorised"
    # Clang's link meets the outer loop with its inner one unrolled.
    assert 15 not in found["nested"] or (flags and find_compiler(compiler).is_clang)
    assert found["few"] in ({11: "unrolled", 12: "block vectorised"}, {11: "vectorised"})
    assert "loopless" not in found
    if not flags:
        (reason,) = loops[loops["line"] == 7]["detail"]
        assert "twice()" in reason or "call instruction" in reason


def test_a_copy_in_another_folder_has_the_same_loops(tmp_path, toolchain):
    first, copy = (
        find_loops(toolchain.recipe(manifest(tmp_path / name), "custom")) for name in "ab"
    )
    assert len(first) and copy.equals(first)


def test_a_report_on_other_machine_code_says_so(tmp_path, toolchain):
    compiler = tmp_path / "cc1"
    choose = 'case "$*" in *-gdwarf*) n=3;; *) n=2;; esac'
    compiler.write_text(f'#!/bin/sh\n{choose}\nexec {toolchain.compiler.path} -DN=$n "$@"\n')
    compiler.chmod(0o755)
    path = manifest(tmp_path, files=FILES | {"twice.c": "int twice(int x) { return N * x; }"})
    said = pqbench("check", "--loops", f"{path}@{compiler}").stdout
    assert "Asking changed the machine code" in said and "src/a b.c:7" in said


def test_the_supplement_holds_manifests_but_no_twins_and_nothing_in_quick(tmp_path, monkeypatch):
    path = manifest(tmp_path)
    toolchain = Toolchain(implementations=resolve([path, f"{path}-twin"]))
    setup = make_run(schemes=("custom",), variants=("mine", "mine-twin"), processes=1).setup
    quick = measure(runner_of(toolchain, setup, "quick"))
    assert quick.table.empty and "--loops" in quick.missing[0].cure
    with locks.own_machine():
        monkeypatch.setattr(locks, "hold_file", lambda *_, **__: pytest.fail("waits for itself"))
        found = measure(runner_of(toolchain, setup))
    assert set(found.table["variant"]) == {"mine"} and not found.missing
    assert str(tmp_path) not in found.table.to_csv()
