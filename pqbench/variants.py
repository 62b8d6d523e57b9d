"""Our own variants on each architecture: their back ends, flags, roles and colours.

A new variant is an entry in `_x86` or `_arm`. Other code asks for a role, and never for a name.
"""

import platform
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from pqbench.errors import unknown_name
from pqbench.system import is_macos

X86_64, AARCH64 = "x86_64", "aarch64"
ARCHITECTURE_NAMES = {X86_64: "x86-64", AARCH64: "64-bit Arm"}
# macOS has a word of its own.
THIS_ARCHITECTURE = {"arm64": AARCH64}.get(platform.machine(), platform.machine())

# The portable builds that speedups are over: the usual one, the plainest, and the best.
BASELINE, UNOPTIMISED, BEST_PORTABLE = "o3", "o0", "lto"
TWIN_SUFFIX, UNSCHEDULED_SUFFIX = "-twin", "-unscheduled"
PORTABLE = "portable"
NO_VECTORISER = ("-fno-tree-vectorize", "-fno-tree-slp-vectorize")
X86_64_V3 = ("avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "lzcnt", "movbe")
# Ice Lake, Zen 4 and their successors have these.
AVX512 = ("avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "avx512vbmi2", "avx512vnni")
# Skylake and Cascade Lake have only these.
AVX512_SKYLAKE = ("avx512f", "avx512cd", "avx512bw", "avx512dq", "avx512vl")
# With this flag our code overwrites its secrets: see csrc/wipe.h.
WIPING = "-DPQB_WIPE"
NEON, NEON_SHA3 = ("neon",), ("neon", "sha3")


@dataclass(frozen=True)
class Variant:
    """One way to build our code, and its roles in a study."""

    name: str
    backend: str
    flags: tuple[str, ...]
    description: str
    # What the CPU must have.
    features: tuple[str, ...] = ()
    # The Keccak states that one batched permutation advances.
    lanes: int = 1
    # Independent hashes and samplers share those lanes.
    scheduled: bool = False
    architecture: str = X86_64
    # In figures, from Okabe and Ito's palette. Without one, it gets a spare colour.
    colour: str = ""
    # The compiler matters most here, so a study builds it with other compilers and flags too.
    rebuilt: bool = False
    # A study asks the compiler which of its loops were vectorised.
    loops_explained: bool = False

    @property
    def hand_written(self) -> bool:
        """Whether it has SIMD kernels, and not the portable C alone."""
        return self.backend != PORTABLE

    @property
    def runs_in_valgrind(self) -> bool:
        """Whether Callgrind can simulate it: we use Valgrind on x86, where it lacks AVX-512."""
        wide = any(feature.startswith("avx512") for feature in self.features)
        return self.architecture == X86_64 and not wide


@dataclass(frozen=True)
class Step:
    """Two variants that differ in one thing. The baseline is lower on the ladder."""

    baseline: str
    candidate: str
    isolates: str


@dataclass(frozen=True)
class Platform:
    """Our variants on one kind of CPU."""

    architecture: str
    # With those that are off the ladder.
    variants: dict[str, Variant]
    steps: tuple[Step, ...]
    # The first hand-written variant, and the name of its instructions.
    simd: str
    simd_name: str
    # What -march is for `lto` and for that variant.
    target: str
    # Left out of a default study, because another variant is the same build or a better one.
    superseded: tuple[str, ...] = ()
    # The study's main findings, which are put to each compiler and flag set again.
    findings: tuple[Step, ...] = ()
    # The same source without and with the SHA3 instructions, where the CPU has them.
    sha3_pair: tuple[str, str] | None = None

    @property
    def ladder(self) -> tuple[Variant, ...]:
        """The variants that the steps join, from the lowest up."""
        names = [self.steps[0].baseline, *(step.candidate for step in self.steps)]
        return tuple(self.variants[name] for name in names)

    @property
    def default_study(self) -> tuple[str, ...]:
        """The names that a study measures unless it is told others, with two twins."""
        own = (name for name in self.variants if name not in self.superseded)
        return (*own, BASELINE + TWIN_SUFFIX, self.simd + TWIN_SUFFIX)

    def exceeds_target(self, name: str) -> bool:
        """Whether a variant needs more of the CPU than the best portable build may use."""
        best_portable = [variant for variant in self.ladder if not variant.hand_written][-1]
        needed = (KNOWN | self.variants)[name].features
        return not set(needed) <= set(best_portable.features)


def platform_of(architecture: str = THIS_ARCHITECTURE, features: Collection[str] = ()) -> Platform:
    """Our variants for a CPU. Its features decide Arm's flags, and the top of x86's ladder."""
    if architecture == AARCH64:
        return _arm("sha3" in features)
    return _x86(set(features) >= set(AVX512_SKYLAKE) and not set(features) >= set(AVX512))


def _x86(is_skylake: bool = False) -> Platform:
    target = "x86-64-v3"
    avx2 = Variant(
        name="avx2",
        backend="avx2",
        flags=("-O3", f"-march={target}"),
        description="hand-written AVX2",
        features=X86_64_V3,
        lanes=4,
        scheduled=True,
        colour="#009E73",
        rebuilt=True,
    )
    avx512 = Variant(
        name="avx512",
        backend="avx512",
        flags=(*avx2.flags, *(f"-m{feature}" for feature in AVX512)),
        description="hand-written AVX-512",
        features=(*X86_64_V3, *AVX512),
        lanes=8,
        scheduled=True,
        colour="#CC79A7",
        rebuilt=True,
    )
    skylake = replace(
        avx512,
        name="avx512-skylake",
        flags=(*avx2.flags, *(f"-m{feature}" for feature in AVX512_SKYLAKE)),
        description="hand-written AVX-512, within Skylake's instructions",
        features=(*X86_64_V3, *AVX512_SKYLAKE),
        colour="#AA4499",
    )
    widest = skylake.name if is_skylake else avx512.name
    variants = (
        *_portable((), target, X86_64_V3),
        _unscheduled(avx2, "#80CFB9"),
        avx2,
        # Off the ladder: it separates the gain from scheduling from the gain from width.
        _unscheduled(avx512, "#E6BCD3"),
        skylake,
        avx512,
    )
    return Platform(
        architecture=X86_64,
        variants={variant.name: variant for variant in variants},
        steps=(
            *_steps("avx2", "inlining across files, and newer scalar instructions"),
            Step("avx2", widest, "wider registers and AVX-512's instructions"),
        ),
        simd="avx2",
        simd_name="AVX2",
        target=target,
        superseded=(avx512.name + UNSCHEDULED_SUFFIX, avx512.name)
        if is_skylake
        else (skylake.name,),
        findings=(*_findings("avx2", "AVX2", target), Step("avx2", widest, "AVX-512")),
    )


def _arm(sha3: bool) -> Platform:
    """As on x86, `lto` has the target of the hand-written code, so that it has a fair chance."""
    base = "-march=armv8-a"
    target = "armv8.2-a+sha3" if sha3 else "armv8-a"
    plain = Variant(
        name="neon-nosha3",
        backend="neon",
        flags=("-O3", base),
        description="hand-written NEON, without the SHA3 instructions",
        features=NEON,
        lanes=4,
        scheduled=True,
        colour="#CC79A7",
    )
    neon = replace(plain, name="neon", colour="#009E73", rebuilt=True)
    if sha3:
        description = "hand-written NEON, with the SHA3 instructions"
        flags = ("-O3", f"-march={target}")
        neon = replace(neon, flags=flags, description=description, features=NEON_SHA3)
        if is_macos():
            # See SHA3_IN_EVERY_UNIT in csrc/backend/neon/backend.h.
            neon = replace(neon, lanes=2)
    portable = _portable((base,), target, neon.features)
    variants = (*portable, _unscheduled(neon, "#80CFB9"), neon, plain)
    return Platform(
        architecture=AARCH64,
        variants={variant.name: replace(variant, architecture=AARCH64) for variant in variants},
        steps=_steps("neon", "inlining across files" + (", and a newer target" if sha3 else "")),
        simd="neon",
        simd_name="NEON",
        target=target,
        superseded=() if sha3 else (plain.name,),
        findings=_findings("neon", "NEON", target),
        sha3_pair=(plain.name, neon.name) if sha3 else None,
    )


def _portable(base: tuple[str, ...], target: str, features: tuple[str, ...]) -> list[Variant]:
    unoptimised = Variant(
        UNOPTIMISED, PORTABLE, ("-O0", *base), "portable C, not optimised", colour="#999999"
    )
    usual = Variant(BASELINE, PORTABLE, ("-O3", *base), "portable C", colour="#0072B2")
    linked = Variant(
        name="lto",
        backend=PORTABLE,
        flags=("-O3", "-flto", f"-march={target}"),
        description=f"portable C, link-time optimised for {target}",
        features=features,
        colour="#D55E00",
    )
    return [unoptimised, *_vectorised(usual, "#56B4E9"), *_vectorised(linked, "#E69F00")]


def _vectorised(build: Variant, lighter_colour: str) -> tuple[Variant, Variant]:
    """A portable build without the vectoriser, and with it."""
    without = replace(
        build,
        name=f"{build.name}-novec",
        flags=(*build.flags, *NO_VECTORISER),
        description=f"{build.description}, no vectoriser",
        colour=lighter_colour,
    )
    description = f"{build.description}, vectoriser on"
    return without, replace(build, description=description, rebuilt=True, loops_explained=True)


def _unscheduled(variant: Variant, lighter_colour: str) -> Variant:
    return replace(
        variant,
        name=variant.name + UNSCHEDULED_SUFFIX,
        flags=(*variant.flags, "-DPQB_UNSCHEDULED"),
        description=f"{variant.description}, one hash or sampler at a time",
        scheduled=False,
        colour=lighter_colour,
        rebuilt=False,
    )


def _steps(simd: str, linking: str) -> tuple[Step, ...]:
    return (
        Step("o0", "o3-novec", "the optimiser"),
        Step("o3-novec", "o3", "auto-vectorisation"),
        Step("o3-novec", "lto-novec", linking),
        Step("lto-novec", "lto", "auto-vectorisation given a fair chance"),
        Step("lto", f"{simd}-unscheduled", "hand-written SIMD"),
        Step(f"{simd}-unscheduled", simd, "lane scheduling"),
    )


def _findings(simd: str, simd_name: str, target: str) -> tuple[Step, ...]:
    return (
        Step("o3-novec", "o3", "auto-vectorisation"),
        Step("o3", "lto", f"link-time optimisation for {target}"),
        Step("o3", simd, f"hand-written {simd_name}"),
    )


# This machine's. Code that reads a stored run asks `platform_of` for that run's host instead.
VARIANTS = platform_of().variants
# Every name of ours. Its back end and scheduling are the same on every CPU.
KNOWN = _x86().variants | _arm(True).variants | VARIANTS
REBUILT = tuple(name for name, variant in KNOWN.items() if variant.rebuilt)


def twin_of(name: str) -> str | None:
    """The variant that `name` is the twin of, if it is one."""
    return name.removesuffix(TWIN_SUFFIX) if name.endswith(TWIN_SUFFIX) else None


def find_variant(
    name: str, architecture: str = THIS_ARCHITECTURE, features: Collection[str] = ()
) -> Variant:
    """The variant or twin of that name, even if it is another architecture's.

    Raises InputError for an unknown name.
    """
    known = KNOWN | platform_of(architecture, features).variants
    original = twin_of(name)
    if name in known:
        return known[name]
    if original in known:
        description = f"{original} again, in layouts of its own"
        return replace(known[original], name=name, description=description)
    raise unknown_name("variant", name, [*known, *(own + TWIN_SUFFIX for own in known)])


def wrong_architecture(name: str, architecture: str = THIS_ARCHITECTURE) -> str | None:
    """The reason to skip a variant of ours, if it is written for another architecture."""
    its = find_variant(name, architecture).architecture
    here = ARCHITECTURE_NAMES.get(architecture, architecture)
    return None if its == architecture else f"it is for {ARCHITECTURE_NAMES[its]}, not {here}"


def best(available: Iterable[str]) -> str | None:
    """Of these names, the one that stands highest on its architecture's ladder."""
    names = set(available)
    rungs = dict.fromkeys(v.name for kind in (_x86(True), _x86(), _arm(True)) for v in kind.ladder)
    return next((name for name in reversed(rungs) if name in names), None)
