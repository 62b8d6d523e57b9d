"""Variants under other compilers and flags. A script around the usual compiler plays another."""

import os
import re
import shutil
import subprocess

import pytest
from commands import measure
from manifests import SCHEME, caller, shell, stored, storing, write

from pqbench.builds.build import build
from pqbench.builds.compilers import find_compiler, other_family
from pqbench.builds.implementations import resolve
from pqbench.builds.selection import this_platform
from pqbench.cli.check import describe_builds
from pqbench.config import read_config
from pqbench.errors import InputError
from pqbench.experiments.study.planning import plan_study
from pqbench.schemes import SCHEMES, middle_sets
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import REBUILT, VARIANTS
from pqbench.workflow.study import find_study

GCC = "gcc (Packager 9.9-1) 12.2.0"


def script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


def wrapper(path, *flags):
    return script(path, f'exec {find_compiler().path} {" ".join(flags)} "$@"')


@pytest.fixture
def clang():
    usual = find_compiler()
    name = usual.path if usual.is_clang else other_family(usual)
    return name or pytest.skip("no Clang is on PATH")


@pytest.fixture
def plan(tmp_path, monkeypatch):
    """On a machine whose compilers only tell their versions."""
    versions = {"gcc": GCC, "gcc-12": GCC, "clang-format": "clang-format version 30.0.0"}
    versions |= {f"clang-{n}": f"clang version {n}.0.1" for n in (9, 14, 19)}
    for name, version in (versions | {"clang": versions["clang-19"]}).items():
        script(tmp_path / "bin" / name, f"echo '{version}'")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("CC", raising=False)
    return lambda **settings: plan_study(read_config(tmp_path, settings), tmp_path)


def test_each_profile_adds_its_share_of_the_other_family(plan):
    assert plan(profile="quick")[0].rebuilds == plan(compilers="none")[0].rebuilds == {}
    assert plan(compilers="gcc")[0].rebuilds == plan(variants="o3,lto")[0].rebuilds == {}
    ours = [name for name in this_platform().default_study if name in VARIANTS]
    for profile, bases, schemes in (
        ("paper", [name for name in REBUILT if name in ours], middle_sets(list(SCHEMES))),
        ("full", ours, list(SCHEMES)),
    ):
        planned, implementations = plan(profile=profile)
        assert planned.rebuilds == {f"{base}@clang-19": base for base in bases}
        assert all(list(e.operations) == schemes for e in implementations if e.rebuild)
    assert "o3@gcc-12" in plan(compiler="clang")[0].rebuilds
    assert "ML-KEM-768" in middle_sets(list(SCHEMES))
    assert middle_sets(["ML-KEM-1024", "ML-KEM-512", "custom"]) == ["ML-KEM-512", "custom"]


def test_every_compiler_meets_every_flag_set(plan):
    planned, implementations = plan(
        variants="o3", compilers="gcc,clang-14", flag_sets={"s": "-Os -g"}
    )
    assert planned.variants == ("o3", "o3-twin", "o3+s", "o3@clang-14", "o3@clang-14+s")
    assert implementations[-1].rebuild.change.flags == ("-Os", "-g")


def test_a_listed_rebuild_brings_its_base_and_a_plain_twin(plan):
    planned, _ = plan(variants="lto@clang-14-twin")
    assert planned.variants == ("lto@clang-14-twin", "lto@clang-14", "lto", "lto-twin")
    assert planned.rebuilds == {"lto@clang-14-twin": "lto@clang-14", "lto@clang-14": "lto"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"variants": "o3+smal", "flag_sets": {"small": "-Os"}}, "Did you mean 'small'"),
        ({"variants": "o3+small"}, "under flag_sets"),
        ({"variants": "o3@"}, "names no compiler"),
        ({"variants": "o3+"}, "names no compiler"),
        ({"variants": "o3+s@gcc"}, "write @COMPILER, then"),
        ({"variants": "axv2@gcc"}, "Did you mean 'avx2'"),
        ({"compilers": ["gcc -O2"]}, "flags go under flag_sets"),
        ({"flag_sets": {"a/b": "-Os"}}, "cannot name a flag set"),
        ({"flag_sets": {"small": "Os"}}, "must begin with a flag"),
        ({"flag_sets": ["-Os"]}, "'flag_sets' cannot be"),
    ],
)
def test_bad_words_name_the_cure(plan, settings, message):
    with pytest.raises(InputError, match=message):
        plan(**settings)


def test_compilers_by_path_differ_in_name_and_leave_no_path_in_the_record(tmp_path):
    manifest = write(tmp_path / "a+b@c", {"f.c": storing("WHO + MORE")}, compiler="absent")
    paths = [wrapper(tmp_path / f"c++ {n}" / "cc", f"-DWHO={n}") for n in (1, 2)]
    words = [f"{manifest}@{path}+-DMORE=10+-I{tmp_path}/include" for path in paths]
    assert [stored(caller(word)) for word in words] == [11, 12]
    implementations = resolve(words)
    assert len({implementation.name for implementation in implementations}) == 2
    verification = Toolchain(implementations=implementations).verify(
        implementations[0].name, ["custom"]
    )
    assert verification.builds[0].commands[0][:3] == ("cc", "-O1", "-DMORE=10")
    assert str(tmp_path) not in verification.model_dump_json()


