"""What a change of compiler or flags does to a recipe."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from pqbench.builds.compilers import Compiler
from pqbench.builds.implementations import Implementation
from pqbench.builds.recipe import Recipe
from pqbench.records.provenance import Host
from pqbench.variants import NO_VECTORISER, twin_of


def rebuilt_recipe(own: Recipe, implementation: Implementation, host: Host) -> Recipe:
    """`own` is the recipe of the entrant's base."""
    if implementation.rebuild is None:
        return own
    change = implementation.rebuild.change
    compiler, flags = change.find_compiler(own.compiler), own.flags + change.flags
    # In Clang, a later -O2 turns the vectoriser on again.
    if any(f.startswith("-O") for f in change.flags) and "vectorize" not in "".join(change.flags):
        flags += tuple(flag for flag in own.flags if flag in NO_VECTORISER)
    return replace(
        own,
        variant=implementation.name,
        description=describe_rebuild(implementation, compiler),
        compiler=compiler,
        flags=flags,
        native="-march=native" in flags,
        bound_to=cpu_of_native_flags(flags, host),
    )


def describe_rebuild(implementation: Implementation, compiler: Compiler) -> str:
    assert implementation.rebuild
    if original := twin_of(implementation.name):
        return f"{original}, built and laid out separately"
    change = implementation.rebuild.change
    by = f" by {Path(compiler.path).name}" if change.compiler else ""
    return f"{implementation.base.name}, built{by}{' with more flags' if change.flags else ''}"


def cpu_of_native_flags(flags: Iterable[str], host: Host) -> str:
    """A build for this very CPU must not be found in a cache that another CPU shares."""
    for_this_cpu = any(flag.endswith("=native") for flag in flags)
    return host.model_dump_json(include={"cpu", "features"}) if for_this_cpu else ""
