"""What the supplements' measuring shares: which builds and operations to take, and how often."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from pqbench.errors import Unavailable
from pqbench.records.provenance import Build, Missing, Plan
from pqbench.records.supplements import Supplement
from pqbench.schemes import describe, middle_sets
from pqbench.timing.host import choose_cpu
from pqbench.timing.job import Task
from pqbench.timing.runner import Runner
from pqbench.timing.sampler import Sampling
from pqbench.variants import BASELINE, VARIANTS, twin_of

_SAMPLES_PER_ROUND = 3
# How long each process of a supplement whose times matter may wait for a quiet core.
_PATIENCE_SECONDS = 2.0

# The operations to measure, for each build.
Operations = list[tuple[Build, tuple[str, ...]]]


def examined_builds(runner: Runner) -> list[Build]:
    """The builds that supplements look into: no twin, and usually one parameter set a family."""
    builds = runner.timed_builds()
    schemes = [record.scheme for record in builds]
    if not runner.config.defaults.exhaustive:
        schemes = middle_sets(schemes)
    return [b for b in builds if b.scheme in schemes and not twin_of(b.variant)]


def main_builds(runner: Runner) -> Operations:
    """What the instruments measure: the baseline, our fastest code and users' own; or else all."""
    builds = examined_builds(runner)
    ours = [BASELINE, *(name for name, variant in VARIANTS.items() if variant.scheduled)]
    chosen = [b for b in builds if b.variant in ours or b.origin == "manifest"]
    if runner.config.defaults.exhaustive or not chosen:
        chosen = builds
    return [(record, comparable_operations(runner.setup.plan, record)) for record in chosen]


def timed_operations(plan: Plan, record: Build) -> list[str]:
    return [name for name in record.operations if name in (plan.operations or record.operations)]


def comparable_operations(plan: Plan, record: Build) -> tuple[str, ...]:
    """The timed operations of a build that do the same work in every variant."""
    timed = timed_operations(plan, record)
    return tuple(name for name in timed if describe(record.scheme, name).comparable)


def whole_calls(scheme: str, operations: Sequence[str]) -> tuple[str, ...]:
    """The whole calls among some operations, without their forms that check a key."""
    known = (describe(scheme, name) for name in operations)
    return tuple(op.name for op in known if op.group == "whole" and not op.checked_form_of)


def tabulate(
    runner: Runner, task: Task, operations: Operations, rounds: int = 1, *, timed: bool = False
) -> Supplement:
    """The rows of a task, from as many fresh processes as the profile gives a supplement.

    Unless its times matter, a task runs on ticks, which leaves the cycle counter to it.
    """
    plan = runner.setup.plan
    if not (wanted := [(record, names) for record, names in operations if names]):
        return Supplement()
    unit = runner.setup.timer.unit if timed else "ticks"
    sampling = Sampling(rounds, _SAMPLES_PER_ROUND, unit, choose_cpu(plan.cpu))
    if timed:
        sampling = replace(sampling, watching=runner.watching(_PATIENCE_SECONDS))
    processes = min(plan.processes, runner.config.defaults.experiment_processes)
    rows, failed = runner.collect(task, wanted, sampling, processes)
    return Supplement(pd.DataFrame(rows), tuple(failed))


def left_out(runner: Runner, what: str, hint: str = "Use the paper or full profile.") -> Supplement:
    """In place of a slow supplement, which the profile does not take."""
    reason = f"left out by the {runner.config.profile} profile"
    return Supplement(missing=(Missing(what=what, reason=reason, cure=hint),))


def as_missing(refused: Mapping[str, Unavailable]) -> tuple[Missing, ...]:
    """One entry for each reason, which names all that it prevents."""
    names = defaultdict(list)
    for name, why in refused.items():
        names[why.reason, why.hint].append(name)
    return tuple(
        Missing(what=", ".join(what), reason=reason, cure=hint)
        for (reason, hint), what in names.items()
    )
