"""The fall-backs for macOS, tried without one: Linux with parts taken away, and a cross build."""

import os
import platform
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from pqbench import system
from pqbench.builds.binaries.image import read_image
from pqbench.builds.build import build
from pqbench.builds.compilers import compilers_on_path, find_compiler
from pqbench.builds.layout import ORDERED_FUNCTIONS, finest_layout, link_layout
from pqbench.builds.recipe import harness_recipe, own_recipe
from pqbench.errors import InputError
from pqbench.experiments.counters import measuring as counters
from pqbench.schemes import SCHEMES
from pqbench.timing import host
from pqbench.variants import NEON_SHA3, find_variant

# All that our C asks of the system, in place of Apple's SDK.
SDK = {
    "include/string.h": "#include <stddef.h>\n"
    "void *memcpy(void *, const void *, size_t); void *memset(void *, int, size_t);"
    "void *memmove(void *, const void *, size_t); int memcmp(const void *, const void *, size_t);"
    "size_t strlen(const char *);",
    "include/stdio.h": "#include <stddef.h>\nint snprintf(char *, size_t, const char *, ...);",
    "include/stdlib.h": "#include <stddef.h>\nvoid free(void *); void *malloc(size_t);",
    "include/time.h": "typedef enum { CLOCK_MONOTONIC, CLOCK_THREAD_CPUTIME_ID } clockid_t;"
    "struct timespec { long tv_sec, tv_nsec; }; int clock_gettime(clockid_t, struct timespec *);",
    "include/errno.h": "#define ENOSYS 78",
    "include/unistd.h": "#include <stddef.h>\ntypedef long ssize_t;long read(int, void *, size_t);",
    "lib/libSystem.tbd": "--- !tapi-tbd\ntbd-version: 4\ntargets: [arm64-macos, x86_64-macos]\n"
    "install-name: /usr/lib/libSystem.B.dylib\nexports:\n"
    "- targets: [arm64-macos, x86_64-macos]\n"
    "  symbols: [_memcpy, _memset, _memmove, _memcmp, _strlen, _snprintf, _read, _bzero, ___bzero,"
    " _memset_pattern16, ___stack_chk_fail, ___stack_chk_guard, ___chkstk_darwin, dyld_stub_binder]"
    "\n...",
}


@pytest.fixture(scope="module")
def apple(tmp_path_factory):
    """Makes a compiler for macOS on either architecture."""
    clangs = (name for name in compilers_on_path() if name.startswith("clang"))
    clang = next((c for c in clangs if shutil.which(c.replace("clang", "ld64.lld"))), None)
    if not clang:
        pytest.skip("no Clang with ld64.lld is installed")
    root = tmp_path_factory.mktemp("sdk")
    for name, text in SDK.items():
        (root / "usr" / name).parent.mkdir(parents=True, exist_ok=True)
        (root / "usr" / name).write_text(text + "\n")

    def compiler(architecture):
        options = f"--target={architecture}-apple-macos12 -isysroot '{root}' -fuse-ld=lld"
        script = root / f"cc-{architecture}"
        script.write_text(f'#!/bin/sh\nexec {clang} {options} -Qunused-arguments "$@"\n')
        script.chmod(0o755)
        return find_compiler(str(script))

    return compiler


def built_for_macos(apple, name, architecture="aarch64"):
    variant = find_variant(name, architecture, NEON_SHA3)
    return build(own_recipe(variant, SCHEMES["ML-KEM-512"], apple(architecture)))


@pytest.mark.parametrize("architecture", ["aarch64", "x86_64"])
def test_the_harness_links(apple, architecture):
    recipe = harness_recipe(apple(architecture))
    built = build(replace(recipe, flags=(*recipe.flags, "-Wall", "-Wextra", "-Werror")))
    assert {"pqb_sample", "pqb_timer_use_cycles"} <= read_image(built.library).addresses.keys()


def test_link_time_optimised_functions_are_shuffled(apple, tmp_path):
    built = built_for_macos(apple, "lto-novec")
    assert list(built.objects) == ["lto.ltrans.o"]
    assert finest_layout(built) == ORDERED_FUNCTIONS

    def order(seed):
        library = link_layout(built, ORDERED_FUNCTIONS, seed, tmp_path / f"{seed}.so")
        addresses = read_image(library).addresses
        return sorted(built.recipe.symbols.values(), key=addresses.__getitem__)

    assert order(1) == order(1) != order(2)


@pytest.mark.parametrize(
    ("name", "architecture", "label"), [("neon", "aarch64", "SHA3"), ("avx2", "x86_64", "AVX2")]
)
def test_hand_written_code_links_and_is_labelled(apple, name, architecture, label):
    sets = built_for_macos(apple, name, architecture).instruction_sets
    assert label in sets
    assert "undecoded" not in sets


def test_a_mac_is_described_by_sysctl(toolchain, tmp_path, monkeypatch):
    numbers = {"hw.optional.neon": 1, "hw.optional.armv8_2_sha3": 1, "hw.optional.arm.FEAT_SVE": 0}
    numbers |= {"hw.perflevel0.l1dcachesize": 131072, "hw.l1dcachesize": 65536}
    answers = {name: number.to_bytes(8, "little") for name, number in numbers.items()}
    answers["machdep.cpu.brand_string"] = b"Apple M1\0"
    monkeypatch.setattr(system, "sysctl", lambda name: answers.get(name, b""))
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    monkeypatch.setattr(host, "THIS_ARCHITECTURE", "aarch64")
    found = host.describe_host(toolchain.harness, tmp_path / "no/sysfs")
    assert (found.cpu, found.features) == ("Apple M1", ("neon", "sha3"))
    assert (found.caches, found.smt, found.governor) == ({"L1d": "128K"}, None, None)
    answers["sysctl.proc_translated"] = b"\1\0\0\0"
    assert system.emulator() == "Rosetta"


def test_instruments_that_need_linux_say_so(toolchain, tmp_path, monkeypatch):
    monkeypatch.setattr(counters, "MAPS", tmp_path / "absent")
    groups, (missing,) = counters.find_counters(toolchain)
    assert not groups
    assert "Linux" in missing.reason


def test_no_cpu_can_be_named_without_pinning(monkeypatch):
    monkeypatch.delattr(os, "sched_setaffinity", raising=False)
    with pytest.raises(InputError, match="cannot pin"):
        host.choose_cpu(0)


def test_measuring_needs_no_call_that_only_linux_has(tmp_path):
    """Workers lose the calls too."""
    names = ("sched_setaffinity", "sched_getaffinity", "RTLD_DEEPBIND")
    (tmp_path / "sitecustomize.py").write_text(f"import os\nfor n in {names}: vars(os).pop(n, 0)\n")
    code = (
        "from pqbench.config import Config;"
        "from pqbench.workflow.comparison import plan_variants, run_comparison;"
        "run = run_comparison(plan_variants(['o3', 'o3-twin'], [], ['ntt'], Config(processes=1)));"
        "print(run.processes[0].cpu, len(run.samples) > 0, len(run.skipped))"
    )
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    environment = os.environ | {"PYTHONPATH": path}
    said = subprocess.check_output([sys.executable, "-c", code], text=True, env=environment)
    assert said == "None True 0\n"
