"""Builds the C suites in this folder against each back end, and runs them under the sanitizers."""

import functools
import hashlib
import os
import runpy
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from emulated import find_emulator

from pqbench.inspection.emulation.emulator import cpus_for
from pqbench.schemes import SCHEMES
from pqbench.variants import VARIANTS

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
CSRC = ROOT / "csrc"
# One variant for each back end, whose target flags the suites take.
HAND_WRITTEN = [
    name for name in ("avx2", "avx512-skylake", "avx512", "neon", "neon-nosha3") if name in VARIANTS
]
BACKENDS = {"portable": VARIANTS["o3"]} | {name: VARIANTS[name] for name in HAND_WRITTEN}
WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Wvla", "-Werror"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
KEM, DSA = "ML-KEM-768", "ML-DSA-65"
SUITES = ["arithmetic", "codecs", "hashes", "schedule", "sampling", "scheme"]
# Keccak is the same in every scheme.
CASES = [(s, suite) for s in SCHEMES for suite in SUITES if suite not in SUITES[2:4] or s == KEM]
# In one test process, so that each program is built once.
pytestmark = pytest.mark.xdist_group("c")


def run(*command):
    # Leak detection needs ptrace, which containers often refuse; the library allocates nothing.
    environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run(command, capture_output=True, text=True, env=environment, cwd=CSRC)


def succeed(*command):
    result = run(*command)
    assert result.returncode == 0, result.stderr
    return result.stdout


def files_and_flags(recipe):
    """A variant's own sources and target, with the suites of the scheme's family."""
    suites = [*HERE.glob("*.c"), *HERE.glob(f"{SCHEMES[recipe.scheme].family}/*.c")]
    flags = [flag for flag in (*recipe.common_flags, *recipe.flags) if flag != "-O3"]
    return [*recipe.sources, *sorted(suites)], [*flags, f"-I{HERE}", *WARNINGS]


@pytest.fixture(scope="module")
def program(tmp_path_factory, toolchain):
    @functools.cache
    def build(backend, scheme):
        if reason := toolchain.cannot_run(BACKENDS[backend].name):
            pytest.skip(reason)
        folder = tmp_path_factory.mktemp(f"{backend}-{scheme}")
        files, flags = files_and_flags(toolchain.recipe(BACKENDS[backend].name, scheme))
        options = [*flags, "-Og", "-DPQB_CHECK_BOUNDS", *SANITIZERS]
        objects = [folder / f"{index}.o" for index in range(len(files))]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda c, o: succeed("cc", *options, "-c", c, "-o", o), files, objects))
        succeed("cc", *SANITIZERS, *objects, "-o", folder / "suites")
        return folder / "suites"

    return build


@pytest.fixture(scope="module")
def transcript(program):
    @functools.cache
    def of(backend, scheme, suite):
        return dict(line.split() for line in succeed(program(backend, scheme), suite).splitlines())

    return of


@pytest.mark.parametrize(("scheme", "suite"), CASES)
def test_portable_kernels_meet_their_definitions(transcript, scheme, suite):
    assert transcript("portable", scheme, suite)


@pytest.mark.parametrize(("scheme", "suite"), CASES)
@pytest.mark.parametrize("backend", HAND_WRITTEN)
def test_simd_kernels_meet_their_definitions_and_match_portable(transcript, backend, scheme, suite):
    assert transcript(backend, scheme, suite) == transcript("portable", scheme, suite)


@pytest.mark.parametrize("name", ["shake_128", "shake_256", "sha3_256", "sha3_512"])
def test_sponge_agrees_with_hashlib_across_two_blocks(transcript, name):
    printed = transcript("portable", KEM, "hashes")
    for length in range(2 * 168 + 2):
        expected = hashlib.new(name, bytes(i % 256 for i in range(length)))
        output_length = [400] if name.startswith("shake") else []
        assert printed[f"{name}:{length}"] == expected.hexdigest(*output_length)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_coefficient_out_of_range_aborts(program, backend):
    result = run(program(backend, KEM), "break-a-bound")
    assert result.returncode != 0
    assert "is 3329, not in [-3328, 3329)" in result.stderr


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize("scheme", [KEM, DSA])
def test_optimised_build_has_no_warnings_and_the_same_results(
    toolchain, transcript, tmp_path, compiler, backend, scheme
):
    found = shutil.which(compiler) or shutil.which(f"{compiler}-19")
    if found is None:
        pytest.skip(f"{compiler} is not installed")
    expected = transcript(backend, scheme, "scheme")
    files, flags = files_and_flags(toolchain.recipe(BACKENDS[backend].name, scheme))
    succeed(found, *flags, "-O3", *files, "-o", tmp_path / "suites")
    printed = succeed(tmp_path / "suites", "scheme")
    assert dict(line.split() for line in printed.splitlines()) == expected


# The builds differ only in Keccak, so they share out the parameter sets. The flag is Apple's path.
@pytest.mark.parametrize(
    ("variant", "scheme", "extra"),
    [
        ("neon", KEM, []),
        ("neon", "ML-KEM-1024", ["-DPQB_SHA3_IN_EVERY_UNIT"]),
        ("neon-nosha3", "ML-KEM-512", []),
        ("neon", DSA, []),
        ("neon-nosha3", "ML-DSA-44", []),
    ],
)
def test_neon_kernels_match_portable_under_emulation(transcript, tmp_path, variant, scheme, extra):
    """With bounds checked, but without the sanitizers, which take too long in qemu."""
    emulator, cpu = find_emulator(), cpus_for(variant)[0]
    files, flags = files_and_flags(emulator.recipe(variant, scheme, cpu))
    options = [*flags, *extra, "-O1", "-DPQB_CHECK_BOUNDS"]
    succeed(emulator.tools.compiler.path, *options, *files, "-o", tmp_path / "suites")
    for suite in SUITES:
        printed = succeed(*emulator.tools.command(cpu, tmp_path / "suites"), suite)
        found = dict(line.split() for line in printed.splitlines())
        assert found == transcript("portable", scheme, suite), suite


def test_generated_tables_match_their_generator(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")
    tables = runpy.run_path(str(ROOT / "scripts" / "generate_tables.py"))["tables"]()
    stale = [path.name for path, text in tables.items() if path.read_text("utf-8") != text]
    assert tables
    assert not stale, "run scripts/generate_tables.py"
