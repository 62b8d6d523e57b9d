"""The `handshake` experiment: whole handshakes, timed step by step."""

from dataclasses import dataclass

import numpy as np

from pqbench.errors import VariantError
from pqbench.experiments.migration.algorithms import Suite
from pqbench.experiments.migration.bridge import Argument, Bytes, blank, words
from pqbench.experiments.migration.parties import Workshop
from pqbench.experiments.migration.rota import Turn
from pqbench.experiments.migration.trial import Trial, announced, survey
from pqbench.records.migration import CORE
from pqbench.timing.context import Row, WorkerContext
from pqbench.timing.sampler import undisturbed

_FLIGHT_BYTES = 1 << 15
_RECORD_HEADER, _SECRETS = 5, 64


class Session:
    """A client and a server, and the three flights between them."""

    def __init__(self, shop: Workshop, suite: Suite, like: "Session | None" = None) -> None:
        self._bridge, self._name = shop.bridge, suite.name
        signers = [0 if like else shop.signer(suite.signature, suite.variant) for _ in range(4)]
        parties = (shop.party(suite.exchange) for _ in range(2))
        self.handle: int = self._bridge.new(
            "session", *parties, words(*signers), like.handle if like else 0
        )
        self.flights = hello, answer, finished = [blank(_FLIGHT_BYTES) for _ in range(3)]
        self.steps: dict[str, tuple[Argument, ...]] = {
            "client_hello": (self.handle, hello),
            "server_respond": (self.handle, answer, hello),
            "client_finish": (self.handle, finished, answer),
            "server_accept": (self.handle, finished),
        }

    def shake(self) -> None:
        for step, arguments in self.steps.items():
            self._bridge.call(step, *arguments)
        self.require_agreement()

    def secrets(self) -> Bytes:
        secrets = blank(3 * _SECRETS)
        self._bridge.call("session_secrets", self.handle, secrets)
        return secrets

    def require_agreement(self) -> None:
        client, server, _ = self.secrets().reshape(3, -1)
        if not client.any() or not np.array_equal(client, server):
            raise VariantError(f"the two sides of {self._name} disagree on the traffic secrets")

    def records(self) -> list[list[Bytes]]:
        """Those of each flight."""
        hello, answer, finished = self.flights
        first = _record(answer)
        return [[_record(hello)], [first, _record(answer[first.size :])], [_record(finished)]]

    def require_refusal(self) -> None:
        """Of a changed byte in the server's key share, and in its encrypted record."""
        for record in range(2):
            for step in ("client_hello", "server_respond"):
                self._bridge.call(step, *self.steps[step])
            self.records()[1][record][-2] ^= 1
            if not self._bridge.status("client_finish", *self.steps["client_finish"]):
                raise VariantError(f"the client of {self._name} accepts a changed handshake")


def _record(flight: Bytes) -> Bytes:
    return flight[: _RECORD_HEADER + int.from_bytes(flight[3:_RECORD_HEADER].tobytes())]


@dataclass(frozen=True)
class SuiteSurvey(Trial):
    subjects: tuple[Suite, ...]

    def run(self, context: WorkerContext) -> list[Row]:
        shop = self.workshop(context)

        def examine(suite: Suite) -> Row:
            session = Session(shop, suite)
            session.require_refusal()
            session.shake()
            sizes = [sum(record.size for record in flight) for flight in session.records()]
            return {
                "exchange": suite.exchange.name,
                "signature": suite.signature,
                "client_bytes": sizes[0] + sizes[2],
                "server_bytes": sizes[1],
            }

        return survey(context, self.subjects, examine)


class _Court:
    """The sessions of one suite. The first only warms the caches."""

    def __init__(self, context: WorkerContext, shop: Workshop, suite: Suite) -> None:
        first = Session(shop, suite)
        more = range(context.sampling.samples_per_round)
        self._sessions = [first, *(Session(shop, suite, first) for _ in more)]
        for session in self._sessions:
            session.shake()
        calls = {step: [each.steps[step] for each in self._sessions] for step in first.steps}
        calls[CORE] = [(each.handle,) for each in self._sessions]
        offset = context.sampler.stack_offset
        self.turns = [
            Turn(suite.name, step, suite.variant, shop.bridge.cell(step, rows, offset))
            for step, rows in calls.items()
        ]

    def visit(self, context: WorkerContext, round_: int) -> None:
        """Row i of each step in a round belongs to one handshake."""
        count = len(self._sessions)
        times = undisturbed(lambda: [turn.time(context, 0, count) for turn in self.turns])
        for session in self._sessions:
            session.require_agreement()
        for turn, elapsed in zip(self.turns, times, strict=True):
            turn.keep(round_, elapsed[1:])


@dataclass(frozen=True)
class Handshakes(Trial):
    subjects: tuple[Suite, ...]

    def run(self, context: WorkerContext) -> list[Row]:
        shop = self.workshop(context)
        suites = announced(context, context.shuffled(self.subjects))
        courts = [_Court(context, shop, suite) for suite in suites]
        for round_ in range(context.sampling.rounds):
            for court in context.shuffled(courts):
                court.visit(context, round_)
        return [row for court in courts for turn in court.turns for row in turn.rows]
