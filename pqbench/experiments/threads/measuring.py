"""Measures KEMs on many threads at once: on separate cores, on SMT siblings, and oversubscribed."""

from pqbench.experiments.migration import algorithms
from pqbench.experiments.migration.parties import check_exchange
from pqbench.experiments.migration.preparation import Preparation
from pqbench.experiments.threads import topology
from pqbench.experiments.threads.task import RunOnThreads
from pqbench.records.migration import TRIALS
from pqbench.schemes import DEFAULT_SCHEME, mlkem
from pqbench.system import allowed_cpus
from pqbench.timing.runner import Runner


def measure(runner: Runner) -> None:
    preparation = Preparation(runner)
    names = mlkem.PARAMETERS if runner.config.defaults.exhaustive else [DEFAULT_SCHEME]
    exchanges = [algorithms.ml_kem(name, preparation.variants()[0]) for name in names]
    exchanges += preparation.other_kems()
    placements, no_smt = topology.this_machine()
    preparation.missing += no_smt
    # The rounds are those of each call alone.
    passed = preparation.begin(
        exchanges, check_exchange, rounds=10, samples_per_round=3, depends_on=repr(placements)
    )
    if passed:
        task = RunOnThreads(preparation.bridge, passed, placements, allowed_cpus())
        runner.sample(task, table=TRIALS)