def test_the_workflow_builds_what_was_planned(tmp_path):
    write(tmp_path, {"f.c": storing(1)})
    settings = {"variants": "o0,m.yaml", "compilers": "./cc1", "flag_sets": {"s": ["-Os"]}}
    wrapper(tmp_path / "cc1")
    request = find_study(tmp_path, settings | {"profile": "quick"}).request
    toolchain = type(request).model_validate_json(request.model_dump_json()).open_toolchain()
    for name, scheme in (("o0@cc1+s", SCHEME), ("mine@cc1+s", "custom")):
        recipe = toolchain.recipe(name, scheme)
        assert (recipe.variant, recipe.flags[-1]) == (name, "-Os")
        assert recipe.compiler.path == str(tmp_path / "cc1")


def test_what_cannot_be_built_or_run_fails_alone(tmp_path):
    trapping = "#ifdef TRAP\n__builtin_trap();\n#endif\n"
    write(tmp_path, {"f.c": f"void f(void *p) {{\n{trapping}}}\n"})
    (tmp_path / "config.yaml").write_text("flag_sets: {small: [-Os]}")
    words = [f"m.yaml{end}" for end in ("", "+small", "@clagn", "+-DTRAP", "+-mavx2", "+-fnone")]
    report = measure(*words, cwd=tmp_path, status=1, PQBENCH_HIDE_FEATURES="avx2")
    assert [row["candidate"] for row in report["comparisons"]] == ["mine+small"]
    reasons = [skip["reason"] for skip in report["skipped"]]
    expected = ["clagn is missing", "illegal instruction", "lacks AVX2", "does not build"]
    assert all(words in reason for words, reason in zip(expected, reasons, strict=True))


def test_a_finished_library_cannot_be_credited_to_a_compiler(tmp_path, toolchain):
    manifest = write(tmp_path, {"f.c": storing(1)}, library="f.so")
    shell(tmp_path, f"{toolchain.compiler.path} -shared -fPIC f.c -o f.so")
    assert "came built" in toolchain.verify(f"{manifest}+-Os", ["custom"]).skipped.reason


def test_added_flags_show_in_the_instruction_sets(tmp_path, toolchain):
    source = "void f(int *p) { for (int i = 0; i < 64; i++) p[i] *= p[i]; }"
    manifest = write(tmp_path, {"f.c": source}, cflags=["-O3", "-mavx2"])
    built = [build(toolchain.recipe(manifest + end, "custom")) for end in ("", "+-mavx512f")]
    assert ["AVX-512" in each.instruction_sets for each in built] == [False, True]


def test_a_plus_in_a_name_does_not_make_a_rebuild(tmp_path, toolchain):
    manifest = write(tmp_path, {"f.c": storing(1)}, name="c++")
    for end, is_rebuild in (("", False), ("+-Os", True)):
        lines = describe_builds(toolchain.verify(manifest + end, ["custom"]).builds)
        assert any(line.startswith("compiler:") for line in lines) == is_rebuild


def test_a_native_build_is_bound_to_its_cpu(toolchain):
    other = Toolchain(host=toolchain.host.model_copy(update={"cpu": "another"}))
    for word, same in (("avx2+-march=native", False), ("avx2+-Os", True)):
        assert (toolchain.recipe(word, SCHEME).key == other.recipe(word, SCHEME).key) == same


def test_clang_does_not_vectorise_a_novec_variant(toolchain, clang):
    library = build(toolchain.recipe(f"lto-novec@{clang}+-O2", SCHEME)).library
    code = subprocess.check_output(["objdump", "--disassemble", library], text=True)
    assert "imul" in code and not re.search(r"\tvp(add|sub|mul)", code)


def test_clang_falls_back_on_lld_and_then_says_what_to_install(tmp_path, toolchain, clang):
    manifest = write(tmp_path, {"f.c": storing(7)}, cflags=["-O2", "-flto"])
    refuse = 'case "$*" in {}*plugin-opt*) echo "ld: LLVMgold.so: not found" >&2; exit 1;; esac\n'
    rest = f'exec {shutil.which(clang)} "$@"'
    neither = script(tmp_path / "clang-1", refuse.format("") + rest)
    assert "install lld" in toolchain.verify(f"{manifest}@{neither}", ["custom"]).skipped.reason
    lld = subprocess.check_output([clang, "-print-prog-name=ld.lld"], text=True).strip()
    if not os.access(lld, os.X_OK):
        pytest.skip("this Clang has no lld")
    only_lld = script(tmp_path / "clang-2", refuse.format("*fuse-ld=lld*) ;; ") + rest)
    assert stored(caller(f"{manifest}@{only_lld}")) == 7
