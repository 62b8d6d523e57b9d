"""What a change of compiler or flags does to a recipe."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pqbench.builds.compilers import Compiler
from pqbench.builds.implementations import Entrant
from pqbench.builds.recipe import Recipe
from pqbench.records.provenance import Host
from pqbench.variants import NO_VECTORISER, twin_of


def rebuilt_recipe(own: Recipe, entrant: Entrant, host: Host) -> Recipe:
    """`own` is the recipe of the entrant's base."""
    if entrant.rebuild is None:
        return own
    change = entrant.rebuild.change
    compiler, flags = change.find_compiler(own.compiler), own.flags + change.flags
    # In Clang, a later -O2 turns the vectoriser on again.
    if any(f.startswith("-O") for f in change.flags) and "vectorize" not in "".join(change.flags):
        flags += tuple(flag for flag in own.flags if flag in NO_VECTORISER)
    return replace(
        own,
        variant=entrant.name,
        description=describe_rebuild(entrant, compiler),
        compiler=compiler,
        flags=flags,
        native="-march=native" in flags,
        bound_to=cpu_of_native_flags(flags, host),
    )


def describe_rebuild(entrant: Entrant, compiler: Compiler) -> str:
    assert entrant.rebuild
    if original := twin_of(entrant.name):
        return f"{original}, built and laid out separately"
    change = entrant.rebuild.change
    by = f" by {Path(compiler.path).name}" if change.compiler else ""
    return f"{entrant.base.name}, built{by}{' with more flags' if change.flags else ''}"


def cpu_of_native_flags(flags: Iterable[str], host: Host) -> str:
    """A build for this very CPU must not be found in a cache that another CPU shares."""
    for_this_cpu = any(flag.endswith("=native") for flag in flags)
    return host.model_dump_json(include={"cpu", "features"}) if for_this_cpu else ""
