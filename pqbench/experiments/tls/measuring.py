"""Measures real TLS 1.3 handshakes, and the post-quantum calls within them."""

from pqbench.experiments.migration.building import Sources
from pqbench.experiments.migration.preparation import Preparation
from pqbench.experiments.signatures.measuring import SIGNATURES, require_post_quantum
from pqbench.experiments.tls.suites import ENCAPS, SIGN, ServerCall, Suite, server_calls, suites
from pqbench.experiments.tls.task import TimeTls, check
from pqbench.timing.runner import Runner

TLS = Sources(("tls", *SIGNATURES.folders), ("-lssl", "-lcrypto"), SIGNATURES.prefix_variables)


def measure(runner: Runner, prefix: str | None = None) -> None:
    """`prefix` is that of the OpenSSL to use, in place of the environment's or the system's."""
    preparation = Preparation(runner, TLS, prefix)
    subjects: list[Suite | ServerCall] = []
    if preparation.has_openssl:
        post_quantum = require_post_quantum(preparation, "the post-quantum handshakes")
        subjects += suites(post_quantum=post_quantum)
        subjects += server_calls(preparation.variants()[0]) if post_quantum else []
    if passed := preparation.begin(
        subjects, check, rounds=20, samples_per_round=4, operations=(ENCAPS, SIGN)
    ):
        runner.sample(TimeTls(preparation.bridge, passed))
