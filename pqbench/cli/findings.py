"""What the gate found out about each build, in words."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pqbench.builds.layout import FIXED
from pqbench.records.provenance import Build
from pqbench.schemes import CUSTOM, FAMILIES, describe

if TYPE_CHECKING:
    import pandas as pd

# Both forms of each call that has a key check. A manifest's own KEM has these names too.
_MAY_CHECK_KEYS = {
    name for family in FAMILIES.values() for pair in family.checked_forms.items() for name in pair
}


def describe_builds(builds: Sequence[Build], *, notes: bool = True) -> list[str]:
    """Of one variant. A line names its schemes unless it holds for all."""
    schemes: dict[str, list[str]] = {}
    for build in builds:
        for line in [*_facts(build), *(_notes(build) if notes else ())]:
            schemes.setdefault(line, []).append(build.scheme)
    return [
        line if len(names) == len(builds) else f"{line} [{', '.join(names)}]"
        for line, names in schemes.items()
    ]


def print_builds(builds: Sequence[Build]) -> None:
    for variant in dict.fromkeys(build.variant for build in builds):
        own = [build for build in builds if build.variant == variant]
        print(f"\n{variant}", *describe_builds(own, notes=False), sep="\n  ")


def with_findings(
    comparisons: "pd.DataFrame", builds: Sequence[Build], *, instruction_sets: bool
) -> "pd.DataFrame":
    """Each row's warnings, and what a reader must know of its two builds."""
    by_name = {(build.variant, build.scheme): build for build in builds}
    warnings = np.empty(len(comparisons), object)
    for index, row in enumerate(comparisons.to_dict("records")):
        pair = [by_name[row[side], row["scheme"]] for side in ("baseline", "candidate")]
        found = list(_cautions(pair, row["operation"]))
        if instruction_sets and any(b.origin != "own" or b.rebuilt for b in pair):
            found += [f"{b.variant} uses {_sets(b)}." for b in pair if b.instruction_sets]
        warnings[index] = [*row["warnings"], *found]
    return comparisons.assign(warnings=warnings)


def _cautions(pair: Sequence[Build], operation: str) -> Iterator[str]:
    """`with_cautions` warns of unchecked answers, of notes, and of a one-sided key check."""
    for build in pair:
        if build.layout == FIXED:
            yield f"{build.variant} came linked: the interval leaves out the luck of its layout."
    is_optional = not describe(pair[0].scheme, operation).checked_form_of
    if is_optional and all(operation in build.key_checks for build in pair):
        yield "Both sides check the key in this call."


def _facts(build: Build) -> Iterator[str]:
    if build.rebuilt:
        yield f"compiler: {build.compiler}"
    if (build.origin != "own" or build.rebuilt) and build.flags:
        yield f"flags: {' '.join(build.flags)}"
    yield f"instruction sets: {_sets(build)}"
    if build.scheme != CUSTOM and _MAY_CHECK_KEYS.intersection(build.operations):
        yield f"key checks: {', '.join(build.key_checks) or 'none'}"
    if build.unchecked:
        yield f"unchecked: {', '.join(build.unchecked)}"


def _notes(build: Build) -> Iterator[str]:
    if build.layout == FIXED:
        yield f"layouts: {build.layout}"
    yield from (f"{operation}: {note}" for operation, note in build.notes.items())


def _sets(build: Build) -> str:
    return ", ".join(build.instruction_sets) or "scalar code only"
