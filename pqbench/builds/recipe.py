"""Recipes: all that decides what one library is."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pqbench.builds.cache import content_key, find_files, hash_files
from pqbench.builds.compilers import Compiler
from pqbench.resources import CSRC
from pqbench.schemes import FAMILIES, Scheme, operations_among
from pqbench.schemes.other_kem import KemSizes
from pqbench.schemes.other_signature import SignatureSizes
from pqbench.variants import Variant

Origin = Literal["own", "manifest", "peer"]
# A section for each function lets the linker shuffle them.
LAYOUT_FLAGS = ("-fPIC", "-ffunction-sections")
_OWN_FLAGS = ("-std=c11", *LAYOUT_FLAGS, "-fvisibility=hidden", "-I.")


@dataclass(frozen=True)
class Recipe:
    """How one variant's library for one scheme is made."""

    variant: str
    scheme: str
    description: str
    compiler: Compiler
    # The compiler runs here, so that no recorded command holds a path of this machine.
    root: Path
    sources: tuple[str, ...]
    # Of the sources and all that they include.
    source_sha256: str
    flags: tuple[str, ...]
    common_flags: tuple[str, ...]
    # The symbol of each operation, and of each function that prepares keys.
    symbols: Mapping[str, str] = field(default_factory=dict)
    reused: Mapping[str, str] = field(default_factory=dict)
    origin: Origin = "own"
    version: str = ""
    native: bool = False
    wipes: bool = False
    notes: Mapping[str, str] = field(default_factory=dict)
    link_flags: tuple[str, ...] = ()
    # A finished shared library, in place of sources.
    library: Path | None = None
    # What else the build holds for: the CPU of -march=native, the files that it links or loads.
    bound_to: str = ""
    # For a scheme that only its manifest describes.
    sizes: KemSizes | SignatureSizes | None = None
    # Of our own variants: the Keccak states in a batch.
    lanes: int | None = None

    @property
    def operations(self) -> tuple[str, ...]:
        return operations_among(self.scheme, self.symbols)

    @property
    def is_own(self) -> bool:
        """Whether its sources are pqbench's, and so follow our conventions."""
        return self.origin == "own"

    @property
    def has_table(self) -> bool:
        """Whether the library lists its functions' addresses: see target.FUNCTION_TABLE."""
        return not self.is_own and not self.library

    @property
    def key(self) -> str:
        """Equal for two recipes only if they make the same library; dates play no part."""
        what = (self.variant, self.scheme, self.sources, self.source_sha256, dict(self.symbols))
        how = (self.compiler.identity, self.flags, self.common_flags, self.link_flags)
        return content_key(what, how, self.is_own, self.has_table, self.bound_to)


def own_recipe(variant: Variant, scheme: Scheme, compiler: Compiler) -> Recipe:
    """The recipe for one of our variants: the front end in csrc/, with one back end."""
    backend = f"backend/{variant.backend}"
    settings = tomllib.loads((CSRC / backend / "backend.toml").read_text())
    reused = {kernel: f"backend/{file}" for kernel, file in settings.get("reuses", {}).items()}
    sides = ["", *(f"backend/{name}/" for name in [variant.backend, *settings.get("includes", [])])]
    folders = [f"{side}{part}" for side in sides for part in ("fips202", scheme.family)]
    sources = (
        *find_files(CSRC, (f"{folder}/*.[cS]" for folder in folders)),
        *sorted(set(reused.values())),
    )
    defines = (f"-D{name}={value}" for name, value in scheme.defines.items())
    functions = scheme.with_key_functions(scheme.operations)
    return Recipe(
        variant=variant.name,
        scheme=scheme.name,
        description=variant.description,
        compiler=compiler,
        root=CSRC,
        sources=sources,
        source_sha256=hash_files(CSRC, [*sources, *find_files(CSRC, ["**/*.h", "**/*.inc"])]),
        flags=variant.flags,
        common_flags=(*_OWN_FLAGS, f"-I{backend}", *defines),
        symbols={name: FAMILIES[scheme.family].symbol(name) for name in functions},
        reused=reused,
        native="-march=native" in variant.flags,
        lanes=variant.lanes,
    )


def harness_recipe(compiler: Compiler) -> Recipe:
    """The recipe for the library that holds the timer and the timed loop."""
    return Recipe(
        variant="harness",
        scheme="",
        description="the timer and the timed loop",
        compiler=compiler,
        root=CSRC,
        sources=find_files(CSRC, ["harness/*.c"]),
        source_sha256=hash_files(CSRC, find_files(CSRC, ["pqbench.h", "harness/*.[ch]"])),
        flags=("-O2", "-falign-loops=32"),
        common_flags=_OWN_FLAGS,
    )
