"""Our own variants on each architecture: which back end each compiles, and with which flags."""

import platform
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from pqbench.errors import unknown_name

X86_64, AARCH64 = "x86_64", "aarch64"
ARCHITECTURE_NAMES = {X86_64: "x86-64", AARCH64: "64-bit Arm"}
# macOS has a word of its own.
THIS_ARCHITECTURE = {"arm64": AARCH64}.get(platform.machine(), platform.machine())

TWIN_SUFFIX = "-twin"
NO_VECTORISER = ("-fno-tree-vectorize", "-fno-tree-slp-vectorize")
X86_64_V3 = ("avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "lzcnt", "movbe")
# Ice Lake, Zen 4 and their successors have these.
AVX512 = ("avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "avx512vbmi2", "avx512vnni")
NEON, NEON_SHA3 = ("neon",), ("neon", "sha3")


@dataclass(frozen=True)
class Variant:
    name: str
    backend: str
    flags: tuple[str, ...]
    description: str
    features: tuple[str, ...] = ()
    # The Keccak states that one batched permutation advances.
    lanes: int = 1
    # Independent hashes and samplers share those lanes.
    scheduled: bool = False
    architecture: str = X86_64


@dataclass(frozen=True)
class Step:
    """Two variants that differ in one thing."""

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
    # Left out of a default study, because another variant is the same build.
    repeats: tuple[str, ...] = ()

    @property
    def ladder(self) -> tuple[Variant, ...]:
        names = [self.steps[0].baseline, *(step.candidate for step in self.steps)]
        return tuple(self.variants[name] for name in names)

    @property
    def default_study(self) -> tuple[str, ...]:
        own = (name for name in self.variants if name not in self.repeats)
        return (*own, "o3" + TWIN_SUFFIX, self.simd + TWIN_SUFFIX)


def platform_of(architecture: str = THIS_ARCHITECTURE, features: Collection[str] = ()) -> Platform:
    """On Arm the flags depend on the CPU's features. On x86 each name has one set of flags."""
    return _arm("sha3" in features) if architecture == AARCH64 else _x86()


def _x86() -> Platform:
    target = "x86-64-v3"
    avx2 = Variant(
        "avx2", "avx2", ("-O3", f"-march={target}"), "hand-written AVX2", X86_64_V3, 4, True
    )
    flags = (*avx2.flags, *(f"-m{feature}" for feature in AVX512))
    features = (*X86_64_V3, *AVX512)
    avx512 = Variant("avx512", "avx512", flags, "hand-written AVX-512", features, 8, True)
    # The one off the ladder separates the gain from scheduling from the gain from width.
    written = (_unscheduled(avx2), avx2, _unscheduled(avx512), avx512)
    variants = {variant.name: variant for variant in (*_portable((), target, X86_64_V3), *written)}
    steps = (
        *_steps("avx2", "inlining across files, and newer scalar instructions"),
        Step("avx2", "avx512", "wider registers and AVX-512's instructions"),
    )
    return Platform(X86_64, variants, steps, "avx2", "AVX2", target)


def _arm(sha3: bool) -> Platform:
    """As on x86, `lto` has the target of the hand-written code, so that it has a fair chance."""
    base = "-march=armv8-a"
    description = "hand-written NEON, without the SHA3 instructions"
    neon = plain = Variant("neon", "neon", ("-O3", base), description, NEON, 2, True)
    target = "armv8.2-a+sha3" if sha3 else "armv8-a"
    if sha3:
        description = "hand-written NEON, with the SHA3 instructions"
        neon = Variant("neon", "neon", ("-O3", f"-march={target}"), description, NEON_SHA3, 2, True)
    written = (_unscheduled(neon), neon, replace(plain, name="neon-nosha3"))
    variants = {
        variant.name: replace(variant, architecture=AARCH64)
        for variant in (*_portable((base,), target, neon.features), *written)
    }
    steps = _steps("neon", "inlining across files" + (", and a newer target" if sha3 else ""))
    return Platform(
        AARCH64, variants, steps, "neon", "NEON", target, () if sha3 else ("neon-nosha3",)
    )


def _portable(base: tuple[str, ...], target: str, features: tuple[str, ...]) -> list[Variant]:
    lto = ("-O3", "-flto", f"-march={target}")
    linked = f"portable C, link-time optimised for {target}"
    builds = [
        ("o0", ("-O0", *base), "portable C, not optimised", ()),
        ("o3-novec", ("-O3", *base, *NO_VECTORISER), "portable C, no vectoriser", ()),
        ("o3", ("-O3", *base), "portable C, vectoriser on", ()),
        ("lto-novec", (*lto, *NO_VECTORISER), f"{linked}, no vectoriser", features),
        ("lto", lto, f"{linked}, vectoriser on", features),
    ]
    return [Variant(name, "portable", flags, text, needs) for name, flags, text, needs in builds]


def _unscheduled(variant: Variant) -> Variant:
    return replace(
        variant,
        name=f"{variant.name}-unscheduled",
        flags=(*variant.flags, "-DPQB_UNSCHEDULED"),
        description=f"{variant.description}, one hash or sampler at a time",
        scheduled=False,
    )


def _steps(simd: str, linking: str) -> tuple[Step, ...]:
    return (
        Step("o0", "o3-novec", "the optimiser"),
        Step("o3-novec", "o3", "auto-vectorisation"),
        Step("o3", "lto-novec", linking),
        Step("lto-novec", "lto", "auto-vectorisation given a fair chance"),
        Step("lto", f"{simd}-unscheduled", "hand-written SIMD"),
        Step(f"{simd}-unscheduled", simd, "lane scheduling"),
    )


# This machine's. Code that reads a stored run asks `platform_of` for that run's host instead.
VARIANTS = platform_of().variants
# Every name of ours. Its back end, lanes and scheduling are the same on every CPU.
KNOWN = _x86().variants | _arm(True).variants | VARIANTS
# Where the compiler matters most. Only `full` rebuilds the rest, and every parameter set.
REBUILT = ("o3", "lto", "avx2", "avx512", "neon")


def twin_of(name: str) -> str | None:
    """The variant that `name` is the twin of, if it is one."""
    return name.removesuffix(TWIN_SUFFIX) if name.endswith(TWIN_SUFFIX) else None


def find_variant(
    name: str, architecture: str = THIS_ARCHITECTURE, features: Collection[str] = ()
) -> Variant:
    """Another architecture's variant is found too: see `wrong_architecture`."""
    known = KNOWN | platform_of(architecture, features).variants
    original = twin_of(name)
    if name in known:
        return known[name]
    if original in known:
        description = f"{original}, built and laid out separately"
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
    rungs = dict.fromkeys(v.name for kind in (_x86(), _arm(True)) for v in kind.ladder)
    return next((name for name in reversed(rungs) if name in names), None)
