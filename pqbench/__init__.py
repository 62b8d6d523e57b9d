"""Where does SIMD help post-quantum cryptography, and by how much, on this machine?

Each function imports what it needs when it is called, so that commands and workers start quickly.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from pqbench.comparison.output import Report
    from pqbench.records.run import Run
    from pqbench.schemes.mldsa.api import Dsa
    from pqbench.schemes.mlkem.api import Kem

__all__ = ["available_variants", "compare", "dsa", "kem", "load"]


def kem(scheme: str = "ML-KEM-768", variant: str | Path | None = None) -> "Kem":
    """One variant or manifest, built on first use; by default, our last that this CPU can run."""
    from pqbench.schemes.mlkem.api import Kem

    return Kem(scheme, str(variant or available_variants()[-1]))


def dsa(scheme: str = "ML-DSA-65", variant: str | Path | None = None) -> "Dsa":
    """Likewise, of ML-DSA."""
    from pqbench.schemes.mldsa.api import Dsa

    return Dsa(scheme, str(variant or available_variants()[-1]))


def available_variants() -> list[str]:
    """The names of our own variants that this CPU can run."""
    from pqbench.timing.toolchain import Toolchain
    from pqbench.variants import VARIANTS

    toolchain = Toolchain()
    return [name for name in VARIANTS if not toolchain.cannot_run(name)]


def load(path: str | Path) -> "Run":
    """A stored run, such as data/reference. Its `samples` is a tidy DataFrame."""
    from pqbench.records import store

    return store.load(path)


def compare(
    baseline: str | Path,
    candidate: str | Path,
    *,
    fail_if_slower: float | None = None,
    baseline_variant: str = "",
    candidate_variant: str = "",
    schemes: Sequence[str] = (),
    operations: Sequence[str] = (),
    centre: Literal["middle", "mean"] | None = None,
    value_column: str = "",
    operation_column: str = "",
    process_column: str = "",
    unit: str = "",
    decimal: str = "",
) -> "Report":
    """Two files, folders or stored runs, as `pqbench compare` takes them: see docs/compare.md."""
    from pqbench.comparison.output import Report
    from pqbench.comparison.readers.hints import make_hints
    from pqbench.comparison.saved import Request, as_path, compare_saved

    request = Request(
        as_path(baseline, "baseline"),
        as_path(candidate, "candidate"),
        str(baseline_variant),
        str(candidate_variant),
        (schemes,) if isinstance(schemes, str) else tuple(schemes),
        (operations,) if isinstance(operations, str) else tuple(operations),
        centre,
        fail_if_slower,
        make_hints(value_column, operation_column, process_column, unit, decimal),
    )
    return Report.of(compare_saved(request))
