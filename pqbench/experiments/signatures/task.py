"""What each worker of the `signatures` experiment does."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from pqbench.builds.target import Target
from pqbench.experiments.migration.task import announced, open_parties
from pqbench.experiments.signatures.signers import Signer, SignerCalls
from pqbench.schemes import mldsa
from pqbench.timing.job import Output, WorkerContext
from pqbench.timing.sampler import Visit


@dataclass(frozen=True)
class TimeSigners:
    """Times each signer's key generation, and its signing and verifying of two sizes of message."""

    bridge: Target
    signers: Sequence[Signer]

    def run(self, context: WorkerContext) -> Output:
        parties, seed = open_parties(context, self.bridge), context.rng.getrandbits(63)
        signers = announced(context, context.shuffled(self.signers))
        prepared = [SignerCalls(parties, signer, seed) for signer in signers]
        benchmarks = [benchmark for calls in prepared for benchmark in calls.benchmarks()]
        # A few trial calls of ML-DSA's signing would be slow or quick by luck.
        varying = [b for b in benchmarks if b.scheme in mldsa.PARAMETERS and b.operation == "sign"]
        visits = [Visit([context.sampler.series(each, batch=1, warm_up=1)]) for each in varying]
        visits += context.sampler.prepare([b for b in benchmarks if b not in varying], budgets=True)
        for visit in visits:
            # A call with a budget is too slow to be taken again whenever it is pre-empted.
            visit.by_mean = visit.series[0].budget == math.inf
        return Output(context.sampler.take(visits))
