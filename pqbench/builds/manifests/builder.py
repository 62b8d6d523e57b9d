"""Building other people's code, unedited."""

import difflib
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from pqbench.builds.binaries.elf import (
    defined_symbols,
    is_machine_code,
    number_sections,
    shared_dependencies,
)
from pqbench.builds.builder import LIBRARY, LINK_FLAGS, Builder
from pqbench.builds.includes import source_flags
from pqbench.builds.manifests.files import COMPILED
from pqbench.builds.recipe import Recipe
from pqbench.builds.target import FUNCTION_TABLE
from pqbench.errors import VariantError
from pqbench.resources import CSRC
from pqbench.schemes import CUSTOM

RANDOMBYTES = CSRC / "supply/randombytes.c"
_WRAP = "-Wl,--wrap=randombytes,--wrap=PQCLEAN_randombytes"
_REDUCED = "reduced.o"
_REDUCE = (
    *("-r", "-nostdlib", "-Wl,--gc-sections,--force-group-allocation,-z,noexecstack"),
    *(f"-Wl,-u,{FUNCTION_TABLE},-u,pqb_coins", "-Wl,--unique=.text*,--unique=.rodata"),
)
# Source lines slow every link, so only a build with this flag keeps them.
LINES_FLAG = "-gdwarf-4"
# nm's letters.
_FUNCTION, _DATA = "TWi", "BDRVCGS"
_MOST_MATCHES = 6


class SourceBuilder(Builder):
    """Keeps what the symbols reach in one object, which links quickly however big its inputs."""

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        super().__init__(recipe, folder)
        # Ours come last, so that a -fPIE or -fno-pic meant for a program does no harm.
        self.flags = [*recipe.flags, *recipe.common_flags]

    def build(self) -> list[str]:
        recipe = self.recipe
        compiled = [name for name in recipe.sources if name.endswith(COMPILED)]
        given = [str(recipe.root / name) for name in recipe.sources if name not in compiled]
        theirs = [*self._without_programs(self._compile(compiled)), *given]
        try:
            self._link(theirs)
        except VariantError as error:
            defined = defined_symbols(map(self._readable, theirs))
            blamed = [name for name in recipe.symbols.values() if _mentions(str(error), name)]
            require_functions(blamed, defined, [recipe.root / name for name in compiled])
            raise
        require_functions(list(recipe.symbols.values()), defined_symbols([self.folder / _REDUCED]))
        return [_REDUCED]

    def _source_flags(self, source: str) -> list[str]:
        return [*source_flags(source), *self.flags]

    def _without_programs(self, objects: list[str]) -> list[str]:
        """A wildcard may take in test programs, and two mains do not link."""
        wanted = set(self.recipe.symbols.values())
        symbols = {name: defined_symbols([self._readable(name)]) for name in objects}
        programs = [name for name in objects if symbols[name].get("main") == "T"]
        spare = [name for name in programs if not wanted & symbols[name].keys()]
        return [name for name in objects if len(programs) < 2 or name not in spare]

    def _readable(self, name: str) -> Path:
        """An object that nm can read, as it seldom can Clang's intermediate code."""
        path, compiler = self.folder / name, self.recipe.compiler
        if not compiler.is_clang or path.suffix != ".o" or is_machine_code(path):
            return path
        plain = self.folder / f"symbols-of-{path.name}"
        compiler.run(["-w", "-c", "-xir", name, "-o", str(plain)], self.folder)
        return plain

    def _link(self, theirs: list[str]) -> None:
        (self.folder / "table.s").write_text(_function_table(list(self.recipe.symbols.values())))
        shutil.copyfile(RANDOMBYTES, self.folder / RANDOMBYTES.name)
        ours = ["-O2", "-fPIC", "-fvisibility=hidden", "-c", "table.s", RANDOMBYTES.name]
        self._run([ours], self.folder)
        # A custom function is timed with whatever randomness it brings.
        wrap = [] if self.recipe.scheme == CUSTOM else [_WRAP]
        archives = [name for name in theirs if name.endswith(".a")]
        # Archives may need each other; and their randombytes goes before our weak one.
        last = [*(["-Wl,-(", *archives, "-Wl,-)"] if archives else []), "randombytes.o", *wrap]
        objects = ["table.o", *(name for name in theirs if name not in archives)]
        objects = self._optimise_together(objects, *last, *self.recipe.link_flags)
        strip = [] if LINES_FLAG in self.flags else ["-Wl,--strip-debug"]
        self._run([[*_REDUCE, *strip, *objects, *last, "-o", _REDUCED]], self.folder)
        number_sections(self.folder / _REDUCED)
        self._run([[*LINK_FLAGS, _REDUCED, *self.recipe.link_flags, "-o", LIBRARY]], self.folder)


