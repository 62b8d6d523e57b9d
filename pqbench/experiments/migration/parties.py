"""The two sides of a key exchange, and the checks that they pass before anything is timed."""

import ctypes
import hashlib
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from pqbench.builds.target import Target
from pqbench.errors import VariantError
from pqbench.experiments.migration.algorithms import (
    ECDSA,
    MLDSA_CALLS,
    MLKEM_CALLS,
    X25519,
    Exchange,
)
from pqbench.experiments.migration.bridge import Bridge, Bytes, blank, text, words
from pqbench.records.migration import KEM_CALLS, MESSAGE_BYTES
from pqbench.schemes import mldsa
from pqbench.timing.keys import Preparer
from pqbench.timing.library import Library

# Room after an output, in which a write past its end would show.
_SLACK = 64
OPERATIONS = tuple(dict.fromkeys(MLKEM_CALLS + KEM_CALLS + MLDSA_CALLS + ("sign_prepared",)))
# pqb_coin_source of csrc/migration/migration.h.
_CoinSource = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_size_t)
# From each starting point to the first prime that suits the exponent 65537.
_PRIME_GAPS = {2048: (522, 1502), 3072: (422, 828), 7680: (21616, 1242)}


class Parties:
    """Makes parties and signers from one process's libraries."""

    def __init__(self, bridge: Bridge, targets: Iterable[Target], *, system_coins: bool) -> None:
        self.bridge = bridge
        self._libraries = {(t.variant, t.scheme): Library(t) for t in targets}
        self._coins = bridge.functions.get("openssl_coins", 0) if system_coins else 0
        self._kept_alive: list[object] = []

    def party(self, exchange: Exchange, seed: str = "") -> int:
        """One side of an exchange. With a seed, its ML-KEM key pair depends on that alone."""
        if exchange.kind == "ecdh":
            return self.bridge.new("ecdh", text(exchange.name))
        if exchange.kind == "rsa":
            return self.bridge.new("rsa", _bits(exchange.name))
        ours = exchange.kind != "other"
        calls = self._calls(exchange.variant, exchange.scheme, MLKEM_CALLS if ours else KEM_CALLS)
        # Another KEM draws from randombytes instead.
        coins = (self._seeded_coins(seed) if seed else self._coins) if ours else 0
        kem = self.bridge.new("kem", words(*calls), words(*exchange.sizes), coins)
        return (
            self.bridge.new("hybrid", kem, self.party(X25519)) if exchange.kind == "hybrid" else kem
        )

    def signer(self, name: str, variant: str) -> int:
        """A key pair of the signature scheme of that name."""
        if name == ECDSA:
            return self.bridge.new("ecdsa", text("P-256"))
        if name not in mldsa.PARAMETERS:
            return self.bridge.new("rsa_pss", _bits(name))
        p, calls = mldsa.PARAMETERS[name], self._calls(variant, name, MLDSA_CALLS)
        prepare, prepared_bytes = 0, 0
        if preparer := self.preparer(variant, name, "sign"):
            calls[1], prepare = self._calls(variant, name, ("sign_prepared", "prepare_sign"))
            prepared_bytes = preparer.size()
        functions = words(*calls, prepare)
        return self.bridge.new("mldsa", functions, p.pk_bytes, p.sk_bytes, prepared_bytes)

    def functions(self, variant: str, scheme: str) -> dict[str, int]:
        """The addresses of a library's functions, by operation."""
        return self._libraries[variant, scheme].functions

    def preparer(self, variant: str, scheme: str, call: str) -> Preparer | None:
        """What prepares a library's keys for a call, such as `sign`, if it has prepared keys."""
        library, operation = self._libraries[variant, scheme], f"{call}_prepared"
        has_it = operation in library.functions
        return Preparer.of(self.bridge.harness, library, operation) if has_it else None

    def _seeded_coins(self, seed: str) -> int:
        """The address of a source of coins. It runs Python, so no timed call may draw from it."""

        def fill(coins: int, count: int) -> int:
            ctypes.memmove(coins, hashlib.shake_128(seed.encode()).digest(count), count)
            return 0

        self._kept_alive.append(source := _CoinSource(fill))
        return ctypes.cast(source, ctypes.c_void_p).value or 0

    def _calls(self, variant: str, scheme: str, names: Iterable[str]) -> list[int]:
        return [self.functions(variant, scheme)[name] for name in names]


