"""Compiling a recipe into the cache, once."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from pqbench.builds.binaries.elf import movable_sections, shared_dependencies
from pqbench.builds.binaries.instruction_sets import instruction_sets
from pqbench.builds.builder import LIBRARY, RANDOMBYTES, Builder, LibraryBuilder, SourceBuilder
from pqbench.builds.cache import cache_folder, file_sha256
from pqbench.builds.recipe import Recipe, hash_files
from pqbench.builds.target import Target
from pqbench.files import write_atomically
from pqbench.locks import hold_file, share_machine

__all__ = ["LIBRARY", "Built", "build", "cache_folder", "file_sha256"]

# An edit to how we build must not find the old builds.
_BUILDER_SHA256 = file_sha256(RANDOMBYTES) + hash_files(
    Path(__file__).parent,
    ["build.py", "builder.py", "binaries/elf.py"],
)


@dataclass(frozen=True)
class Built:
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
        return self.folder / LIBRARY

    def target(self, library: Path | None = None) -> Target:
        """For loading this build, or another link of it."""
        recipe = self.recipe
        return Target(
            variant=recipe.variant,
            scheme=recipe.scheme,
            library=library or self.library,
            symbols=recipe.symbols,
            has_table=recipe.origin != "own" and not recipe.library,
            dependencies=self.dependencies,
            sizes=recipe.sizes,
        )


def build(recipe: Recipe) -> Built:
    key = hashlib.sha256((recipe.key + _BUILDER_SHA256).encode()).hexdigest()[:24]
    folder = cache_folder() / "builds" / key
    if built := _cached(recipe, folder):
        return built
    with share_machine(), hold_file(folder.with_suffix(".lock")):
        return _cached(recipe, folder) or _build_afresh(recipe, folder)


def _cached(recipe: Recipe, folder: Path) -> Built | None:
    """None also for a build that was interrupted or damaged since."""
    try:
        built = Built(recipe, folder, **json.loads((folder / "build.json").read_text()))
        intact = all(file_sha256(folder / name) == sha for name, sha in built.hashes.items())
    except (OSError, ValueError, TypeError):
        return None
    return built if intact else None


def _build_afresh(recipe: Recipe, folder: Path) -> Built:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    own = recipe.origin == "own"
    kind = Builder if own else LibraryBuilder if recipe.library else SourceBuilder
    builder = kind(recipe, folder)
    objects = builder.build()
    dependencies = {} if own else shared_dependencies(folder / LIBRARY)
    dependencies = {name: path for name, path in dependencies.items() if "/" not in name}
    libraries = [folder / builder.code_file, *map(Path, dependencies.values())]
    built = Built(
        recipe,
        folder,
        builder.commands,
        objects={name: movable_sections(folder / name) for name in objects},
        hashes={
            name: file_sha256(folder / name) for name in [LIBRARY, builder.code_file, *objects]
        },
        code_file=builder.code_file,
        instruction_sets=instruction_sets(libraries, recipe.symbols.values()),
        dependencies=dependencies,
    )
    record = {key: value for key, value in vars(built).items() if key not in ("recipe", "folder")}
    write_atomically(folder / "build.json", json.dumps(record))
    return built
