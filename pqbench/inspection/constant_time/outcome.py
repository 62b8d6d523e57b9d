"""What a check says of one operation, and where in the source a leak is."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from elftools.elf.elffile import ELFFile

from pqbench.builds.build import Built, build
from pqbench.builds.builder import LINES_FLAG
from pqbench.errors import VariantError
from pqbench.inspection.monitor import Place
from pqbench.processes import capture

DIVISION = "a division"
BRANCH = "a branch on a secret"
ADDRESS = "a memory address from a secret"


@dataclass(frozen=True, order=True)
class Leak:
    what: str
    # In the build's own code, if the leak is in it or is called from it.
    place: Place
    # The library or function that it calls there, if the leak is inside that.
    inside: str = ""


@dataclass(frozen=True)
class Outcome:
    status: Literal["passed", "FAILED", "skipped"]
    # For a skip, the reason and a hint.
    detail: str = ""
    leaks: tuple[Leak, ...] = ()
    # Of the timing test: the largest |t|.
    t: float | None = None


def judged(leaks: set[Leak]) -> Outcome:
    return Outcome("FAILED" if leaks else "passed", leaks=tuple(sorted(leaks)))


def skipped(reason: str) -> Outcome:
    return Outcome("skipped", reason)


def is_in(place: Place, built: Built) -> bool:
    return place.file.resolve() in {file.resolve() for file in built.code_files}


class Locator:
    def __init__(self, built: Built) -> None:
        self._built = built

    def describe(self, leak: Leak) -> str:
        inside = f" in {leak.inside}, called" if leak.inside else ""
        return f"{leak.what}{inside} in {self._name(leak.place)}"

    def _name(self, place: Place) -> str:
        own = place.file.resolve() == self._built.library.resolve()
        file = self._with_lines if own else place.file
        command = ["addr2line", "--functions", "--inlines", "-e", str(file), hex(place.address)]
        try:
            said = capture(command).stdout
        except OSError:
            said = ""
        lines = said.splitlines() or ["??", "??"]
        frames = [
            f"{function} ({self._relative(found[1])}:{found[2]})"
            for function, source in zip(lines[::2], lines[1::2], strict=False)
            if (found := re.match(r"([^?].*):([1-9]\d*)", source))
        ]
        address = f"{place.file.name}+{place.address:#x}"
        function = address if lines[0] == "??" else f"{lines[0]} ({address})"
        return ", inlined in ".join(frames[:2]) or function

    def _relative(self, source: str) -> Path:
        root, path = self._built.recipe.root, Path(source)
        return path.relative_to(root) if path.is_relative_to(root) else Path(path.name)

    @cached_property
    def _with_lines(self) -> Path:
        """A build with source lines, if its machine code is the very same."""
        recipe, plain = self._built.recipe, self._built.library
        if recipe.compiler.is_for_macos:
            return plain
        try:
            library = build(replace(recipe, flags=(*recipe.flags, LINES_FLAG))).library
        except VariantError:
            return plain
        return library if _text(library) == _text(plain) else plain


def _text(library: Path) -> tuple[int, bytes]:
    with library.open("rb") as stream:
        section = ELFFile(stream).get_section_by_name(".text")
        return section["sh_addr"], section.data()
