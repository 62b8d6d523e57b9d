"""A variant built again, by another compiler or with more flags: `o3@clang-19`, `avx2+native`."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from pqbench.builds.cache import mask_argument
from pqbench.builds.compilers import Compiler, compilers_on_path, find_compiler
from pqbench.errors import InputError, MachineError, VariantError, unknown_name

FlagSets = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Change:
    """What sets a rebuild apart from its base."""

    # The end of its name, which holds no path.
    suffix: str = ""
    # A name on PATH, or an absolute path. Empty: the base's.
    compiler: str = ""
    # They follow the base's, and so overrule them.
    flags: tuple[str, ...] = ()

    def __add__(self, other: "Change") -> "Change":
        compiler = other.compiler or self.compiler
        return Change(self.suffix + other.suffix, compiler, self.flags + other.flags)

    def find_compiler(self, usual: Compiler) -> Compiler:
        """The compiler to rebuild with. A fault here is the variant's: the others go on."""
        if not self.compiler:
            return usual
        try:
            return find_compiler(self.compiler)
        except MachineError as error:
            by_path = " at the path given" if "/" in self.compiler else ""
            raise VariantError(
                f"its compiler {Path(self.compiler).name}{by_path} is missing or does not work. "
                f"Install it, or name one of those on PATH: {', '.join(compilers_on_path())}"
            ) from error


@dataclass(frozen=True)
class Rebuild:
    base: str
    change: Change
    # Empty: all that the base has.
    schemes: tuple[str, ...] = ()


def splits(word: str) -> Iterator[tuple[str, str]]:
    """Each way to read a word as a base and a change. A manifest's path may hold @ and + too."""
    for sign in reversed(list(re.finditer("[@+]", word))):
        yield word[: sign.start()], word[sign.start() :]


class Changes:
    """Reads changes, and keeps different ones from sharing a suffix."""

    def __init__(self, folder: Path, flag_sets: Callable[[], FlagSets]) -> None:
        self._folder, self._flag_sets = folder, flag_sets
        self._given: dict[str, Change] = {}

    def read(self, text: str) -> Change:
        """`@COMPILER`, then any number of `+SET`, then any number of `+-FLAG`."""
        named, *flags = re.split(r"\+(?=-)", text)
        folders, slash, last = named.rpartition("/")
        program, *sets = last.split("+")
        compiler = folders + slash + program
        if compiler[:1] not in ("", "@") or compiler == "@" or "@" in "".join(sets) or "" in sets:
            raise InputError(
                f"{text} names no compiler or flags. After the variant, write @COMPILER, then "
                "+SET or +-FLAG, as in o3@clang-19 or o3@clang-19+-Os."
            )
        change = self.compiler(compiler[1:]) if compiler else Change()
        return sum([*map(self.flag_set, sets), *map(self._flag, flags)], change)

    def compiler(self, word: str) -> Change:
        if "/" not in word:
            return self._distinct(Change(f"@{word}", word))
        path = (self._folder / os.path.expanduser(word)).absolute()  # noqa: PTH111
        label = path.name
        # A bare `gcc` would pass for the one on PATH.
        if not re.search(r"\d", label):
            with suppress(MachineError):
                label = "-".join([label, ".".join(map(str, find_compiler(str(path)).number))])
        return self._distinct(Change(f"@{label}", str(path)))

    def flag_set(self, name: str) -> Change:
        known = self._flag_sets()
        if name not in known:
            fault = unknown_name("flag set", name, known) if known else f"No flag set is '{name}'."
            raise InputError(
                f"{fault} Define it under flag_sets in config.yaml, or give a flag itself: o3+-Os."
            )
        return Change(f"+{name}", flags=known[name])

    def _flag(self, flag: str) -> Change:
        return self._distinct(Change(f"+{mask_argument(flag, self._folder)}", flags=(flag,)))

    def _distinct(self, change: Change) -> Change:
        if not change.suffix.isprintable():
            raise InputError(f"{change.suffix!r} cannot be part of a name. Use printable text.")
        while self._given.setdefault(change.suffix, change) != change:
            change = replace(change, suffix=f"{change.suffix}'")
        return change
