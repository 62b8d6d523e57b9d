"""The signature schemes that `signatures` compares, and the calls of each with a loaded key."""

from dataclasses import dataclass

import numpy as np

from pqbench.errors import VariantError
from pqbench.experiments.migration.bridge import Argument, Bytes, blank, pool, text, words
from pqbench.experiments.migration.parties import Parties
from pqbench.records.migration import OPENSSL, SIGNED_BYTES, VERIFY_FROM_BYTES
from pqbench.schemes import mldsa
from pqbench.schemes.other_signature import SignatureSizes
from pqbench.timing.job import Row
from pqbench.timing.sampler import Benchmark

# Signing rotates through this many messages, since a message can decide its time.
_MESSAGES = 512
_Arguments = tuple[Argument, ...]


@dataclass(frozen=True)
class Signer:
    """A signature scheme in one variant."""

    name: str
    variant: str
    # None for OpenSSL's, which tells them itself.
    sizes: SignatureSizes | None = None

    @property
    def schemes(self) -> tuple[str, ...]:
        """Those for which it needs a library of ours, a peer's or a user's."""
        return (self.name,) if self.sizes else ()


def ml_dsa(name: str, variant: str) -> Signer:
    p = mldsa.PARAMETERS[name]
    return Signer(name, variant, SignatureSizes(p.pk_bytes, p.sk_bytes, p.signature_bytes))


class SignerCalls:
    """A signer's timed calls, with the keys and buffers that they work on.

    Raises VariantError unless its signatures verify, on their own messages and on no others.
    """

    def __init__(self, parties: Parties, signer: Signer, seed: int = 0) -> None:
        self._parties, self._signer, self._rng = parties, signer, np.random.default_rng(seed)
        # By operation: the function's address, and its rows of arguments.
        self._calls: dict[str, tuple[int, list[_Arguments]]] = {}
        # For the survey: the sizes, and whether the keys are more than bytes.
        self.facts: Row = {}
        self._name = text(signer.name)
        for suffix, size in SIGNED_BYTES.items():
            stream = self._random(size + _MESSAGES)
            messages = [stream[start : start + size] for start in range(_MESSAGES)]
            if signer.sizes:
                self._add_from_library(signer.sizes, suffix, messages)
            else:
                self._add_from_openssl(suffix, messages[0])
            self._require_verdicts(f"verify{suffix}", messages[0])

    def benchmarks(self) -> list[Benchmark]:
        """For the sampler. They are good for as long as this object lives."""
        name, variant = self._signer.name, self._signer.variant
        is_search = name.startswith("RSA")
        return [
            Benchmark(name, op, variant, function, pool(rows), erratic=is_search and op == "keygen")
            for op, (function, rows) in self._calls.items()
        ]

    def _add_from_openssl(self, suffix: str, message: Bytes) -> None:
        """A key keeps its last signature, so each has one message. Coins vary ML-DSA's work."""
        bridge, sizes = self._parties.bridge, words(0, 0)
        key = bridge.new("signing_key", self._name)
        self._calls["keygen"] = bridge.functions["generate"], [(key,)]
        for name in ("sign", "verify"):
            self._calls[name + suffix] = bridge.functions[name], [(key, message, message.size)]
        self._call_once(f"sign{suffix}")
        bridge.call("signing_sizes", key, sizes)
        self.facts = {"public_key": int(sizes[0]), "signature": int(sizes[1]), "loaded": True}

    def _add_from_library(self, sizes: SignatureSizes, suffix: str, messages: list[Bytes]) -> None:
        variant, scheme = self._signer.variant, self._signer.name
        functions = self._parties.functions(variant, scheme)
        # ML-DSA's functions also take coins, and a context, which is empty here.
        is_mldsa = scheme in mldsa.PARAMETERS
        context: _Arguments = (self._name, 0) if is_mldsa else ()
        coins = [(self._random(32),) if is_mldsa else () for _ in range(16)]

        def generate_into(public: Bytes, secret: Bytes) -> None:
            self._calls["keygen"] = functions["keygen"], [(public, secret, *c) for c in coins]

        generate_into(public := blank(sizes.public_key), secret := blank(sizes.secret_key))
        self._call_once("keygen")
        generate_into(blank(sizes.public_key), blank(sizes.secret_key))
        sign, signing_key = self._loaded("sign", secret)
        verify, verifying_key = self._loaded("verify", public)
        signature, length = blank(sizes.signature), words(0)
        rows = [(signature, length, m, m.size, *context, signing_key, *coins[0]) for m in messages]
        self._calls[f"sign{suffix}"] = sign, rows
        self._call_once(f"sign{suffix}")
        signed = signature.copy(), int(length[0]), messages[0], messages[0].size
        self._calls[f"verify{suffix}"] = verify, [(*signed, *context, verifying_key)]
        if verifying_key is not public and not suffix:
            self._calls[VERIFY_FROM_BYTES] = functions["verify"], [(*signed, *context, public)]
        is_loaded = signing_key is not secret
        self.facts = {"public_key": public.size, "signature": signed[1], "loaded": is_loaded}

    def _loaded(self, call: str, key: Bytes) -> tuple[int, Bytes]:
        """The function for a call and its key: a prepared one, if the library has such."""
        functions = self._parties.functions(self._signer.variant, self._signer.name)
        if not (preparer := self._parties.preparer(self._signer.variant, self._signer.name, call)):
            return functions[call], key
        prepared = blank(preparer.size())
        if preparer.prepare(prepared.ctypes.data, key.ctypes.data):
            raise VariantError(f"it cannot prepare its own key for {call}")
        return functions[f"{call}_prepared"], prepared

    def _require_verdicts(self, operation: str, message: Bytes) -> None:
        message[-1] ^= 1
        if not self._status(operation):
            raise VariantError("it accepts a signature of another message")
        message[-1] ^= 1
        self._call_once(operation)

    def _call_once(self, operation: str) -> None:
        if self._status(operation):
            raise VariantError(f"{operation} fails on valid input")

    def _status(self, operation: str) -> int:
        function, rows = self._calls[operation]
        return self._parties.bridge.harness.call(function, words(*rows[0]))

    def _random(self, size: int) -> Bytes:
        return self._rng.integers(0, 256, size, np.uint8)


def check_signer(parties: Parties, signer: Signer) -> Row:
    """Checks one signer, and returns the sizes of its real outputs."""
    return SignerCalls(parties, signer).facts


CLASSICAL = tuple(Signer(name, OPENSSL) for name in ("ECDSA-256", "Ed25519", "RSA-2048"))
POST_QUANTUM = tuple(
    Signer(name, OPENSSL) for name in (*mldsa.PARAMETERS, "SLH-DSA-SHA2-128f", "SLH-DSA-SHA2-128s")
)
