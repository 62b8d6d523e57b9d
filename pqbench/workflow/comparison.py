"""Planning and running a comparison of variants, which stores nothing: `pqbench measure`."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Self

from pqbench.analysis.precision import widest_half_width
from pqbench.builds.implementations import Implementation, resolve
from pqbench.builds.revisions import at_revisions
from pqbench.builds.selection import choose_comparison
from pqbench.config import Config
from pqbench.errors import InputError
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
    return _plan(implementations, schemes or every, operations, limits, warnings)


def _plan(
    implementations: list[Implementation],
    schemes: Sequence[str],
    operations: Sequence[str],
    limits: Config,
    warnings: Sequence[str] = (),
) -> PlannedComparison:
    cells, left_out = choose_comparison(implementations, schemes, operations)
    chosen_schemes, timed = (tuple(dict.fromkeys(column)) for column in zip(*cells, strict=True))
    plan = Plan(
        profile="measure",
        schemes=chosen_schemes,
        variants=tuple(implementation.name for implementation in implementations),
        operations=timed,
        **limits.stopping(USUAL_PROCESSES),
        # Starting a process costs more than sampling a few operations well.
        rounds=max(50, 200 // len(timed)),
        samples_per_round=2,
        # A second measurement must not inherit the luck of the first one's layouts.
        seed=secrets.randbits(32),
    )
    if limits.processes and limits.precision:
        warnings = [*warnings, "The number of processes was given, so the precision had no effect."]
    return PlannedComparison(plan, implementations, [*warnings, *left_out])


def run_comparison(planned: PlannedComparison, condition: Condition = USUAL) -> Run:
    """Builds, verifies and times. No process runs unless the baseline and a candidate pass."""
    toolchain = Toolchain(implementations=planned.implementations)
    half_width = partial(widest_half_width, baseline=planned.plan.variants[0])
    task = TimeOperations(condition, single_calls=False)
    return measure_in_memory(toolchain, planned.plan, task, half_width)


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
