"""Comparing variants that were measured together, in the processes of one run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from pqbench.analysis.cells import clock_hz
from pqbench.analysis.comparisons import compare, with_cautions
from pqbench.analysis.precision import shortfall
from pqbench.analysis.variants import RunVariants
from pqbench.comparison.gate import judge
from pqbench.comparison.report import Report
from pqbench.comparison.result import SIDES, Skip
from pqbench.records.provenance import FIXED_LAYOUT, Build
from pqbench.records.run import Run
from pqbench.schemes import describe


def compare_measured(
    run: Run,
    warnings: Sequence[str] = (),
    fail_if_slower: float | None = None,
    *,
    instruction_sets: bool = False,
) -> Report:
    """Compares each variant of `run` with the first. `warnings` hold for every row.

    With `instruction_sets`, a row's warnings name those of code that is not ours as we build it.
    A variant that was skipped fails the gate, whoever is at fault.
    """
    baseline, *candidates = run.setup.plan.variants
    variants = RunVariants(run.setup, run.setup.plan.variants)
    rows = with_cautions(compare(run, [(baseline, name) for name in candidates]), variants)
    row_warnings = []
    for row in rows.to_dict("records"):
        builds = [variants.build(row["scheme"], row[side]) for side in SIDES]
        found = _build_warnings(builds, row["operation"], instruction_sets)
        row_warnings.append([*row["warnings"], *found])
    rows["warnings"] = pd.Series(row_warnings, dtype=object)
    compared = [name for name in candidates if name in set(rows["candidate"])] or candidates
    if len(rows) and (reached := shortfall(rows, run.setup.plan, len(run.processes))):
        warnings = [*warnings, reached]
    report = report_rows(
        baseline, ", ".join(compared), rows, clock_hz(run.setup, run.processes), warnings
    )
    left_out = list(dict.fromkeys(skip.variant for skip in run.skipped))
    return replace(
        report,
        skipped=tuple(Skip("", "", skip.variant, "", skip.reason) for skip in run.skipped),
        gate=None if fail_if_slower is None else judge(rows, fail_if_slower, left_out),
    )


def report_rows(
    baseline: str, candidate: str, rows: pd.DataFrame, clock_hz: float, warnings: Sequence[str] = ()
) -> Report:
    """A report of some rows of a run's `comparisons`, which says whose times are means."""
    means = dict.fromkeys(
        operation
        for scheme, operation in zip(rows["scheme"], rows["operation"], strict=True)
        if describe(scheme, operation).centre == "mean"
    )
    if means:
        warnings = [*warnings, f"For {' and '.join(means)}, a process's centre is its mean."]
    return Report(
        baseline,
        candidate,
        rows,
        skipped=(),
        warnings=tuple(warnings),
        shows_means=False,
        clock_hz=clock_hz,
    )


def _build_warnings(
    builds: Sequence[Build], operation: str, instruction_sets: bool
) -> Iterator[str]:
    """What a reader must know of a row's two builds, beyond what the analysis warns of."""
    for build in builds:
        if build.layout == FIXED_LAYOUT:
            yield f"{build.variant} came linked: the interval leaves out the luck of its layout."
    is_optional = describe(builds[0].scheme, operation).is_plain
    if is_optional and all(operation in build.key_checks for build in builds):
        yield "Both sides check the key in this call."
    for build in builds:
        if size := build.key_bytes.get(operation):
            yield f"In {build.variant}, this prepared key takes {size:,} bytes."
    if instruction_sets and any(build.origin != "own" or build.rebuilt for build in builds):
        for build in builds:
            if build.instruction_sets:
                yield f"{build.variant} uses {', '.join(build.instruction_sets)}."
