"""Compiling a recipe into the cache, once."""

import functools
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

from pqbench.builds.binaries.elf import movable_sections, shared_dependencies
from pqbench.builds.binaries.instruction_sets import instruction_sets
from pqbench.builds.builder import LIBRARY, RANDOMBYTES, choose_builder
from pqbench.builds.cache import (
    content_key,
    entry_path,
    file_sha256,
    make_folder,
    read_record,
    write_record,
)
from pqbench.builds.compilers import KEPT_VARIABLES
from pqbench.builds.manifests.files import COMPILED
from pqbench.builds.recipe import Recipe
from pqbench.builds.target import FUNCTION_TABLE, Target
from pqbench.files import code_sha256
from pqbench.variants import twin_of

# The code that decides what a recipe becomes, what is recorded of it, and how it is laid out.
_BUILDING_CODE = ("build", "builder", "binaries", "layout")
_RECORD = "build"


@dataclass(frozen=True)
class Built:
    """A recipe's finished build, in its folder of the cache."""

    recipe: Recipe
    folder: Path
    # With $BUILD for the folder.
    commands: list[list[str]]
    # Machine code, ready to link: each object file with its code and constant sections.
    objects: dict[str, list[str]]
    # Of the libraries and of each object.
    hashes: dict[str, str]
    # The library that holds the measured code.
    code_file: str
    instruction_sets: list[str]
    # Shared libraries beyond the C runtime, by name.
    dependencies: dict[str, str]

    @property
    def library(self) -> Path:
        """The file to load."""
        return self.folder / LIBRARY

    @property
    def code_files(self) -> list[Path]:
        """The library with the measured code, then those that it loads, without the C runtime."""
        return [self.folder / self.code_file, *map(Path, self.dependencies.values())]

    def target(self, library: Path | None = None) -> Target:
        """What a process needs to load this build, or another link of it."""
        recipe = self.recipe
        return Target(
            variant=recipe.variant,
            scheme=recipe.scheme,
            library=library or self.library,
            symbols=recipe.symbols,
            has_table=recipe.has_table,
            dependencies=self.dependencies,
            sizes=recipe.sizes,
            may_write_keys=not recipe.is_own,
        )


def build(recipe: Recipe) -> Built:
    """The recipe's library, from the cache if it is there. Raises VariantError if it fails."""
    entry = entry_path("builds", build_key(recipe))
    make_folder(entry, functools.partial(_compile, recipe), is_usable=_is_intact)
    return Built(recipe, entry, **read_record(entry / _RECORD))


def build_key(recipe: Recipe) -> str:
    """A hash of all that decides a library and its layouts: the recipe, and how we build."""
    return content_key(recipe.key, _builder_key())


@functools.cache
def _builder_key() -> str:
    code = code_sha256(*(f"{__package__}.{name}" for name in _BUILDING_CODE))
    return content_key(code, file_sha256(RANDOMBYTES), FUNCTION_TABLE, COMPILED, KEPT_VARIABLES)


def _is_intact(folder: Path) -> bool:
    try:
        hashes = read_record(folder / _RECORD)["hashes"]
        return all(file_sha256(folder / name) == sha256 for name, sha256 in hashes.items())
    except (OSError, KeyError):
        return False


def _compile(recipe: Recipe, folder: Path) -> None:
    if recipe.is_own and (original := twin_of(recipe.variant)):
        # Our sources would compile to the same bytes again. A copy is still loaded apart.
        built = build(replace(recipe, variant=original))
        shutil.copytree(built.folder, folder, dirs_exist_ok=True)
        return
    builder = choose_builder(recipe)(recipe, folder)
    objects = builder.build()
    loaded = {} if recipe.is_own else shared_dependencies(folder / LIBRARY)
    dependencies = {name: path for name, path in loaded.items() if "/" not in name}
    libraries = [folder / builder.code_file, *map(Path, dependencies.values())]
    files = [LIBRARY, builder.code_file, *objects]
    record = {
        "commands": builder.commands,
        "objects": {name: movable_sections(folder / name) for name in objects},
        "hashes": {name: file_sha256(folder / name) for name in files},
        "code_file": builder.code_file,
        "instruction_sets": instruction_sets(libraries, recipe.symbols.values()),
        "dependencies": dependencies,
    }
    write_record(folder / _RECORD, record)
