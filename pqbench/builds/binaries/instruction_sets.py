"""The instruction sets in the machine code that a library's functions can reach."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pqbench.builds.binaries.image import Image, Walk, read_image

_ORDER = ("SSE2", "SSE3", "SSSE3", "SSE4.1", "SSE4.2", "AVX", "AVX2", "AVX-512", "NEON")


def instruction_sets(libraries: Sequence[Path], symbols: Iterable[str]) -> list[str]:
    """The sets that the symbols reach. `libraries` holds a library, then those that it loads."""
    names = {feature for _, walk in walks(libraries, symbols) for feature in walk.features}
    return [name for name in _ORDER if name in names] + sorted(names - set(_ORDER))


def walks(libraries: Sequence[Path], symbols: Iterable[str]) -> Iterator[tuple[Path, Walk]]:
    """Each library, with a walk of the code that the symbols reach in it."""
    wanted = set(symbols)
    for library in libraries if wanted else ():
        walk = _start(read_image(library))
        walk.follow(wanted)
        wanted |= walk.imports
        yield library, walk


def _start(image: Image) -> Walk:
    """The walk for the image's architecture. Each decoder is slow to import, so only one is."""
    if image.is_arm:
        from pqbench.builds.binaries.arm_code import ArmWalk

        return ArmWalk(image)
    from pqbench.builds.binaries.x86_code import X86Walk

    return X86Walk(image)
