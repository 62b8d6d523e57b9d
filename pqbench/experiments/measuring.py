"""Finds an experiment's measuring by its name, and runs it."""

from importlib import import_module

from pqbench.records.supplements import Supplement
from pqbench.timing.runner import Runner


def measure(name: str, runner: Runner) -> None:
    """Takes the study or a standalone experiment from an empty folder to a finished run."""
    import_module(f"pqbench.experiments.{name}.measuring").measure(runner)
    runner.finish()


def measure_supplement(name: str, runner: Runner) -> Supplement:
    """A supplement's table, for a runner that holds the study's samples."""
    found: Supplement = import_module(f"pqbench.experiments.{name}.measuring").measure(runner)
    return found
