"""Measures a model of the TLS 1.3 handshake, step by step, in classical and post-quantum suites."""

from pqbench.experiments.handshake.task import TimeHandshakes, check_suite
from pqbench.experiments.migration import algorithms
from pqbench.experiments.migration.preparation import Preparation
from pqbench.records.provenance import Missing
from pqbench.timing.runner import Runner

_LACKS = f"it lacks one of ML-KEM-768's {', '.join(algorithms.MLKEM_CALLS)}"
_CURE = "Name code that has them all."


def measure(runner: Runner) -> None:
    preparation = Preparation(runner)
    suites = algorithms.suites(preparation.variants())
    for each in preparation.named():
        suites += (own := algorithms.suites_of(each.name, each.operations))
        if not own:
            preparation.missing.append(Missing(what=each.name, reason=_LACKS, cure=_CURE))
    suites = suites if preparation.has_openssl else []
    if passed := preparation.begin(suites, check_suite, rounds=10, samples_per_round=8):
        runner.sample(TimeHandshakes(preparation.bridge, passed))
