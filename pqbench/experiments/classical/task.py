"""What each worker of the `classical` experiment does."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from pqbench.builds.target import Target
from pqbench.experiments.migration.algorithms import Exchange
from pqbench.experiments.migration.task import ExchangeCalls, announced, open_parties
from pqbench.timing.job import Output, WorkerContext


@dataclass(frozen=True)
class TimeExchanges:
    """Times each key exchange's calls, and hybrid encryption with it."""

    bridge: Target
    exchanges: Sequence[Exchange]
    # The names of those whose key generation is left out.
    untimed_keygen: Collection[str]

    def run(self, context: WorkerContext) -> Output:
        parties, seed = open_parties(context, self.bridge), str(context.rng.random())
        prepared = {
            exchange: ExchangeCalls(parties, exchange, seed, sealing=True)
            for exchange in announced(context, context.shuffled(self.exchanges))
        }
        benchmarks = [
            own.benchmark(operation)
            for exchange, own in prepared.items()
            for operation in own.calls
            if operation != "keygen" or exchange.name not in self.untimed_keygen
        ]
        return Output(context.sampler.take(context.sampler.prepare(benchmarks, budgets=True)))
