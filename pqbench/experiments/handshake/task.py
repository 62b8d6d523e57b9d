"""What each worker of the `handshake` experiment does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pqbench.builds.target import Target
from pqbench.errors import VariantError
from pqbench.experiments.migration.algorithms import Suite
from pqbench.experiments.migration.bridge import Argument, Bytes, blank, pool, words
from pqbench.experiments.migration.parties import Parties
from pqbench.experiments.migration.task import announced, open_parties
from pqbench.records.migration import CORE
from pqbench.timing.job import Output, Row, WorkerContext
from pqbench.timing.sampler import Benchmark, Sampler, Visit

_FLIGHT_BYTES = 1 << 15
_RECORD_HEADER, _SECRETS = 5, 64


class Session:
    """A client and a server, and the three flights between them. `like` lends its signing keys."""

    def __init__(self, parties: Parties, suite: Suite, like: "Session | None" = None) -> None:
        self._bridge, self._name = parties.bridge, suite.name
        signers = [0 if like else parties.signer(suite.signature, suite.variant) for _ in range(4)]
        client, server = parties.party(suite.exchange), parties.party(suite.exchange)
        self.handle: int = self._bridge.new(
            "session", client, server, words(*signers), like.handle if like else 0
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
        """The TLS records of each flight."""
        hello, answer, finished = self.flights
        first = _record(answer)
        return [[_record(hello)], [first, _record(answer[first.size :])], [_record(finished)]]

    def require_refusal(self) -> None:
        """The client must refuse a changed byte in the server's key share or encrypted record."""
        for record in range(2):
            for step in ("client_hello", "server_respond"):
                self._bridge.call(step, *self.steps[step])
            self.records()[1][record][-2] ^= 1
            if not self._bridge.status("client_finish", *self.steps["client_finish"]):
                raise VariantError(f"the client of {self._name} accepts a changed handshake")


def _record(flight: Bytes) -> Bytes:
    return flight[: _RECORD_HEADER + int.from_bytes(flight[3:_RECORD_HEADER].tobytes())]


def check_suite(parties: Parties, suite: Suite) -> Row:
    """Checks one suite's handshake, and returns the bytes that each side sends."""
    session = Session(parties, suite)
    session.require_refusal()
    session.shake()
    sizes = [sum(record.size for record in flight) for flight in session.records()]
    is_mldsa = suite.signature in suite.schemes
    from_bytes = is_mldsa and not parties.preparer(suite.variant, suite.signature, "sign")
    return {
        "exchange": suite.exchange.name,
        "signature": suite.signature,
        "client_bytes": sizes[0] + sizes[2],
        "server_bytes": sizes[1],
        "signs_from_bytes": from_bytes,
    }


@dataclass(frozen=True)
class TimeHandshakes:
    """Times whole handshakes step by step. Sample i of each step in a round is of one handshake."""

    bridge: Target
    suites: Sequence[Suite]

    def run(self, context: WorkerContext) -> Output:
        parties = open_parties(context, self.bridge)
        suites = announced(context, context.shuffled(self.suites))
        visits = [_visit(context.sampler, parties, suite) for suite in suites]
        return Output(context.sampler.take(visits))


def _visit(sampler: Sampler, parties: Parties, suite: Suite) -> Visit:
    """Takes several sessions through each step in turn. The first sample only warms the caches."""
    first = Session(parties, suite)
    count = sampler.sampling.samples_per_round
    sessions = [first, *(Session(parties, suite, like=first) for _ in range(count))]
    for session in sessions:
        session.shake()
    calls = {step: [session.steps[step] for session in sessions] for step in first.steps}
    calls[CORE] = [(session.handle,) for session in sessions]
    series = []
    for step, rows in calls.items():
        function = parties.bridge.functions[step]
        benchmark = Benchmark(suite.name, step, suite.variant, function, pool(rows))
        series.append(replace(sampler.series(benchmark, batch=1, warm_up=0), discarded=1))

    def check() -> None:
        for session in sessions:
            session.require_agreement()

    return Visit(series, by_mean=True, check=check)
