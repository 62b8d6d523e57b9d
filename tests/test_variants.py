import pytest

from pqbench.errors import InputError
from pqbench.variants import (
    AVX512,
    AVX512_SKYLAKE,
    NEON,
    NEON_SHA3,
    best,
    find_variant,
    platform_of,
    wrong_architecture,
)


def test_x86_keeps_its_names_and_flags():
    x86 = platform_of("x86_64")
    assert " ".join(x86.default_study) == (
        "o0 o3-novec o3 lto-novec lto avx2-unscheduled avx2 avx512-unscheduled avx512 "
        "o3-twin avx2-twin"
    )
    assert x86.variants["o3"].flags == ("-O3",)
    assert x86.variants["lto"].flags == ("-O3", "-flto", "-march=x86-64-v3")


@pytest.mark.parametrize(
    ("features", "target", "word"),
    [(NEON, "armv8-a", "without"), (NEON_SHA3, "armv8.2-a+sha3", "with")],
)
def test_arm_targets_follow_the_cpu(features, target, word):
    arm = platform_of("aarch64", features)
    for name in ("lto", "neon", "neon-unscheduled", "neon-twin"):
        assert f"-march={target}" in find_variant(name, "aarch64", features).flags
    for name in ("o3", "neon-nosha3"):
        assert arm.variants[name].flags == ("-O3", "-march=armv8-a")
    assert f" {word} the SHA3" in arm.variants["neon"].description
    assert ("neon-nosha3" in arm.default_study) == ("sha3" in features)
    assert arm.default_study[-2:] == ("o3-twin", "neon-twin")
    assert [variant.name for variant in arm.ladder][-3:] == ["lto", "neon-unscheduled", "neon"]


def test_another_architectures_variant_is_known_but_has_a_reason():
    assert wrong_architecture("neon-twin", "x86_64") == "it is for 64-bit Arm, not x86-64"
    assert wrong_architecture("avx2", "aarch64") == "it is for x86-64, not 64-bit Arm"
    assert wrong_architecture("lto", "aarch64") is wrong_architecture("lto", "x86_64") is None
    with pytest.raises(InputError, match="neon"):
        find_variant("noen")


def test_best_is_the_top_of_the_ladder():
    assert best(["avx2", "o3", "avx512-unscheduled", "liboqs"]) == "avx2"
    assert best(platform_of("aarch64", NEON_SHA3).variants) == "neon"
    assert best(["liboqs"]) is None


@pytest.mark.parametrize(
    ("features", "widest"),
    [(AVX512_SKYLAKE, "avx512-skylake"), ((*AVX512_SKYLAKE, *AVX512), "avx512"), ((), "avx512")],
)
def test_only_a_cpu_with_no_more_than_skylakes_sets_chooses_that_variant(features, widest):
    x86 = platform_of("x86_64", features)
    assert x86.ladder[-1].name == widest
    assert {"avx512", "avx512-skylake"} & set(x86.default_study) == {widest}
    assert best(["avx2", "avx512-skylake", widest]) == widest
