"""Matching an implementation's names to our schemes and operations."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from pqbench.schemes import DEFAULT_SCHEME, FAMILIES, SCHEMES
from pqbench.schemes.family import Naming

Choices = dict[str, dict[str, int]]
# By family: those that `pqbench init` looks for.
NAMINGS = {name: family.naming for name, family in FAMILIES.items() if family.naming}


def find_operations(functions: Sequence[str], scheme: str) -> dict[str, str]:
    """Each operation that one of `functions` seems to be."""
    usage = naming_of(scheme)
    others = [words for name, words in usage.schemes.items() if name != scheme]
    others += [other.words for other in NAMINGS.values() if other is not usage]
    ours = [f for f in sorted(functions, key=len) if not re.search("|".join(others), f.lower())]
    # Some end like a whole call, as prepare_encaps does.
    key_functions = SCHEMES[scheme].key_functions
    found: dict[str, str] = {}
    for operation in (*SCHEMES[scheme].operations, *key_functions):
        successor = usage.superseded_by.get(operation)
        if successor and any(name.endswith(successor) for name in ours):
            continue
        lookalike = usage.lookalikes.get(operation, "^$")
        endings = [*usage.endings.get(operation, ()), usage.prefixes.get(operation, "") + operation]
        matches = (
            name
            for ending in endings
            for name in ours
            if re.search(f"(^|_|ml){ending}$", name.lower())
            and not re.search(lookalike, name.lower())
            and (operation in key_functions or not name.lower().endswith(key_functions))
        )
        if symbol := next(matches, None):
            found[operation] = symbol
    for operation, preparation in SCHEMES[scheme].preparations.items():
        if not found.keys() >= {operation, *preparation.required}:
            for name in (operation, *preparation.required, preparation.release):
                found.pop(name, None)
    return found


def too_few_arguments(symbols: dict[str, str], scheme: str, text: str) -> list[str]:
    """The operations whose function `text` declares only in an older, shorter form."""
    short = []
    for operation, arity in naming_of(scheme).arities.items():
        if operation in symbols:
            # A namespace macro hides all of the symbol but its end.
            last_word = symbols[operation].rpartition("_")[2]
            declared = re.findall(rf"\bint\s+[\w(]*{last_word}\)?\s*\(([^;{{]*)\)\s*[;{{]", text)
            if declared and all(listed.count(",") + 1 < arity for listed in declared):
                short.append(operation)
    return short


def parameter_sets(text: str, place: Path) -> Choices:
    """The schemes that the code can be built for, each with the defines that choose it."""
    found: Choices = {}
    for usage in NAMINGS.values():
        found |= _selectable(usage, text) or _named(usage, text)
    for words in (place.name, place.parent.name):
        found = found or {s: {} for usage in NAMINGS.values() for s in _named(usage, words)}
    said = f"{text} {place.name}".lower()
    spoken_of = (
        FAMILIES[name].usual_scheme
        for name, usage in NAMINGS.items()
        if re.search(usage.words, said)
    )
    return found or {next(spoken_of, DEFAULT_SCHEME): {}}


def scratch_functions(functions: Sequence[str], text: str, others: Collection[str]) -> list[str]:
    """Those declared as void f(void *scratch), and `others`."""
    declared = set(re.findall(r"\bvoid\s+(\w+)\s*\(\s*void\s*\*\s*(?:restrict\s+)?\w*\s*\)", text))
    return [name for name in functions if name in declared or name in others]


def naming_of(scheme: str) -> Naming:
    """How others' code names the things of the scheme's family."""
    return NAMINGS[SCHEMES[scheme].family]


def _selectable(usage: Naming, text: str) -> Choices:
    for macro, numbers in usage.selectors.items():
        values = dict(zip(usage.schemes, numbers, strict=True))
        if re.search(rf"\b{macro}\b", text):
            fixed = {int(n) for n in re.findall(rf"#\s*define\s+{macro}\s+\(?(\d+)", text)}
            if not fixed or re.search(rf"#\s*(ifndef\s+|if\s*!\s*defined\W*){macro}\b", text):
                return {scheme: {macro: value} for scheme, value in values.items()}
            if chosen := [scheme for scheme, value in values.items() if fixed == {value}]:
                return {chosen[0]: {}}
    return {}


def _named(usage: Naming, text: str) -> Choices:
    return {scheme: {} for scheme, words in usage.schemes.items() if re.search(words, text.lower())}
