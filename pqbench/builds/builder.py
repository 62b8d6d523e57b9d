"""From sources to a library, and to the objects that each layout links again."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from pqbench.builds.binaries.elf import is_machine_code
from pqbench.builds.cache import mask_argument
from pqbench.builds.compilers import Compiler
from pqbench.builds.recipe import Recipe
from pqbench.errors import VariantError

LIBRARY = "library.so"
LINK_FLAGS = ("-shared", "-Wl,-Bsymbolic,-z,now,-z,defs,-z,noexecstack")
# Clang does not pass these switches on, so its link would vectorise what they forbid.
_LLVM_VECTORISERS = {
    "-f(no-)?(tree-)?vectorize": "-vectorize-loops=false",
    "-f(no-)?(tree-)?slp-vectorize": "-vectorize-slp=false",
}
_NO_LLVM_LINKER = re.compile(r"LLVMgold\.so|invalid linker name")


def link_flags_of(compiler: Compiler) -> tuple[str, ...]:
    """Unasked, Apple's linker binds a library's own names and refuses undefined ones."""
    return ("-dynamiclib",) if compiler.is_for_macos else LINK_FLAGS


class Builder:
    """For our own sources."""

    # The library that holds the measured code.
    code_file = LIBRARY

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        self.recipe, self.folder = recipe, folder
        self.flags = [*recipe.common_flags, *recipe.flags]
        self.commands: list[list[str]] = []

    def build(self) -> list[str]:
        """Makes LIBRARY, and returns its objects."""
        objects = self._optimise_together(self._compile())
        inputs = [*objects, *self.recipe.link_flags]
        self._run([[*link_flags_of(self.recipe.compiler), *inputs, "-o", LIBRARY]], self.folder)
        return objects

    def _source_flags(self, source: str) -> list[str]:
        return self.flags

    def _compile(self, sources: list[str] | None = None) -> list[str]:
        chosen = self.recipe.sources if sources is None else sources
        objects = [f"{index:03}.o" for index in range(len(chosen))]
        commands = [
            [*self._source_flags(source), "-c", source, "-o", str(self.folder / name)]
            for name, source in zip(objects, chosen, strict=True)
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
        raise VariantError(
            "Clang's link-time optimisation needs LLVMgold.so or lld, and neither works. "
            "Install one of the compiler's version (Debian: apt install lld-VERSION)"
        )

    def _run(self, commands: list[list[str]], where: Path) -> None:
        compiler = self.recipe.compiler
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(lambda arguments: compiler.run(arguments, where), commands))
        for arguments in commands:
            shown = [mask_argument(argument, self.recipe.root) for argument in arguments]
            self.commands.append([Path(compiler.path).name, *shown])
