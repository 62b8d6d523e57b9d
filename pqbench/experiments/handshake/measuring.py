"""Measures a model of the TLS 1.3 handshake, step by step, in classical and post-quantum suites."""

from pqbench.experiments.handshake.task import TimeHandshakes, check_suite
from pqbench.experiments.migration import algorithms
from pqbench.experiments.migration.preparation import Preparation
from pqbench.timing.runner import Runner


def measure(runner: Runner) -> None:
    preparation = Preparation(runner)
    suites = algorithms.suites(preparation.variants()) if preparation.has_openssl else []
    if passed := preparation.begin(suites, check_suite, rounds=10, samples_per_round=8):
        runner.sample(TimeHandshakes(preparation.bridge, passed))
