"""Measures the main study: every operation in every variant, and then the supplements."""

from functools import partial
from pathlib import Path

from pqbench.builds.cache import mask_text
from pqbench.builds.layout import BALANCED_LAYOUTS
from pqbench.errors import PqbenchError
from pqbench.experiments.measuring import measure_supplement
from pqbench.experiments.study.planning import plan_study
from pqbench.processes import is_machine_fault
from pqbench.records.provenance import Missing
from pqbench.records.supplements import Supplement, encode
from pqbench.registry import SUPPLEMENTS
from pqbench.timing.job import TimeOperations
from pqbench.timing.runner import Runner
from pqbench.variants import twin_of


def measure(runner: Runner) -> None:
    plan, implementations = plan_study(runner.config, Path())
    runner.toolchain.add(implementations)
    runner.begin(plan)
    twins = [name for name in plan.variants if twin_of(name) and name not in plan.rebuilds]
    runner.sample(TimeOperations(planted=tuple(twins)), layouts=BALANCED_LAYOUTS)
    add_supplements(runner)


def add_supplements(runner: Runner) -> None:
    for name in SUPPLEMENTS:
        runner.supplement(name, partial(_or_missing, name, runner))


def _or_missing(name: str, runner: Runner) -> Supplement:
    """A supplement's failure must not cost the run its samples, so it is stored as missing.

    A fault of the machine stops the run instead, which then resumes at this supplement.
    """
    try:
        supplement = measure_supplement(name, runner)
        encode(supplement)
    except Exception as error:
        if is_machine_fault(error):
            raise
        said = str(error) if isinstance(error, PqbenchError) else f"{type(error).__name__}: {error}"
        return Supplement(missing=(Missing(what=name, reason=mask_text(said, None)),))
    return supplement
