"""What another process needs to load a build. Workers import this: keep it light."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pqbench.schemes import operations_among
from pqbench.schemes.other_kem import KemSizes
from pqbench.schemes.other_signature import SignatureSizes

# What a library built from a manifest's sources exports: its functions' addresses, in order.
FUNCTION_TABLE = "pqb_functions"


@dataclass(frozen=True)
class Target:
    """One variant's library for one scheme, as plain data."""

    variant: str
    scheme: str
    library: Path
    # By operation, or by the name of a function that prepares keys.
    symbols: Mapping[str, str]
    # The library lists the symbols' addresses in FUNCTION_TABLE, and need not export them.
    has_table: bool = False
    # The paths of the shared libraries that it needs beyond the C runtime, by name.
    dependencies: Mapping[str, str] = field(default_factory=dict)
    # Only for a scheme that its manifest alone describes.
    sizes: KemSizes | SignatureSizes | None = None
    # The same build in further layouts, which the process times in turn with `library`.
    further_layouts: tuple[Path, ...] = ()
    # Others' calls may use a prepared key as their workspace. Ours only read it.
    may_write_keys: bool = True

    @property
    def operations(self) -> tuple[str, ...]:
        return operations_among(self.scheme, self.symbols)
