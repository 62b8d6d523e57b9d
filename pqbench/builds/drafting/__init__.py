"""Drafting a manifest from the sources and symbols in a folder: `pqbench init`."""

import os
import re
from pathlib import Path
from typing import Any

import yaml

from pqbench.builds.binaries.elf import defined_symbols
from pqbench.builds.compilers import find_compiler
from pqbench.builds.drafting.naming import (
    NAMINGS,
    find_operations,
    naming_of,
    parameter_sets,
    scratch_functions,
    too_few_arguments,
)
from pqbench.builds.drafting.other_signature import API_FILE, read_api
from pqbench.builds.drafting.sources import HAS_AVX2, TARGETS, Survey, Tree
from pqbench.errors import InputError
from pqbench.schemes import FAMILIES, SCHEMES

_HEADING = (
    "# Drafted by `pqbench init`, which guesses: read it, then run `pqbench check` on it.\n"
    "# Paths are relative to this file. A manifest runs code with your rights.\n"
)
_TOO_FEW_ARGUMENTS = (
    "Left out {}, whose function has too few arguments: docs/manifests.md lists them. {}"
)
_TITLES = " or ".join(FAMILIES[name].title for name in NAMINGS)
_LONGEST_NAME = 40
_SAY_TOO_LITTLE = ("src", "lib", "ref", "clean", "avx2", "avx512")


def draft(folder: Path) -> tuple[str, list[str]]:
    """The text of the manifest, and remarks on the choices made."""
    tree = Tree(folder.resolve())
    content, warnings = _from_sources(tree) if tree.sources else (_from_binaries(tree), [])
    named = {"name": _name(tree.home), **content}
    text = yaml.safe_dump(named, sort_keys=False, allow_unicode=True)
    return _HEADING + text, [*tree.warnings, *warnings]


def _name(home: Path) -> str:
    name = f"{home.parent.name}-{home.name}" if home.name in _SAY_TOO_LITTLE else home.name
    return "".join(filter(str.isprintable, name)).strip()[:_LONGEST_NAME] or "mine"


def _from_sources(tree: Tree) -> tuple[dict[str, Any], list[str]]:
    surveys, schemes, warnings = _survey_schemes(tree)
    first = surveys[next(iter(schemes or surveys))]
    # Assembly has no signatures: without a scheme, any function of it may be a kernel.
    functions = scratch_functions(first.functions, tree.text, () if schemes else first.in_assembly)
    first.need(functions)
    if not schemes and not functions:
        raise InputError(_nothing_found(tree.root, first.functions, first.failures))
    needed = everything = set[Path]().union(*(survey.needed for survey in surveys.values()))
    if len({SCHEMES[scheme].family for scheme in schemes if scheme in SCHEMES}) > 1:
        # One family's sources may not compile with the other's defines.
        needed = everything.intersection(*(surveys[scheme].needed for scheme in schemes))
        for scheme, part in schemes.items():
            part["sources"] = tree.relative(sorted(surveys[scheme].needed - needed))
    content = {
        "sources": tree.relative(sorted(needed)),
        "include": tree.relative(tree.include_path(sorted(everything))),
        "cflags": ["-O3", *TARGETS[max(survey.level for survey in surveys.values())]],
        "ldflags": ["-lm"] if any("<math.h>" in tree.read(s) for s in everything) else [],
        "schemes": schemes,
        "functions": {name: name for name in functions},
    }
    warnings += [
        f"Left out {os.path.relpath(source, tree.root)}, which does not compile: {error}"
        for source, error in first.failures.items()
    ]
    unused = [source for source in tree.sources if source.suffix != ".c"]
    if unused and everything.isdisjoint(unused):
        warnings.append(
            f"The draft uses none of {len(unused)} assembly files, such as "
            f"{tree.relative(unused)[0]}, so it may not be the fastest code here. If a macro turns "
            "them on, add it to `defines`, and them to `sources`."
        )
    for scheme, part in schemes.items():
        naming = naming_of(scheme) if scheme in SCHEMES else None
        if naming and not re.search(naming.own_names, tree.text, re.IGNORECASE):
            doubtful = (text for name, text in naming.if_unnamed.items() if name in part["symbols"])
            warnings += [text for text in doubtful if text not in warnings]
    return {key: value for key, value in content.items() if value}, warnings


def _survey_schemes(tree: Tree) -> tuple[dict[str, Survey], dict[str, dict[str, Any]], list[str]]:
    """By scheme, the surveys made and the manifest's parts; and remarks."""
    compiler = find_compiler()
    if (header := tree.home / API_FILE).is_file() and (api := read_api(tree.read(header))):
        survey = Survey(tree, compiler, {})
        if part := api.part(survey.functions):
            survey.need(part["symbols"].values())
            return {api.name: survey}, {api.name: part}, []
    surveys, schemes, warnings = dict[str, Survey](), dict[str, dict[str, Any]](), set[str]()
    for scheme, defines in parameter_sets(tree.text, tree.home).items():
        kin = [other for other in surveys if SCHEMES[other].family == SCHEMES[scheme].family]
        if defines and kin and kin[0] not in schemes:
            continue
        switches = naming_of(scheme).avx2_switches if HAS_AVX2 else ()
        turned_on = {macro: 1 for macro in switches if macro in tree.text}
        defines = defines | turned_on
        surveys[scheme] = survey = Survey(tree, compiler, defines, avx2=bool(turned_on))
        symbols = find_operations(survey.functions, scheme)
        for operation in too_few_arguments(symbols, scheme, tree.text):
            del symbols[operation]
            warnings.add(_TOO_FEW_ARGUMENTS.format(operation, naming_of(scheme).older_code))
        if symbols:
            schemes[scheme] = ({"defines": defines} if defines else {}) | {"symbols": symbols}
            survey.need(symbols.values())
    return surveys, schemes, sorted(warnings)


def _from_binaries(tree: Tree) -> dict[str, Any]:
    for file in tree.binaries:
        shared = file.suffix != ".a"
        defined = defined_symbols([file], dynamic=shared)
        functions = [name for name, kind in defined.items() if kind == "T"]
        sets = parameter_sets(" ".join(functions), file)
        found = {scheme: find_operations(functions, scheme) for scheme in sets}
        if schemes := {scheme: {"symbols": named} for scheme, named in found.items() if named}:
            place = os.path.relpath(file, tree.root)
            return ({"library": place} if shared else {"sources": [place]}) | {"schemes": schemes}
    raise InputError(
        f"{tree.root} holds no C or assembly source, and no library of {_TITLES}. "
        "Name the folder of an implementation."
    )


def _nothing_found(folder: Path, functions: list[str], failures: dict[Path, str]) -> str:
    seen = f" It defines {', '.join(functions[:8])}." if functions else ""
    errors = "".join(f"\n{path.name} does not compile: {error}" for path, error in failures.items())
    return (
        f"No function in {folder} has the name of an {_TITLES} operation or the form "
        f"void f(void *scratch).{seen} Write the manifest by hand: docs/manifests.md.{errors}"
    )
