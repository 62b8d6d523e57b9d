"""What the workers of the experiments on migration share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Generic

from pqbench.builds.target import Target
from pqbench.errors import VariantError
from pqbench.experiments.migration.algorithms import Exchange, Subject
from pqbench.experiments.migration.bridge import Argument, Bridge, blank, pool
from pqbench.experiments.migration.parties import Pair, Parties, SealedMessage
from pqbench.records.migration import MESSAGE_BYTES
from pqbench.timing.job import Output, Row, WorkerContext
from pqbench.timing.sampler import Benchmark

# Keys that calls rotate through. Those of other kinds are slow to make, or very large.
_KEYS = {"mlkem": 16, "hybrid": 16, "ecdh": 2}


def open_parties(context: WorkerContext, bridge: Target, *, system_coins: bool = True) -> Parties:
    return Parties(Bridge(context.harness, bridge), context.targets, system_coins=system_coins)


def announced(context: WorkerContext, subjects: Iterable[Subject]) -> Iterator[Subject]:
    """The subjects whose variant has not failed. A crash is blamed on the one given last."""
    for subject in subjects:
        if subject.variant not in context.failed:
            context.announce(subject.variant, f"the check of {subject.name}")
            yield subject


@dataclass(frozen=True)
class CheckSubjects(Generic[Subject]):
    """Gives a row for each subject, with what its check found, or why it is `refused`."""

    bridge: Target
    subjects: Sequence[Subject]
    # Returns the row's columns, or raises VariantError.
    check: Callable[[Parties, Subject], Row]

    def run(self, context: WorkerContext) -> Output:
        parties, rows = open_parties(context, self.bridge), []
        for subject in announced(context, self.subjects):
            row: Row = {"scheme": subject.name, "variant": subject.variant, "refused": ""}
            try:
                rows.append(row | self.check(parties, subject))
            except VariantError as error:
                rows.append(row | {"refused": str(error)})
        return Output(rows=rows)


class ExchangeCalls:
    """The calls of one key exchange, with the keys and buffers that they work on.

    Every variant of a scheme gets the same keys from one `seed`. With `sealing`, it also has the
    calls of hybrid encryption, if OpenSSL is there.
    """

    def __init__(
        self, parties: Parties, exchange: Exchange, seed: str = "", *, sealing: bool = False
    ) -> None:
        self._exchange, self._bridge = exchange, parties.bridge
        count = _KEYS.get(exchange.kind, 1)
        self._pairs = pairs = [Pair(parties, exchange, f"{seed} {n}") for n in range(count)]
        key, ciphertext = blank(pairs[0].public_key.size), blank(pairs[0].ciphertext.size)
        secret = blank(pairs[0].sent.size)
        # By operation: the function, and its rows of arguments.
        self.calls: dict[str, tuple[str, list[tuple[Argument, ...]]]] = {
            "keygen": ("keygen", [(parties.party(exchange), key)]),
            "encaps": ("encaps", [(pair.sender, ciphertext, secret) for pair in pairs]),
            "decaps": ("decaps", [(pair.owner, secret, pair.ciphertext) for pair in pairs]),
        }
        if exchange.kind == "ecdh":
            self.calls["derive"] = ("ecdh_derive", [(pair.owner, secret) for pair in pairs])
        if sealing and "seal" in parties.bridge.functions:
            message = blank(MESSAGE_BYTES)
            sent = [SealedMessage(pair, message) for pair in pairs]
            sealed, size = blank(sent[0].sealed.size), message.size
            self.calls["seal"] = ("seal", [(m.sealer, sealed, message, size) for m in sent])
            self.calls["open"] = ("open", [(m.opener, m.opened, m.sealed, size) for m in sent])

    def benchmark(self, operation: str) -> Benchmark:
        """For the sampler. It is good for as long as this object lives."""
        exchange, (function, rows) = self._exchange, self.calls[operation]
        return Benchmark(
            exchange.name,
            operation,
            exchange.variant,
            self._bridge.functions[function],
            pool(rows),
            erratic=(exchange.kind, operation) == ("rsa", "keygen"),
        )
