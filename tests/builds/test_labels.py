"""The machine code is what each variant's name promises."""

import re
import subprocess

import pytest

from pqbench.builds.binaries.instruction_sets import walks
from pqbench.builds.build import build

# Arithmetic on lanes. Moves, and zeroing a register with itself, are how scalar code copies.
LANE_ARITHMETIC = re.compile(
    r"\tv?p(add|sub|mul|madd|sll|srl|sra|and|or|cmp|min|max|avg|ack|shufb)\w*\s"
    r"|\tv?pxor\s+(?!\s|(%\w+),\2)"
)
# In 64-bit code, only AVX-512's prefix begins with this byte.
EVEX = re.compile(r"^\s*\w+:\t62 ", re.MULTILINE)


def disassemble(toolchain, variant, scheme="ML-KEM-768"):
    library = build(toolchain.recipe(variant, scheme)).library
    command = ["objdump", "--disassemble", "--insn-width=16", library]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_no_variant_for_older_cpus_has_avx512(toolchain, variant, scheme):
    code = disassemble(toolchain, variant, scheme)
    assert bool(EVEX.search(code)) == variant.startswith("avx512")


def test_the_avx512_pattern_finds_it(toolchain, tmp_path):
    (tmp_path / "wide.s").write_text("vpternlogq $0x96, %ymm0, %ymm1, %ymm2\n")
    toolchain.compiler.run(["-c", "wide.s"], tmp_path)
    assert EVEX.search(subprocess.check_output(["objdump", "-d", tmp_path / "wide.o"], text=True))


@pytest.mark.parametrize("name", ["o0", "o3-novec", "lto-novec"])
def test_no_vectorised_loop_without_the_vectoriser(toolchain, name, scheme):
    assert not LANE_ARITHMETIC.search(disassemble(toolchain, name, scheme))


@pytest.mark.parametrize(
    ("name", "register"), [("o3", "%xmm"), ("lto", "%ymm"), ("avx2", "%ymm"), ("avx512", "%zmm")]
)
def test_vector_variants_compute_in_their_registers(toolchain, name, register):
    lines = disassemble(toolchain, name).splitlines()
    assert any(register in line and LANE_ARITHMETIC.search(line) for line in lines)


@pytest.mark.parametrize("name", ["o0", "o3-novec", "o3"])
def test_baseline_variants_run_without_avx(toolchain, name):
    assert not re.search(r"\tv[a-z]+\s.*%[xy]mm", disassemble(toolchain, name))


@pytest.mark.parametrize("scheme", ["ML-KEM-512", "ML-KEM-1024", "ML-DSA-44"])
@pytest.mark.parametrize(("name", "within"), [("avx512-skylake", True), ("avx512", False)])
def test_only_the_skylake_variant_keeps_within_its_five_sets(toolchain, name, within, scheme):
    features = vars(pytest.importorskip("iced_x86").CpuidFeature)
    recipe = toolchain.recipe(name, scheme)
    ((_, walk),) = walks([build(recipe).library], recipe.symbols.values())
    used = {number for each in walk.instructions.values() for number in each.cpuid_features()}
    wide = {n for n, number in features.items() if n.startswith("AVX512") and number in used}
    assert "AVX512BW" in wide
    assert (wide <= {"AVX512F", "AVX512CD", "AVX512BW", "AVX512DQ", "AVX512VL"}) == within
