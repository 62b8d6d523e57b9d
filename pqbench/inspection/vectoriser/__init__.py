"""Asking the compiler which loops of an operation it vectorised, and why not the others."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

from pqbench.builds.build import Built, build
from pqbench.builds.builder import LINES_FLAG
from pqbench.builds.manifests.files import COMPILED
from pqbench.builds.recipe import Recipe
from pqbench.errors import VariantError
from pqbench.inspection.vectoriser.functions import Function, Functions
from pqbench.inspection.vectoriser.remarks import Remark, read_remarks, reporting_flags
from pqbench.records.loops import (
    BLOCK,
    COLUMNS,
    LIBRARY_CALL,
    MISSED,
    OUTER,
    PARTLY,
    UNROLLED,
    VECTORISED,
)

_STANDING = (VECTORISED, PARTLY, MISSED, OUTER)


def has_c_sources(recipe: Recipe) -> bool:
    return any(source.endswith(COMPILED) for source in recipe.sources)


def find_loops(recipe: Recipe) -> pd.DataFrame:
    """Builds the recipe again, with reports on. Raises VariantError if that fails."""
    if recipe.compiler.is_for_macos:
        raise VariantError("loops are traced to their operations in ELF libraries only")
    if not has_c_sources(recipe):
        raise VariantError("it came built, so its compiler cannot be asked")
    flags = (*recipe.flags, LINES_FLAG, *reporting_flags(recipe.compiler))
    # Its line table names the folder, so the build of a copy elsewhere will not do.
    built = build(replace(recipe, flags=flags, bound_to=f"{recipe.bound_to}{recipe.root}"))
    same_code = _machine_code(built.library) == _machine_code(build(recipe).library)
    rows = [(recipe.scheme, recipe.variant, *row, same_code) for row in _rows(built)]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)


def _rows(built: Built) -> Iterator[tuple[str, str, str, int, str, str]]:
    recipe, root = built.recipe, built.recipe.root.resolve()
    functions = Functions(built.library, list(recipe.symbols.values()))
    remarks = read_remarks(recipe.compiler, built.folder)

    @functools.cache
    def locate(file: str) -> Path:
        """At link time, GCC names files from the folder of the link."""
        return (root / file if (root / file).is_file() else built.folder / file).resolve()

    for operation in recipe.operations:
        symbol = recipe.symbols[operation]
        reached = functions.reached_from(symbol)
        places = defaultdict(list)
        for remark in remarks:
            file = locate(remark.file)
            if any(_is_about(remark, file, function) for function in reached):
                places[file, remark.line, remark.outcome == BLOCK].append(remark)
        found = {place: _outcome(about) for place, about in sorted(places.items())}
        standing = [place[:2] for place in found if found[place][0] in _STANDING]
        for (file, line, _), (outcome, detail) in found.items():
            # Clang tries only innermost loops. GCC tries all, and seldom says which are outer.
            may_be_outer = outcome == MISSED and not recipe.compiler.is_clang
            is_outer = may_be_outer and any((file, n) in standing for n in _body(file, line))
            shown = file.relative_to(root).as_posix() if file.is_relative_to(root) else file.name
            function = functions.source_function(file, line)
            yield operation, function, shown, line, OUTER if is_outer else outcome, detail


def _body(file: Path, line: int) -> Iterator[int]:
    """The numbers of the lines that are indented under one."""
    lines = file.read_text(errors="replace").expandtabs().split("\n") if file.is_file() else []
    depths = [len(text) - len(text.lstrip()) for text in lines]
    for index in range(line, len(lines)):
        if lines[index].strip()[:1] not in ("", "{", "#") and depths[index] <= depths[line - 1]:
            return
        yield index + 1


def _is_about(remark: Remark, file: Path, function: Function) -> bool:
    """The file tells apart static functions of one name."""
    inlined = remark.early and remark.function in function.source_functions
    return (inlined or remark.function in function.names) and file in function.files


def _outcome(remarks: Sequence[Remark]) -> tuple[str, str]:
    """The outcome and detail of one loop, of which the compiler may have made many copies."""
    left: list[Remark] = []
    for remark in remarks:
        if remark.outcome in (MISSED, OUTER):
            left.append(remark)
        elif remark.outcome == UNROLLED:
            # A loop that the vectoriser refused may be unrolled afterwards.
            copies = (at for at, miss in enumerate(left) if miss.function == remark.function)
            if (copy := next(copies, None)) is not None:
                del left[copy]

    def details(among: Sequence[Remark], *outcomes: str) -> str:
        return "; ".join(dict.fromkeys(r.detail for r in among if r.outcome in outcomes))

    said, remaining = ({remark.outcome for remark in among} for among in (remarks, left))
    if VECTORISED in said and MISSED in remaining:
        return PARTLY, f"{details(remarks, VECTORISED)}; elsewhere: {details(left, MISSED)}"
    for outcome in (BLOCK, VECTORISED):
        if outcome in said:
            return outcome, details(remarks, outcome)
    if left:
        outcome = OUTER if OUTER in remaining else MISSED
        return outcome, details(left, outcome)
    return UNROLLED if UNROLLED in said else LIBRARY_CALL, ""


def _machine_code(library: Path) -> list[tuple[int, bytes]]:
    """The library's code and the constants that it reads, each section with its address."""
    with library.open("rb") as stream:
        return [
            (section["sh_addr"], section.data())
            for section in ELFFile(stream).iter_sections()
            if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR or section.name == ".rodata"
        ]
