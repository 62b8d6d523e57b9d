"""What each worker of the `tls` experiment does."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pqbench.builds.target import Target
from pqbench.errors import VariantError
from pqbench.experiments.migration.bridge import Argument, Bridge, blank, pool, text
from pqbench.experiments.migration.parties import Parties
from pqbench.experiments.migration.task import announced
from pqbench.experiments.tls.suites import SIGN, ServerCall, Suite
from pqbench.records.migration import OPENSSL
from pqbench.timing.job import Output, Row, WorkerContext
from pqbench.timing.sampler import Benchmark, Sampler, Visit

_STEPS = ("client_hello", "server_respond", "client_finish", "server_accept")
# Where libssl's word for a group or a key differs from ours.
_REPORTED_AS = {"P-256": "secp256r1", "ECDSA-256": "EC 256", "RSA-2048": "RSA 2048"}
# What a server signs in its CertificateVerify message, with SHA-256.
_SIGNED_BYTES = 130


class Endpoints:
    """Makes servers and clients. Suites of one signature scheme share a chain of certificates."""

    def __init__(self, bridge: Bridge) -> None:
        self.bridge = bridge
        self._chains: dict[str, int] = {}

    def connections(self, suite: Suite, count: int, trusted: int = 0) -> list[int]:
        """Pairs of a server and a client, which trusts the server's root or else `trusted`."""
        if suite.signature not in self._chains:
            self._chains[suite.signature] = self.new_chain(suite.signature)
        chain = self._chains[suite.signature]
        try:
            made = self.bridge.new(
                "suite", chain, trusted or chain, text(suite.group), int(suite.resumed)
            )
        except VariantError:
            raise VariantError(f"this OpenSSL cannot use the group {suite.group}") from None
        return [self.bridge.new("connection", made) for _ in range(count)]

    def new_chain(self, signature: str) -> int:
        try:
            return self.bridge.new("chain", text(signature))
        except VariantError:
            raise VariantError(f"this OpenSSL cannot make {signature} certificates") from None

    def shake(self, suite: Suite, connection: int) -> list[int]:
        """Makes a handshake, which must be the one asked for. Returns each flight's bytes."""
        said = blank(128)
        if self.bridge.status("describe_handshake", connection, said, said.size):
            raise VariantError("its handshake fails in this OpenSSL")
        group, kind, bits, *flights = said.tobytes().partition(b"\0")[0].decode().split()
        for asked, got in ((suite.group, [group]), (suite.signature, [kind, f"{kind} {bits}"])):
            if _REPORTED_AS.get(asked, asked).lower() not in map(str.lower, got):
                raise VariantError(f"the handshake negotiated {got[0]}, not {asked}")
        return [int(size) for size in flights]


def check(parties: Parties, subject: Suite | ServerCall) -> Row:
    """Checks a suite, and returns the bytes that each side sends. Calls have their own checks."""
    if isinstance(subject, ServerCall):
        if subject.variant == OPENSSL:
            OwnCall(parties.bridge, subject)
        return {"group": "", "signature": "", "resumed": False}
    endpoints = Endpoints(parties.bridge)
    hello, answer, finished = endpoints.shake(subject, *endpoints.connections(subject, 1))
    if not subject.resumed:
        (doubting,) = endpoints.connections(subject, 1, endpoints.new_chain(subject.signature))
        if not parties.bridge.status("describe_handshake", doubting, blank(128), 128):
            raise VariantError("the client accepts a chain from a root that it does not trust")
    return vars(subject) | {"client_bytes": hello + finished, "server_bytes": answer}


class OwnCall:
    """OpenSSL's form of a server's call, with the memory that it works on."""

    def __init__(self, bridge: Bridge, call: ServerCall) -> None:
        self._name, self._message = text(call.name), blank(_SIGNED_BYTES)
        row: tuple[Argument, ...]
        if call.operation == SIGN:
            key = bridge.new("signing_key", self._name)
            function, row = "sign", (key, self._message, _SIGNED_BYTES)
        else:
            function, row = "answer_key_share", (bridge.new("key_share", self._name),)
        bridge.call(function, *row)
        address = bridge.functions[function]
        self.benchmark = Benchmark(call.name, call.operation, OPENSSL, address, pool([row]))


@dataclass(frozen=True)
class TimeTls:
    """Times handshakes step by step. Sample i of each step in a round is of one handshake."""

    bridge: Target
    subjects: Sequence[Suite | ServerCall]

    def run(self, context: WorkerContext) -> Output:
        endpoints, sampler = Endpoints(Bridge(context.harness, self.bridge)), context.sampler
        visits, own_calls = [], []
        for subject in announced(context, context.shuffled(self.subjects)):
            if isinstance(subject, Suite):
                visits.append(_visit(sampler, endpoints, subject))
            elif subject.variant == OPENSSL:
                own_calls.append(OwnCall(endpoints.bridge, subject))
        for benchmark in [*(call.benchmark for call in own_calls), *context.benchmarks()]:
            visits.append(Visit([sampler.series(benchmark, batch=1, warm_up=1)], by_mean=True))
        return Output(sampler.take(visits))


def _visit(sampler: Sampler, endpoints: Endpoints, suite: Suite) -> Visit:
    """Takes several connections through each step in turn. The first only warms the caches."""
    connections = endpoints.connections(suite, 1 + sampler.sampling.samples_per_round)
    endpoints.shake(suite, connections[0])
    rows = pool([(connection,) for connection in connections])
    series = []
    for step in _STEPS:
        benchmark = Benchmark(suite.name, step, OPENSSL, endpoints.bridge.functions[step], rows)
        series.append(replace(sampler.series(benchmark, batch=1, warm_up=0), discarded=1))
    return Visit(series, by_mean=True)
