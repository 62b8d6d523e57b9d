"""An implementation's files, and the symbols that compiling them reveals."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pqbench.builds.binaries.elf import defined_symbols, undefined_symbols
from pqbench.builds.builder import source_flags
from pqbench.builds.compilers import Compiler
from pqbench.builds.drafting.naming import NAMINGS
from pqbench.builds.drafting.other_signature import API_FILE, read_api
from pqbench.builds.manifests.files import COMPILED
from pqbench.errors import InputError, VariantError
from pqbench.system import visible_features, x86_features

_NOT_THE_CODE = re.compile(r"\..*|tests?|testing|bench\w*|examples?|nistkat|docs?|node_modules")
_MAIN = re.compile(r"\b(int|void)\s+main\s*\(")
_INCLUDE = re.compile(r'^\s*[#.]\s*include\s*(["<])([^">\n]+)', re.MULTILINE)
_SHARED_FOLDERS = ("common", "include")
_LEVELS_UP = 3
_MOST_SOURCES = 300
# A draft is for the fastest code that this CPU runs.
HAS_AVX2 = "avx2" in visible_features(x86_features())
# Words in the path of the implementation to draft, when a tree holds several.
_PREFERRED = (
    *(word for naming in NAMINGS.values() for word in naming.folders),
    "|".join(naming.usual_folder for naming in NAMINGS.values()),
    *([r"\bavx2\b"] if HAS_AVX2 else []),
    r"\b(ref|clean)\b",
)
# A source gets the first of these under which it compiles.
TARGETS = ((), ("-march=x86-64-v3",), ("-march=x86-64-v4",), ("-march=native",))
_WANTS_A_TARGET = re.compile("target specific option|target feature|ISA option|#error")
_USES_AVX2 = re.compile(r"__AVX2__|_mm256_|\bymm\d")
_SUPPLIED = {"randombytes", "PQCLEAN_randombytes"}


class Tree:
    def __init__(self, root: Path) -> None:
        self.root, self.warnings = root, list[str]()
        self._texts: dict[Path, str] = {}
        everything = _files(root)
        self.home = self._choose_home(everything)
        self._own = [path for path in everything if path.is_relative_to(self.home)]
        shared = (up / name for up in self.home.parents[:_LEVELS_UP] for name in _SHARED_FOLDERS)
        # The system's headers need no flag.
        self._near = [path for f in shared if not f.is_relative_to("/usr") for path in _files(f)]
        self.sources, self.shared_sources = self._libraries(self._own), self._libraries(self._near)
        self.binaries = [path for path in self._own if re.search(r"\.(a|so[.\d]*)$", path.name)]
        if len(self.sources) > _MOST_SOURCES:
            raise InputError(
                f"{root} holds {len(self.sources)} sources. Name the folder of one implementation."
            )

    def read(self, path: Path) -> str:
        """A file's text, without comments."""
        if path not in self._texts:
            text = path.read_text(encoding="utf-8-sig", errors="replace")
            self._texts[path] = re.sub(r"/\*.*?\*/|//[^\n]*", " ", text, flags=re.DOTALL)
        return self._texts[path]

    @cached_property
    def text(self) -> str:
        """The text of its own sources and all that they include."""
        return "\n".join(map(self.read, self._follow(self.sources)[0]))

    def relative(self, paths: Iterable[Path]) -> list[str]:
        return [os.path.relpath(path, self.root) for path in paths]

    def include_path(self, sources: Iterable[Path]) -> list[Path]:
        return self._follow(sources)[1]

    def _follow(self, sources: Iterable[Path]) -> tuple[list[Path], list[Path]]:
        """The files that `sources` read, and the folders to search for them."""
        files, folders = list(sources), list[Path]()
        for file in files:
            for bracket, name in _INCLUDE.findall(self.read(file)):
                beside = [file.parent] if bracket == '"' else []
                known = (folder / name for folder in (*beside, *folders))
                header = next((path for path in known if path.is_file()), None)
                if header is None and (header := self._search(name)):
                    folders.append(header.parents[name.count("/")])
                if header and (header := Path(os.path.normpath(header))) not in files:
                    files.append(header)
        return files, folders

    def _search(self, name: str) -> Path | None:
        return next((p for p in (*self._own, *self._near) if str(p).endswith(f"/{name}")), None)

    def _libraries(self, files: Iterable[Path]) -> list[Path]:
        """The sources that are no programs."""
        return [p for p in files if p.suffix in COMPILED and not _MAIN.search(self.read(p))]

    def _choose_home(self, files: list[Path]) -> Path:
        """The folder of one implementation, where the tree has several."""
        by_family = [self._homes(files, naming.front_end) for naming in NAMINGS.values()]
        by_family.append({p.parent for p in files if p.name == API_FILE and read_api(self.read(p))})
        homes = sorted(set[Path]().union(*by_family))
        is_crowded = sum(path.suffix in COMPILED for path in files) > _MOST_SOURCES
        if is_crowded and len(homes) == 1 and self.root not in homes:
            # The rest is proofs, integrations and drafts, as in mlkem-native.
            top = homes[0].relative_to(self.root).parts[0]
            self.warnings.append(f"The draft is for the implementation in {top}.")
            return self.root / top
        if max(map(len, by_family)) < 2 or self.root in homes:
            return self.root
        names = {home: str(home.relative_to(self.root)) for home in homes}
        home = min(homes, key=lambda h: [not re.search(word, names[h]) for word in _PREFERRED])
        self.warnings.append(
            f"The folder holds {len(homes)} implementations, and the draft is for {names[home]}. "
            f"For another, run `pqbench init` on its folder: {', '.join(names.values())}."
        )
        return home

    def _homes(self, files: list[Path], front_end: tuple[str, str]) -> set[Path]:
        word, function = front_end
        named = (path for path in files if path.suffix == ".c" and word in path.name.lower())
        definition = re.compile(rf"{function}\s*\([^;{{]*\)\s*\{{")
        return {path.parent for path in named if definition.search(self.read(path))}


