"""The constant-time checks, on the library that is timed. docs/constant-time.md explains them."""

from dataclasses import dataclass, field

from pqbench.builds.binaries.image import UNDECODED
from pqbench.builds.binaries.instruction_sets import walks
from pqbench.builds.build import Built
from pqbench.inspection.constant_time.outcome import DIVISION, Leak, Outcome, judged, skipped
from pqbench.inspection.monitor import Place
from pqbench.locks import share_machine
from pqbench.schemes import secret_calls

CHECKS = ("memcheck", "division", "trace", "timing")
NO_PROBE = "this check needs x86-64 Linux"


@dataclass
class Report:
    # The build's operations that take a secret.
    operations: list[str]
    # Those that no check can run, with the reason and a hint.
    not_checkable: dict[str, str] = field(default_factory=dict)
    # By check, then by operation.
    outcomes: dict[str, dict[str, Outcome]] = field(default_factory=dict)


def examine_without_probe(built: Built) -> Report:
    """Searches a build for divisions, which is the only check that runs off x86-64 Linux."""
    recipe = built.recipe
    report = Report(
        [e.operation for e in secret_calls(recipe.scheme) if e.operation in recipe.symbols]
    )
    if not report.operations:
        return report
    with share_machine():
        found = walks(built.code_files, recipe.symbols.values())
        divisions = {Leak(DIVISION, Place(file, at)) for file, w in found for at in w.divisions}
    outcomes = dict.fromkeys(CHECKS, skipped(NO_PROBE))
    if recipe.origin != "own" and (divisions or UNDECODED in built.instruction_sets):
        outcomes["division"] = skipped(f"it may divide. To tell whether on a secret, {NO_PROBE}")
    else:
        outcomes["division"] = judged(divisions)
    report.outcomes = {name: dict.fromkeys(report.operations, o) for name, o in outcomes.items()}
    return report
