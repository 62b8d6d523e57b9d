"""Measures ML-KEM beside RSA, ECDH and other KEMs: their calls, and hybrid encryption."""

from pqbench.experiments.classical.estimates import estimates
from pqbench.experiments.classical.task import TimeExchanges
from pqbench.experiments.migration import algorithms
from pqbench.experiments.migration.parties import check_exchange
from pqbench.experiments.migration.preparation import Preparation
from pqbench.records.migration import ESTIMATES
from pqbench.records.supplements import Missing
from pqbench.schemes import DEFAULT_SCHEME, mlkem
from pqbench.timing.runner import Runner

_SLOWEST_KEYGEN = "RSA-7680"


def measure(runner: Runner) -> None:
    preparation = Preparation(runner)
    # Our fastest variant has every parameter set; the others only the middle one.
    fastest, *others = preparation.variants()
    exchanges = [algorithms.ml_kem(name, fastest) for name in mlkem.PARAMETERS]
    exchanges += [algorithms.ml_kem(DEFAULT_SCHEME, variant) for variant in others]
    if preparation.has_openssl:
        exchanges += [algorithms.hybrid(fastest), *algorithms.CLASSICAL]
    exchanges += preparation.other_kems()
    untimed = []
    if preparation.has_openssl and not runner.config.defaults.exhaustive:
        untimed.append(_SLOWEST_KEYGEN)
        what, reason = f"{_SLOWEST_KEYGEN}'s keygen", "one key can take a minute"
        preparation.missing.append(Missing(what=what, reason=reason, cure="Use the full profile."))
    passed = preparation.begin(exchanges, check_exchange, rounds=20, samples_per_round=3)
    if passed:
        runner.sample(TimeExchanges(preparation.bridge, passed, untimed))
    runner.supplement(ESTIMATES, lambda: estimates(runner, passed, preparation.bridge))