def _files(folder: Path) -> list[Path]:
    """The files that may be part of the code, the nearest first."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _NOT_THE_CODE.fullmatch(name.lower())]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(filter(Path.is_file, found), key=lambda path: (len(path.parts), path))


@dataclass(frozen=True)
class _Unit:
    source: Path
    level: int
    # With nm's letter for each.
    exports: dict[str, str]
    imports: set[str]


class Survey:
    """What compiling a tree for one parameter set shows: its functions, and what each needs."""

    def __init__(
        self, tree: Tree, compiler: Compiler, defines: Mapping[str, int], *, avx2: bool = False
    ) -> None:
        """With `avx2`, every source is compiled for it, and not only those that show a need."""
        self._tree, self._compiler, self._avx2 = tree, compiler, avx2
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
            lowest = 1 if self._avx2 or _USES_AVX2.search(tree.read(source)) else 0
            for level in range(lowest, len(TARGETS)):
                try:
                    self._compiler.run([*TARGETS[level], *flags, "-o", str(output)], tree.root)
                except VariantError as error:
                    lines = str(error).splitlines()[1:]
                    self._errors[source] = next((s for s in lines if "rror" in s), lines[0])
                    if _WANTS_A_TARGET.search(str(error)):
                        continue
                    break
                self._errors.pop(source, None)
                defined = defined_symbols([output])
                exports = {name: kind for name, kind in defined.items() if kind.isupper()}
                return _Unit(source, level, exports, undefined_symbols(output))
        return None


def _functions(units: Sequence[_Unit]) -> list[str]:
    """The exported functions, without the copies for macOS that have an underscore in front."""
    names = {name for unit in units for name, kind in unit.exports.items() if kind == "T"}
    return sorted(name for name in names if name[0] != "_" or name[1:] not in names)