def known_primes(bits: int) -> tuple[int, int]:
    """Public primes for an RSA key, so that no process waits a minute for one to decrypt with."""

    def start(name: str) -> int:
        drawn = hashlib.shake_256(f"RSA-{bits} {name}".encode()).digest(bits // 16)
        return int.from_bytes(drawn) | 3 << (bits // 2 - 2) | 1

    return start("p") + _PRIME_GAPS[bits][0], start("q") + _PRIME_GAPS[bits][1]


def _bits(rsa_name: str) -> int:
    return int(rsa_name.removeprefix("RSA-"))


class Pair:
    """An owner with a key pair, and a sender who has loaded its public key. They have agreed on a
    secret once, which also keeps the libraries' start-up out of every later call."""

    def __init__(self, parties: Parties, exchange: Exchange, seed: str = "") -> None:
        self.exchange, self.bridge = exchange, parties.bridge
        self.owner, self.sender = parties.party(exchange, seed), parties.party(exchange)
        sizes = words(0, 0, 0, 0)
        self.bridge.call("party_sizes", self.owner, sizes)
        key, _, ciphertext, secret = map(int, sizes)
        self.public_key, self.ciphertext = blank(key), blank(ciphertext)
        self.sent, self.received = blank(secret), blank(secret)
        self.make_key(self.public_key)
        self.bridge.call("load", self.sender, self.public_key)
        self.send()
        self.require_agreement()

    def make_key(self, public_key: Bytes) -> None:
        if self.exchange.kind != "rsa":
            return self.bridge.call("keygen", self.owner, public_key)
        bits = _bits(self.exchange.name)
        p, q = (np.frombuffer(n.to_bytes(bits // 16), np.uint8) for n in known_primes(bits))
        return self.bridge.call("rsa_from_primes", self.owner, public_key, p, q)

    def send(self) -> None:
        self.bridge.call("encaps", self.sender, self.ciphertext, self.sent)
        self.bridge.call("decaps", self.owner, self.received, self.ciphertext)

    def require_agreement(self) -> None:
        if not self.sent.any() or not np.array_equal(self.sent, self.received):
            raise VariantError(f"the two sides of {self.exchange.name} disagree on the secret")


class SealedMessage:
    """A message that went through hybrid encryption, and came out whole."""

    def __init__(self, pair: Pair, message: Bytes) -> None:
        bridge, self.message, self.opened = pair.bridge, message, blank(message.size)
        self.sealer, self.opener = (bridge.new("envelope", p) for p in (pair.sender, pair.owner))
        self.sealed = written(
            pair.ciphertext.size + message.size,
            lambda sealed: bridge.call("seal", self.sealer, sealed, message, message.size),
        )
        bridge.call("open", self.opener, self.opened, self.sealed, message.size)
        if not np.array_equal(self.opened, message):
            raise VariantError(f"a message sealed with {pair.exchange.name} opens as another")


def written(about: int, write: Callable[[Bytes], None]) -> Bytes:
    """The output that a call really wrote: a byte that it leaves alone keeps both fillings."""
    outputs = [blank(about + _SLACK, fill) for fill in (0x00, 0xFF)]
    ends = []
    for output in outputs:
        fill = int(output[-1])
        write(output)
        ends.append(int(np.flatnonzero(output != fill).max(initial=-1)) + 1)
    return outputs[-1][: max(ends)]


def check_exchange(parties: Parties, exchange: Exchange) -> dict[str, Any]:
    """Checks one exchange, and returns its kind, its strength and the sizes of its real outputs."""
    pair, bridge = Pair(parties, exchange), parties.bridge
    first_secret = pair.sent.copy()
    public_key = written(pair.public_key.size, pair.make_key)
    bridge.call("load", pair.sender, public_key)
    pair.send()
    pair.require_agreement()
    if np.array_equal(first_secret, pair.sent):
        raise VariantError(f"{exchange.name} gives the same secret twice")
    ciphertext = written(
        pair.ciphertext.size, lambda out: bridge.call("encaps", pair.sender, out, pair.sent)
    )
    found = {"kind": exchange.kind, "strength": exchange.strength}
    found |= {"public_key": public_key.size, "ciphertext": ciphertext.size}
    if "seal" not in bridge.functions:
        return found
    message = SealedMessage(pair, blank(MESSAGE_BYTES, 0x5A))
    for position in (0, -1):
        forged = message.sealed.copy()
        forged[position] ^= 1
        if not bridge.status("open", message.opener, message.opened, forged, MESSAGE_BYTES):
            raise VariantError(f"a changed message sealed with {exchange.name} still opens")
    return found | {"overhead": message.sealed.size - MESSAGE_BYTES}
