"""Our own variants: which back end each compiles, and with which flags."""

from dataclasses import dataclass, replace

from pqbench.errors import unknown_name

TWIN_SUFFIX = "-twin"
NO_VECTORISER = ("-fno-tree-vectorize", "-fno-tree-slp-vectorize")
X86_64_V3 = ("avx", "avx2", "bmi1", "bmi2", "f16c", "fma", "lzcnt", "movbe")
# Ice Lake, Zen 4 and their successors have these.
AVX512 = ("avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vbmi", "avx512vbmi2", "avx512vnni")
_V3 = "-march=x86-64-v3"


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


@dataclass(frozen=True)
class Step:
    """Two variants that differ in one thing."""

    baseline: str
    candidate: str
    isolates: str


def _unscheduled(variant: Variant) -> Variant:
    return replace(
        variant,
        name=f"{variant.name}-unscheduled",
        flags=(*variant.flags, "-DPQB_UNSCHEDULED"),
        description=f"{variant.description}, one hash or sampler at a time",
        scheduled=False,
    )


_AVX2 = Variant("avx2", "avx2", ("-O3", _V3), "hand-written AVX2", X86_64_V3, 4, True)
_AVX512 = Variant(
    "avx512",
    "avx512",
    ("-O3", _V3, *(f"-m{feature}" for feature in AVX512)),
    "hand-written AVX-512",
    (*X86_64_V3, *AVX512),
    lanes=8,
    scheduled=True,
)
LADDER = (
    Variant("o0", "portable", ("-O0",), "portable C, not optimised"),
    Variant("o3-novec", "portable", ("-O3", *NO_VECTORISER), "portable C, no vectoriser"),
    Variant("o3", "portable", ("-O3",), "portable C, vectoriser on"),
    Variant(
        "lto-novec",
        "portable",
        ("-O3", "-flto", _V3, *NO_VECTORISER),
        "portable C, link-time optimised for x86-64-v3, no vectoriser",
        X86_64_V3,
    ),
    Variant(
        "lto",
        "portable",
        ("-O3", "-flto", _V3),
        "portable C, link-time optimised for x86-64-v3, vectoriser on",
        X86_64_V3,
    ),
    _unscheduled(_AVX2),
    _AVX2,
    _AVX512,
)
# The one off the ladder separates the gain from scheduling from the gain from width.
VARIANTS = {variant.name: variant for variant in (*LADDER[:-1], _unscheduled(_AVX512), _AVX512)}
LADDER_WITH_TWINS = (*VARIANTS, "o3-twin", "avx2-twin")
# Where the compiler matters most. Only `full` rebuilds the rest, and every parameter set.
REBUILT = ("o3", "lto", "avx2", "avx512")

STEPS = (
    Step("o0", "o3-novec", "the optimiser"),
    Step("o3-novec", "o3", "auto-vectorisation"),
    Step("o3", "lto-novec", "inlining across files, and newer scalar instructions"),
    Step("lto-novec", "lto", "auto-vectorisation given a fair chance"),
    Step("lto", "avx2-unscheduled", "hand-written SIMD"),
    Step("avx2-unscheduled", "avx2", "lane scheduling"),
    Step("avx2", "avx512", "wider registers and AVX-512's instructions"),
)


def twin_of(name: str) -> str | None:
    """The variant that `name` is the twin of, if it is one."""
    return name.removesuffix(TWIN_SUFFIX) if name.endswith(TWIN_SUFFIX) else None


def find_variant(name: str) -> Variant:
    original = twin_of(name)
    if name in VARIANTS:
        return VARIANTS[name]
    if original in VARIANTS:
        description = f"{original}, built and laid out separately"
        return replace(VARIANTS[original], name=name, description=description)
    raise unknown_name("variant", name, [*VARIANTS, *(own + TWIN_SUFFIX for own in VARIANTS)])
