"""Where does SIMD help post-quantum cryptography, and by how much, on this machine?

Each function imports what it needs when it is called, so that commands and workers start quickly.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from pqbench.analysis.results import Results
    from pqbench.comparison.report import Report
    from pqbench.records.run import Run
    from pqbench.schemes.mldsa.api import Dsa
    from pqbench.schemes.mlkem.api import Kem

__all__ = ["analyse", "available_variants", "compare", "dsa", "kem", "load", "measure"]


def kem(scheme: str = "ML-KEM-768", variant: str | Path | None = None) -> "Kem":
    """Loads a parameter set of ML-KEM, which is built on first use.

    `variant` is any variant's name or a manifest's path; by default, the last of
    `available_variants()`. Returns an object with `keygen`, `encaps` and `decaps`.
    Raises InputError (a ValueError) for an unknown name or a variant that lacks the scheme,
    VariantError if the variant cannot be built, run or trusted, and MachineError with no compiler.
    """
    from pqbench.schemes.mlkem import FAMILY
    from pqbench.schemes.mlkem.api import Kem
    from pqbench.timing.loaded import load_scheme

    return Kem(load_scheme(FAMILY, scheme, str(variant or available_variants()[-1])))


def dsa(scheme: str = "ML-DSA-65", variant: str | Path | None = None) -> "Dsa":
    """Loads a parameter set of ML-DSA, which is built on first use.

    `variant` is any variant's name or a manifest's path; by default, the last of
    `available_variants()`. Returns an object with `keygen`, `sign` and `verify`.
    Raises InputError (a ValueError) for an unknown name or a variant that lacks the scheme,
    VariantError if the variant cannot be built, run or trusted, and MachineError with no compiler.
    """
    from pqbench.schemes.mldsa import FAMILY
    from pqbench.schemes.mldsa.api import Dsa
    from pqbench.timing.loaded import load_scheme

    return Dsa(load_scheme(FAMILY, scheme, str(variant or available_variants()[-1])))


def available_variants() -> list[str]:
    """Returns the names of our own variants that this CPU can run, the portable ones first.

    Raises MachineError if there is no compiler to build the code that asks the CPU.
    """
    from pqbench.timing.toolchain import Toolchain
    from pqbench.variants import VARIANTS

    toolchain = Toolchain()
    return [name for name in VARIANTS if not toolchain.cannot_run(name)]


def load(path: str | Path) -> "Run":
    """Reads the stored run in the folder `path`, such as data/reference: see docs/data.md.

    Returns the run, whose `samples` is a tidy DataFrame.
    Raises DataError (a ValueError) if the run is missing, damaged or of a newer format.
    """
    from pqbench.records import store

    return store.load(path)


def analyse(path: str | Path) -> "Results":
    """Analyses the stored run in the folder `path`: a study's, or one of its experiments'.

    Returns the results: `results["comparisons"]` is a DataFrame, and `list(results)` has the names.
    Raises DataError (a ValueError) if the run is missing, damaged or of a newer format.
    """
    from pqbench.experiments import reporting

    run = load(path)
    return reporting.analyse(reporting.experiment_of(run, Path(path)), run)


def measure(
    *variants: str | Path,
    schemes: Sequence[str] = (),
    operations: Sequence[str] = (),
    precision: float | None = None,
    processes: int | None = None,
    max_time: float | None = None,
    save: str | Path | None = None,
) -> "Report":
    """Times variants, peers or manifests against the first, as `pqbench measure` does.

    `precision` is in per cent, and `max_time` in seconds. `save` is a new folder for the samples.
    Returns a report, as `compare` does; a variant that fails its check is in its `skipped`.
    Raises InputError (a ValueError) for a bad name or number, and MachineError with no compiler.
    """
    from pqbench.comparison.measured import compare_measured
    from pqbench.config import Config
    from pqbench.workflow.comparison import plan_variants, run_comparison
    from pqbench.yaml_file import validate

    given = {"processes": processes, "precision": precision, "max_time": max_time}
    limits = validate(Config, given, "argument")
    planned = plan_variants(list(map(str, variants)), _names(schemes), _names(operations), limits)
    run = run_comparison(planned, save=Path(save) if save else None)
    return compare_measured(run, planned.warnings)


def _names(given: Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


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
    """Compares saved timings, as `pqbench compare` does: see docs/compare.md.

    `baseline` and `candidate` are files, folders or stored runs. `fail_if_slower` is the
    regression gate's limit, in per cent. `baseline_variant` and `candidate_variant` choose one
    variant of a side, and `schemes` and `operations` what to compare; by default, all. `centre`
    sums up a process. The rest say how to read a table, where its header does not.

    Returns a report with `comparisons` (a DataFrame), `skipped`, `geomean`, `warnings`, `gate`,
    `render` and `save`. Raises InputError (a ValueError) for a file or option that it cannot use.
    """
    from pqbench.comparison.readers.hints import make_hints
    from pqbench.comparison.saved import Request, as_path, compare_saved

    request = Request(
        as_path(baseline, "baseline"),
        as_path(candidate, "candidate"),
        str(baseline_variant),
        str(candidate_variant),
        _names(schemes),
        _names(operations),
        centre,
        fail_if_slower,
        make_hints(value_column, operation_column, process_column, unit, decimal),
    )
    return compare_saved(request)