class LibraryBuilder(Builder):
    """Wraps a finished library in one that loads it, and that gives it randombytes."""

    # A copy is loaded apart from its twin, and stays whole while the original is rebuilt.
    code_file = "theirs.so"

    def build(self) -> list[str]:
        library = self.recipe.library
        assert library
        dependencies = shared_dependencies(library)
        hidden = {name: kind.lower() for name, kind in defined_symbols([library]).items()}
        exported = defined_symbols([library, *map(Path, dependencies.values())], dynamic=True)
        require_functions(list(self.recipe.symbols.values()), hidden | exported)
        shutil.copyfile(library, self.folder / self.code_file)
        shutil.copyfile(RANDOMBYTES, self.folder / RANDOMBYTES.name)
        # Stubs say what to load: the copy by its path, since two libraries may share a SONAME;
        # and all that it needs, which it may have looked for beside the original.
        names = [f"$ORIGIN/{self.code_file}", *dependencies]
        stubs = {f"stub{index}.so": name for index, name in enumerate(names)}
        empty = ["-shared", "-nostdlib", "-xc", os.devnull, "-Xlinker"]
        self._run([[*empty, f"-soname={name}", "-o", s] for s, name in stubs.items()], self.folder)
        folders = dict.fromkeys(Path(path).parent for path in dependencies.values())
        search = [word for folder in folders for word in ("-Xlinker", f"-rpath={folder}")]
        wrapper = ["-O2", "-fPIC", *LINK_FLAGS, RANDOMBYTES.name, "-Wl,--no-as-needed", *stubs]
        self._run([[*wrapper, *search, "-o", LIBRARY]], self.folder)
        return []


def require_functions(
    wanted: Sequence[str], defined: Mapping[str, str], sources: Sequence[Path] = ()
) -> None:
    """`defined` has nm's letter for each symbol."""
    faults = []
    for name in dict.fromkeys(wanted):
        kind = defined.get(name, "U")
        if kind in _FUNCTION:
            continue
        if kind in _DATA:
            faults.append(f"{name} is data, not a function")
        elif kind != "U" or any(_declares_static(source, name) for source in sources):
            faults.append(
                f"{name} is static or hidden: remove `static`, or export a function that calls it"
            )
        else:
            faults.append(f"it has no symbol {name}. {_near_matches(name, defined)}")
    if faults:
        raise VariantError(";\n".join(faults))


def _near_matches(name: str, defined: Mapping[str, str]) -> str:
    functions = sorted(symbol for symbol, kind in defined.items() if kind in _FUNCTION)
    # A macro often puts a namespace before the name that the source shows.
    longer = sorted((f for f in functions if name.lower() in f.lower()), key=len)
    close = difflib.get_close_matches(name, functions, _MOST_MATCHES, cutoff=0.5)
    if near := list(dict.fromkeys([*longer, *close]))[:_MOST_MATCHES]:
        return f"Near matches: {', '.join(near)}"
    more = ", …" if len(functions) > _MOST_MATCHES else ""
    return f"Its functions: {', '.join(functions[:_MOST_MATCHES]) or 'none'}{more}"


def _declares_static(source: Path, name: str) -> bool:
    """The compiler drops a static function that nothing calls, so no symbol shows it."""
    pattern = rf"\bstatic\b[^;{{}}=]*\b{re.escape(name)}\s*\("
    return bool(re.search(pattern, source.read_text(errors="replace")))


def _mentions(message: str, symbol: str) -> bool:
    return bool(re.search(rf"[`' ]{re.escape(symbol)}('|$)", message, re.MULTILINE))


def _function_table(symbols: Sequence[str]) -> str:
    """Addresses reach hidden functions; and a hidden name is never taken from the C library."""
    lines = ['.section .data.rel.ro, "aw"', ".balign 8", f".globl {FUNCTION_TABLE}"]
    lines += [f"{FUNCTION_TABLE}:", *(f".hidden {name}\n.quad {name}" for name in symbols)]
    return "\n".join([*lines, '.section .note.GNU-stack, "", @progbits', ""])
