"""From a recipe's sources to a library, and to the objects that each layout links again."""

import os
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pqbench.builds import diagnostics
from pqbench.builds.binaries.elf import (
    defined_symbols,
    is_machine_code,
    number_sections,
    shared_dependencies,
)
from pqbench.builds.cache import mask_argument
from pqbench.builds.compilers import Compiler
from pqbench.builds.manifests.files import COMPILED
from pqbench.builds.recipe import Recipe
from pqbench.builds.target import FUNCTION_TABLE
from pqbench.errors import VariantError
from pqbench.resources import CSRC
from pqbench.schemes import CUSTOM

LIBRARY = "library.so"
LINK_FLAGS = ("-shared", "-Wl,-Bsymbolic,-z,now,-z,defs,-z,noexecstack")
# Clang does not pass these switches on, so its link would vectorise what they forbid.
_LLVM_VECTORISERS = {
    "-f(no-)?(tree-)?vectorize": "-vectorize-loops=false",
    "-f(no-)?(tree-)?slp-vectorize": "-vectorize-slp=false",
}
_NO_LLVM_LINKER = re.compile(r"LLVMgold\.so|invalid linker name")
RANDOMBYTES = CSRC / "supply/randombytes.c"
_WRAP = "-Wl,--wrap=randombytes,--wrap=PQCLEAN_randombytes"
_REDUCED = "reduced.o"
_REDUCE = (
    *("-r", "-nostdlib", "-Wl,--gc-sections,--force-group-allocation,-z,noexecstack"),
    *(f"-Wl,-u,{FUNCTION_TABLE},-u,pqb_coins", "-Wl,--unique=.text*,--unique=.rodata"),
)
# Source lines slow every link, so only a build with this flag keeps them.
LINES_FLAG = "-gdwarf-4"


def link_flags_of(compiler: Compiler) -> tuple[str, ...]:
    """The flags for a library that binds its own names and has no undefined ones."""
    return ("-dynamiclib",) if compiler.is_for_macos else LINK_FLAGS


def source_flags(source: str) -> list[str]:
    """The flags that let the assembler find an included file beside its source."""
    return [] if source.endswith(".c") else [f"-I{Path(source).parent}"]


class Builder:
    """Builds our own sources in a folder, and notes each command."""

    # The library that holds the measured code.
    code_file = LIBRARY

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self.recipe, self.folder = recipe, folder
        self.flags = [*recipe.common_flags, *recipe.flags]
        self.symbols = list(recipe.symbols.values())
        self.commands: list[list[str]] = []

    def build(self) -> list[str]:
        """Makes LIBRARY, and returns its objects."""
        objects = self._optimise_together(self._compile(self.recipe.sources))
        inputs = [*objects, *self.recipe.link_flags]
        self._run([[*link_flags_of(self.recipe.compiler), *inputs, "-o", LIBRARY]], self.folder)
        return objects

    def _source_flags(self, source: str) -> list[str]:
        return self.flags

    def _compile(self, sources: Sequence[str]) -> list[str]:
        objects = [f"{index:03}.o" for index in range(len(sources))]
        commands = [
            [*self._source_flags(source), "-c", source, "-o", str(self.folder / name)]
            for name, source in zip(objects, sources, strict=True)
        ]
        self._run(commands, self.recipe.root)
        return objects

    def _optimise_together(self, objects: list[str], *link_flags: str) -> list[str]:
        """Keeps the machine code of one real LTO link, so that each layout is a plain link."""
        finished = [name for name in objects if is_machine_code(self.folder / name)]
        if finished == objects and not any(flag.startswith("-flto") for flag in self.flags):
            return objects
        rest = [*link_flags_of(self.recipe.compiler), *objects, *link_flags, "-o", "lto.so"]
        if self.recipe.compiler.is_clang:
            self._optimise_with_llvm(rest)
        else:
            self._run([[*self.flags, "-flto-partition=one", "-save-temps", *rest]], self.folder)
        # With -g, GCC's machine code refers to the last kind.
        kinds = ("*.ltrans.o", "lto.ltrans.o[0-9]*", "*.debug.temp.o")
        return [*finished, *sorted(path.name for kind in kinds for path in self.folder.glob(kind))]

    def _optimise_with_llvm(self, rest: list[str]) -> None:
        """Through the linker's plugin, or else through lld. Apple's linker needs neither."""
        options = []
        for switch, option in _LLVM_VECTORISERS.items():
            said = [flag for flag in self.flags if re.fullmatch(switch, flag)]
            if said and said[-1].startswith("-fno-"):
                options.append(option)
        if self.recipe.compiler.is_for_macos:
            (self.folder / "lto.ltrans.o").touch()  # Or else lld makes it a folder.
            passed = ["-object_path_lto,lto.ltrans.o", *(f"-mllvm,{o}" for o in options)]
        else:
            passed = [f"-plugin-opt={o}" for o in ("obj-path=lto.ltrans.o", *options)]
        arguments = [*self.flags, "-flto", *(f"-Wl,{option}" for option in passed), *rest]
        for linker in ([], ["-fuse-ld=lld"]):
            try:
                return self._run([[*arguments, *linker]], self.folder)
            except VariantError as error:
                if not _NO_LLVM_LINKER.search(str(error)):
                    raise
        raise diagnostics.no_llvm_linker()

    def _run(self, commands: list[list[str]], where: Path) -> None:
        compiler = self.recipe.compiler
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda arguments: compiler.run(arguments, where), commands))
        for arguments in commands:
            shown = [mask_argument(argument, self.recipe.root) for argument in arguments]
            self.commands.append([Path(compiler.path).name, *shown])


class SourceBuilder(Builder):
    """Builds others' sources into one object, which holds only what the symbols reach."""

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
            blamed = [name for name in self.symbols if diagnostics.mentions(str(error), name)]
            files = [recipe.root / name for name in compiled]
            diagnostics.require_functions(blamed, defined, files)
            raise
        diagnostics.require_functions(self.symbols, defined_symbols([self.folder / _REDUCED]))
        return [_REDUCED]

    def _source_flags(self, source: str) -> list[str]:
        return [*source_flags(source), *self.flags]

    def _without_programs(self, objects: list[str]) -> list[str]:
        """Leaves out test programs that a wildcard took in, since two mains do not link."""
        symbols = {name: defined_symbols([self._readable(name)]) for name in objects}
        programs = [name for name in objects if symbols[name].get("main") == "T"]
        spare = [name for name in programs if symbols[name].keys().isdisjoint(self.symbols)]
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
        (self.folder / "table.s").write_text(_function_table(self.symbols))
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
        diagnostics.require_functions(self.symbols, hidden | exported)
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


def choose_builder(recipe: Recipe) -> type[Builder]:
    """The builder for our sources, for others' sources, or for a finished library."""
    if recipe.is_own:
        return Builder
    return LibraryBuilder if recipe.library else SourceBuilder


def _function_table(symbols: Sequence[str]) -> str:
    """Assembly for the functions' addresses, which reach hidden ones and never the C library's."""
    lines = ['.section .data.rel.ro, "aw"', ".balign 8", f".globl {FUNCTION_TABLE}"]
    lines += [f"{FUNCTION_TABLE}:", *(f".hidden {name}\n.quad {name}" for name in symbols)]
    return "\n".join([*lines, '.section .note.GNU-stack, "", @progbits', ""])
