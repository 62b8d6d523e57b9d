"""The CPU features that a manifest needs: those that it requires, and those of its flags."""

import functools
import re
from collections.abc import Sequence

from pqbench.builds.manifests.schema import Manifest
from pqbench.errors import unknown_name
from pqbench.resources import CSRC
from pqbench.system import ARM_FEATURES
from pqbench.variants import AVX512_SKYLAKE, X86_64_V3

_V2 = ("ssse3", "sse4.1", "sse4.2", "popcnt")
_OTHER_NAMES = {
    **dict.fromkeys(("sse", "sse2", "sse3", "x86-64"), ()),
    **dict.fromkeys(("asimd", "simd"), ("neon",)),
    "crypto": ("aes", "sha2"),
    "bmi": ("bmi1",),
    "avx512": ("avx512f",),
    "x86-64-v2": _V2,
    "x86-64-v3": X86_64_V3,
    "x86-64-v4": (*X86_64_V3, *AVX512_SKYLAKE),
}


def needed_features(manifest: Manifest) -> tuple[str, ...]:
    for name in manifest.requires:
        if _bare(name) not in map(_bare, _detectable()):
            raise unknown_name("CPU feature", name, _detectable())
    parts = map(manifest.part, manifest.operations)
    flags = [flag for part in parts if part.sources for flag in part.cflags]
    return features_of(flags, manifest.requires)


def features_of(flags: Sequence[str], required: Sequence[str] = ()) -> tuple[str, ...]:
    known = {_bare(name): features for name, features in _detectable().items()}
    said = [re.sub("^-m(arch=|cpu=)?", "", flag) for flag in flags if flag.startswith("-m")]
    # Arm's extensions follow the target, as in -march=armv8.2-a+sha3.
    targets = [part for target in said for part in target.split("+")]
    # A later flag may take a feature back, and then only what is required is sure.
    if any(re.match("no-" if target in said else "no", target) for target in targets):
        targets = []
    names = (*required, *targets)
    return tuple(dict.fromkeys(f for name in names for f in known.get(_bare(name), ())))


@functools.cache
def _detectable() -> dict[str, tuple[str, ...]]:
    """The harness's table lists what can be detected on x86."""
    names = re.findall(r'\{"([\w.-]+)", ', (CSRC / "harness/cpu.c").read_text())
    return {name: (name,) for name in sorted({*names, *ARM_FEATURES})} | _OTHER_NAMES


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
