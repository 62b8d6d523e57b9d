"""Planning and running a comparison of variants: `pqbench measure`."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Self

from pqbench.analysis.precision import widest_half_width
from pqbench.builds.build import build
from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.revisions import at_revisions
from pqbench.builds.selection import SchemeOperation, choose_comparison
from pqbench.config import Config
from pqbench.errors import InputError, VariantError
from pqbench.files import write_atomically
from pqbench.locks import share_machine
from pqbench.records.provenance import Plan
from pqbench.records.run import Run
from pqbench.schemes import describe
from pqbench.timing.conditions import USUAL, Condition
from pqbench.timing.job import TimeOperations
from pqbench.timing.runner import measure_in_memory
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import TWIN_SUFFIX

# The most that a comparison takes, unless it is given a number of processes or a precision.
USUAL_PROCESSES = 20


@dataclass(frozen=True)
class PlannedComparison:
    """What to time. The first variant is the baseline."""

    plan: Plan
    implementations: list[Implementation]
    # What is left out, and why.
    warnings: list[str]

    def with_message_size(self, size: int) -> Self:
        """Returns the same on messages of `size` bytes. Raises InputError if nothing takes one."""
        cells = product(self.plan.schemes, self.plan.operations)
        if not any(describe(*cell).takes_message for cell in cells):
            raise InputError(
                "A message size is for signing and verifying, and neither is compared. "
                "Name a signature scheme, as in --scheme ML-DSA-65."
            )
        plan = self.plan.model_copy(update={"message_size": size})
        return replace(self, plan=plan, warnings=[*self.warnings, f"Messages have {size:,} bytes."])


def plan_variants(
    variants: Sequence[str], schemes: Sequence[str], operations: Sequence[str], limits: Config
) -> PlannedComparison:
    """Plans a comparison of variants, peers or manifests.

    `limits` gives `processes`, `precision` and `max_time`. Raises InputError for a bad name.
    """
    implementations = resolve(variants)
    names = tuple(implementation.name for implementation in implementations)
    if len(names) < 2:
        raise InputError("Name at least two variants, as in: pqbench measure o3 avx2")
    for word, name in zip(variants, names, strict=True):
        if names.count(name) > 1:
            raise InputError(
                f"{word} is named twice. To compare it with itself, use {word}{TWIN_SUFFIX}."
            )
    return _plan(implementations, schemes, operations, limits)


def plan_revisions(
    variants: Sequence[str],
    schemes: Sequence[str],
    operations: Sequence[str],
    limits: Config,
    revisions: Sequence[str],
    same_manifest: bool,
) -> PlannedComparison:
    """Plans a comparison of one manifest at two git revisions.

    By default it takes every scheme that both have, so that the regression gate misses none.
    """
    if len(variants) != 1:
        raise InputError("Name one manifest, as in: pqbench measure DIR --revisions main HEAD")
    implementations, warnings = at_revisions(variants[0], revisions, same_manifest=same_manifest)
    every = [scheme for implementation in implementations for scheme in implementation.operations]
    planned = _plan(implementations, schemes or every, operations, limits, warnings)
    if operations:
        cells = planned.plan.schemes, planned.plan.operations
        narrowed = [with_needed_symbols(each, *cells) for each in implementations]
        return replace(planned, implementations=narrowed)
    return planned


def with_needed_symbols(
    implementation: Implementation, schemes: Sequence[str], operations: Sequence[str]
) -> Implementation:
    """The implementation; or, if it does not build whole, with only the symbols of `operations`.

    An old commit may lack the others. Where it has them, they make its correctness check quicker.
    """
    if implementation.origin != "manifest" or not implementation.manifest:
        return implementation
    toolchain, name = Toolchain(implementations=[implementation]), implementation.name
    try:
        with share_machine():
            for scheme in () if toolchain.cannot_run(name) else toolchain.schemes(name, schemes):
                build(toolchain.recipe(name, scheme))
    except VariantError:
        return replace(implementation, manifest=implementation.manifest.with_only(operations))
    return implementation


def _plan(
    implementations: list[Implementation],
    schemes: Sequence[str],
    operations: Sequence[str],
    limits: Config,
    warnings: Sequence[str] = (),
) -> PlannedComparison:
    cells, left_out = choose_comparison(implementations, schemes, operations)
    plan = comparison_plan(cells, [each.name for each in implementations], limits)
    if limits.processes and limits.precision:
        warnings = [*warnings, "The number of processes was given, so the precision had no effect."]
    return PlannedComparison(plan, implementations, [*warnings, *left_out])


def comparison_plan(
    cells: Sequence[SchemeOperation], variants: Sequence[str], limits: Config
) -> Plan:
    schemes, operations = (tuple(dict.fromkeys(column)) for column in zip(*cells, strict=True))
    return Plan(
        profile="measure",
        schemes=schemes,
        variants=tuple(variants),
        operations=operations,
        **limits.stopping(USUAL_PROCESSES),
        # Starting a process costs more than sampling a few operations well.
        rounds=max(50, 200 // len(operations)),
        samples_per_round=2,
        # A second measurement must not inherit the luck of the first one's layouts.
        seed=secrets.randbits(32),
    )


def run_comparison(
    planned: PlannedComparison, condition: Condition = USUAL, save: Path | None = None
) -> Run:
    """Builds, verifies and times. No process runs unless the baseline and a candidate pass.

    Raises InputError, before any of that, if the run cannot be stored in the folder `save`.
    """
    if save:
        _require_room(save, condition)
    toolchain = Toolchain(implementations=planned.implementations)
    half_width = partial(widest_half_width, baseline=planned.plan.variants[0])
    task = TimeOperations(condition, single_calls=False)
    return measure_in_memory(toolchain, planned.plan, task, half_width, save=save)


def _require_room(folder: Path, condition: Condition) -> None:
    if condition != USUAL:
        raise InputError(
            "A stored run is one of warm caches and rotating inputs. Leave out --cold and "
            "--fixed-inputs, or keep the results with --output."
        )
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists, and is never overwritten. Name a new or empty folder.")
    # Better to learn now that it cannot be written.
    write_atomically(trial := folder / "trial", "")
    trial.unlink()


def describe_condition(condition: Condition) -> list[str]:
    """The warnings that times taken under an unusual condition need."""
    warnings = []
    if condition.caches == "cold":
        warnings.append(
            "Cold: each time is of one call after a flush of the caches, with the timer's overhead."
        )
    if condition.fixed_inputs:
        warnings.append(
            "Fixed inputs: each process repeats one input, which the branch predictor may learn."
        )
    return warnings
