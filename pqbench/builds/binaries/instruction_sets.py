"""The instruction sets in the machine code that a library's functions can reach."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pqbench.builds.binaries.image import UNDECODED, Image, Walk, read_image

if TYPE_CHECKING:
    from iced_x86 import Instruction

__all__ = ["UNDECODED", "instruction_sets", "reachable_instructions", "walks"]

_ORDER = ("SSE2", "SSE3", "SSSE3", "SSE4.1", "SSE4.2", "AVX", "AVX2", "AVX-512", "NEON")


def instruction_sets(libraries: Sequence[Path], symbols: Iterable[str]) -> list[str]:
    """`libraries` holds a library, then those that it loads."""
    names = {feature for _, walk in walks(libraries, symbols) for feature in walk.features}
    return [name for name in _ORDER if name in names] + sorted(names - set(_ORDER))


def reachable_instructions(
    libraries: Sequence[Path], symbols: Iterable[str]
) -> dict[Path, dict[int, "Instruction"]]:
    """Of x86 code: by library, then by address in it."""
    from pqbench.builds.binaries.x86_code import X86Walk

    found = walks(libraries, symbols)
    return {library: walk.instructions for library, walk in found if isinstance(walk, X86Walk)}


def walks(libraries: Sequence[Path], symbols: Iterable[str]) -> Iterator[tuple[Path, Walk]]:
    wanted = set(symbols)
    for library in libraries if wanted else ():
        walk = _start(read_image(library))
        walk.follow(wanted)
        wanted |= walk.imports
        yield library, walk


def _start(image: Image) -> Walk:
    """Each decoder is slow to import, and one machine seldom needs both."""
    if image.is_arm:
        from pqbench.builds.binaries.arm_code import ArmWalk

        return ArmWalk(image)
    from pqbench.builds.binaries.x86_code import X86Walk

    return X86Walk(image)
