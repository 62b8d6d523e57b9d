"""Loads one variant of one scheme into this process, for the Python API."""

from dataclasses import replace

from pqbench.builds.build import build
from pqbench.builds.implementations import resolve
from pqbench.errors import InputError, VariantError
from pqbench.schemes import Family, find_scheme
from pqbench.schemes.api import LoadedScheme
from pqbench.timing.library import Library
from pqbench.timing.placement import LibraryCaller
from pqbench.timing.toolchain import Toolchain


def load_scheme(family: Family, scheme: str, variant: str) -> LoadedScheme:
    """Builds a scheme of `family` for any word that names a variant, and loads it.

    Raises InputError if the variant has no such scheme, and VariantError if it cannot be built,
    run or trusted.
    """
    scheme = find_scheme(scheme).name
    (implementation,) = resolve([variant])
    had = [each.name for each in family.schemes if each.name in implementation.operations]
    if scheme not in had:
        raise InputError(
            f"{variant} has no {family.title} scheme {scheme}. It has: {', '.join(had) or 'none'}."
        )
    toolchain = Toolchain(implementations=[implementation])
    if reason := toolchain.cannot_run(implementation.name):
        raise VariantError(
            f"{variant} cannot run here: {reason}. Choose from pqbench.available_variants()."
        )
    notes: dict[str, str] = {}
    # Others' code or flags are verified first, where a crash does not end this process.
    if implementation.origin != "own" or implementation.rebuild:
        verification = toolchain.verify(implementation.name, [scheme])
        if skipped := verification.skipped:
            raise VariantError(f"{variant} failed the correctness check: {skipped.reason}")
        notes = verification.builds[0].notes
    target = build(toolchain.recipe(implementation.name, scheme)).target()
    if implementation.origin == "own":
        untimed = {name: family.symbol(name) for name in family.untimed}
        target = replace(target, symbols={**target.symbols, **untimed})
    return LoadedScheme(scheme, variant, LibraryCaller(toolchain.harness, Library(target)), notes)
