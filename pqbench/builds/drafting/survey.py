"""Compiling a tree's sources to learn their real symbols, which macros hide from a reader."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pqbench.builds.binaries.elf import defined_symbols, undefined_symbols
from pqbench.builds.compilers import Compiler
from pqbench.builds.drafting.tree import Tree
from pqbench.builds.includes import source_flags
from pqbench.errors import VariantError

# A source gets the first of these under which it compiles.
TARGETS = ((), ("-march=x86-64-v3",), ("-march=x86-64-v4",), ("-march=native",))
_WANTS_A_TARGET = re.compile("target specific option|target feature|ISA option|#error")
_USES_AVX2 = re.compile(r"__AVX2__|_mm256_|\bymm\d")
_SUPPLIED = {"randombytes", "PQCLEAN_randombytes"}


@dataclass(frozen=True)
class _Unit:
    source: Path
    level: int
    # With nm's letter for each.
    exports: dict[str, str]
    imports: set[str]


class Survey:
    """Of one parameter set."""

    def __init__(self, tree: Tree, compiler: Compiler, defines: Mapping[str, int]) -> None:
        self._tree, self._compiler = tree, compiler
        self._defines = [f"-D{name}={value}" for name, value in defines.items()]
        self._errors: dict[Path, str] = {}
        self._own = self._compile_all(tree.sources)
        self.failures = dict(self._errors)
        self.functions = _functions(self._own)
        self.in_assembly = _functions([u for u in self._own if u.source.suffix != ".c"])
        self.needed: set[Path] = set()
        # An index into TARGETS, enough for all that is needed.
        self.level = 0

    def need(self, symbols: Iterable[str]) -> None:
        """Takes in the sources that define them, and all that those need."""
        for symbol in sorted(set(symbols) - _SUPPLIED):
            definers = [unit for unit in self._own if symbol in unit.exports]
            for unit in (definers or [u for u in self._shared if symbol in u.exports])[:1]:
                if unit.source not in self.needed:
                    self.needed.add(unit.source)
                    self.level = max(self.level, unit.level)
                    self.need(unit.imports)

    @cached_property
    def _shared(self) -> list[_Unit]:
        return self._compile_all(self._tree.shared_sources)

    def _compile_all(self, sources: Sequence[Path]) -> list[_Unit]:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            return list(filter(None, pool.map(self._compile, sources)))

    def _compile(self, source: Path) -> _Unit | None:
        tree = self._tree
        includes = [f"-I{folder}" for folder in tree.include_path([source])]
        flags = [*source_flags(str(source)), *includes, *self._defines, "-w", "-c", str(source)]
        with tempfile.TemporaryDirectory(prefix="pqbench-") as folder:
            output = Path(folder, "unit.o")
            for level in range(bool(_USES_AVX2.search(tree.read(source))), len(TARGETS)):
                try:
                    self._compiler.run([*TARGETS[level], *flags, "-o", str(output)], tree.root)
                except VariantError as error:
                    lines = str(error).splitlines()[1:]
                    self._errors[source] = next((s for s in lines if "rror" in s), lines[0])
                    if _WANTS_A_TARGET.search(str(error)):
                        continue
                    break
                self._errors.pop(source, None)
                exports = {
                    s: kind for s, kind in defined_symbols([output]).items() if kind.isupper()
                }
                return _Unit(source, level, exports, undefined_symbols(output))
        return None


def _functions(units: Sequence[_Unit]) -> list[str]:
    """Without the copies that assembly exports for macOS, with an underscore in front."""
    names = {name for unit in units for name, kind in unit.exports.items() if kind == "T"}
    return sorted(name for name in names if name[0] != "_" or name[1:] not in names)
