"""The `classical` experiment: each key exchange's calls, and hybrid encryption with it."""

from collections.abc import Collection
from dataclasses import dataclass

from pqbench.experiments.migration.algorithms import Exchange
from pqbench.experiments.migration.bridge import Argument, blank
from pqbench.experiments.migration.parties import Letter, Pair, Workshop, examine
from pqbench.experiments.migration.rota import Turn, take_turns
from pqbench.experiments.migration.trial import Trial, announced, survey
from pqbench.records.migration import MESSAGE_BYTES
from pqbench.timing.context import Row, WorkerContext

# Keys that calls rotate through. Those of other kinds are slow to make, or very large.
_KEYS = {"mlkem": 16, "hybrid": 16, "ecdh": 2}
# By operation: the function, and its rows of arguments.
Calls = dict[str, tuple[str, list[tuple[Argument, ...]]]]


@dataclass(frozen=True)
class ExchangeSurvey(Trial):
    subjects: tuple[Exchange, ...]

    def run(self, context: WorkerContext) -> list[Row]:
        shop = self.workshop(context)
        return survey(
            context,
            self.subjects,
            lambda e: {"kind": e.kind, "strength": e.strength} | examine(shop, e),
        )


class Rig:
    """All that one exchange's calls work on."""

    def __init__(self, shop: Workshop, exchange: Exchange, *, letters: bool = True) -> None:
        self.pairs = [Pair(shop, exchange) for _ in range(_KEYS.get(exchange.kind, 1))]
        first = self.pairs[0]
        key, ciphertext = blank(first.public_key.size), blank(first.ciphertext.size)
        secret = blank(first.sent.size)
        self.calls: Calls = {
            "keygen": ("keygen", [(shop.party(exchange), key)]),
            "encaps": ("encaps", [(pair.sender, ciphertext, secret) for pair in self.pairs]),
            "decaps": ("decaps", [(pair.owner, secret, pair.ciphertext) for pair in self.pairs]),
        }
        if exchange.kind == "ecdh":
            self.calls["derive"] = ("ecdh_derive", [(pair.owner, secret) for pair in self.pairs])
        if letters and "seal" in shop.bridge.functions:
            message = blank(MESSAGE_BYTES)
            sent = [Letter(pair, message) for pair in self.pairs]
            sealed, size = blank(sent[0].sealed.size), message.size
            self.calls["seal"] = ("seal", [(m.sealer, sealed, message, size) for m in sent])
            self.calls["open"] = ("open", [(m.opener, m.opened, m.sealed, size) for m in sent])


@dataclass(frozen=True)
class Classical(Trial):
    subjects: tuple[Exchange, ...]
    untimed_keygen: Collection[str]

    def run(self, context: WorkerContext) -> list[Row]:
        shop, rigs, turns = self.workshop(context), [], []
        for exchange in announced(context, context.shuffled(self.subjects)):
            rigs.append(rig := Rig(shop, exchange))
            for operation, (function, rows) in rig.calls.items():
                if operation != "keygen" or exchange.name not in self.untimed_keygen:
                    cell = shop.bridge.cell(function, rows, context.sampler.stack_offset)
                    erratic = (exchange.kind, operation) == ("rsa", "keygen")
                    turns.append(Turn(exchange.name, operation, exchange.variant, cell, erratic))
        return take_turns(context, turns)
