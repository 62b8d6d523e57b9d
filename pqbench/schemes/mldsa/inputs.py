"""The seeded inputs of each ML-DSA operation, in the pq-crystals argument order."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np

from pqbench.schemes import keccak
from pqbench.schemes.calls import Argument, Array, Calls, In, InOut, Out, rows_of
from pqbench.schemes.mldsa import Parameters, Q
from pqbench.schemes.mldsa.model import Model, N, with_context
from pqbench.schemes.workload import Pools

MESSAGE_BYTES = 32
# The time to sign depends on the message, so no process should meet one twice.
_MESSAGE_POOL = 4096
# Long messages are fewer, to stay near the core. Their hashing hides what a repeat could gain.
_POOL_BYTES, _FEWEST_MESSAGES = 1 << 20, 16
_KEY_POOL = 8
MASK_ATTEMPT = 1


class Inputs:
    """The pools of calls of one parameter set, and the model that made their keys."""

    def __init__(
        self, parameters: Parameters, seed: int, most: int | None, message_size: int = MESSAGE_BYTES
    ) -> None:
        self.p, self.model, self.pools = parameters, Model(parameters), Pools(seed, most)
        self._key_count = most or _KEY_POOL
        count = min(_MESSAGE_POOL, max(_FEWEST_MESSAGES, _POOL_BYTES // max(message_size, 1)))
        self.messages = self.pools.stream("message", most or count, message_size)

    def calls(self, operation: str) -> Calls:
        """An operation's pool. Signing is deterministic: the hedged form does the same work."""
        if operation.endswith("_prepared"):
            make = self._on_one_key
        elif operation in ("keygen", "sign", "verify"):
            make = self._whole_calls
        else:
            return Calls(self._kernel_arguments(operation))
        pool = self.pools.random("xi") if operation == "keygen" else self.messages
        unseen = partial(make, operation, self.pools.unseen(pool.shape[1]))
        return replace(make(operation, pool), unseen=unseen)

    def _on_one_key(self, operation: str, rows: Array) -> Calls:
        """Calls on these messages, all with the first key: a key is prepared to be used again."""
        if operation == "sign_prepared":
            calls = self.signing(rows, b"", np.zeros((1, 32), np.uint8)).with_one_row(-2)
            return replace(calls, stratum=lambda slot: self._count_attempts(0, rows[slot]))
        messages = rows[: self._key_count]
        signatures = rows_of(self._signed_by_first_key(bytes(message)) for message in messages)
        return self.verifying(signatures, messages, b"").with_one_row(-1)

    def _whole_calls(self, operation: str, rows: Array) -> Calls:
        """`rows` are the seeds of the keys to make, or else the messages."""
        if operation == "keygen":
            arguments = (Out(self.p.pk_bytes), Out(self.p.sk_bytes), In(rows))
            return Calls(arguments, returns_status=True, may_draw=True)
        if operation == "sign":
            calls = self.signing(rows, b"", np.zeros((1, 32), np.uint8))
        else:
            signatures = self.signatures if rows is self.messages else self._signatures(rows)
            calls = self.verifying(signatures, rows[: self._key_count], b"")
        return calls if rows is self.messages else calls.taken(range(len(rows)))

    def signing(self, messages: Array, ctx: bytes, rnd: Array) -> Calls:
        outputs = Out(self.p.signature_bytes), Out(1, np.uint64)
        coins = In(np.resize(rnd, (len(messages), 32)))
        arguments = (*outputs, *_message(messages, ctx), In(self.secret_keys), coins)
        return Calls(arguments, returns_status=True, may_draw=True, stratum=self._attempts)

    def verifying(self, signatures: Array, messages: Array, ctx: bytes) -> Calls:
        signed = In(signatures), signatures.shape[1]
        return Calls((*signed, *_message(messages, ctx), In(self.public_keys)), returns_status=True)

    def _attempts(self, slot: int) -> int:
        return self._count_attempts(slot % self._key_count, self.messages[slot])

    def _count_attempts(self, key: int, message: Array) -> int:
        sk = self.secret_keys[key]
        return self.model.sign_counting(bytes(sk), with_context(bytes(message), b""), bytes(32))[1]

    def _kernel_arguments(self, operation: str) -> tuple[Argument, ...]:
        p, pools = self.p, self.pools
        poly, r = Out(N, np.int32), In(self._polys("r", 1, 0, Q))
        match operation:
            case "ntt" | "invntt":
                return (InOut(self._polys("f", 1, 1 - Q, Q)),)
            case "pointwise":
                return poly, In(self._polys("a", p.ell, 0, Q)), In(self._polys("b", p.ell, -Q, Q))
            case "power2round" | "decompose":
                return poly, poly, r
            case "make_hint":
                # As in signing, a few of the low bits have left their range.
                edge = p.gamma2 + p.gamma2 // 32
                return poly, In(self._polys("r0", 1, -edge, edge)), self._high_bits()
            case "use_hint":
                return poly, r, In((self._polys("h", 1, 0, 32) == 0).astype(np.int32))
            case "pack_z":
                return Out(32 * p.z_bits), In(self._polys("z", 1, 1 - p.gamma1, p.gamma1 + 1))
            case "unpack_z":
                return poly, In(pools.packed(32 * p.z_bits))
            case "pack_w1":
                return Out(32 * p.w1_bits), self._high_bits()
            case "expand_a":
                return Out(N * p.k * p.ell, np.int32), In(pools.random("rho"))
            case "expand_s":
                return Out(N * (p.ell + p.k), np.int32), In(pools.random("rho'", 64))
            case "expand_mask":
                return Out(N * p.ell, np.int32), In(pools.packed(64)), MASK_ATTEMPT
            case "challenge":
                return poly, In(pools.random("c", p.c_tilde_bytes))
        return (keccak.states(operation, pools),)

    def _polys(self, label: str, count: int, lowest: int, limit: int) -> Array:
        return self.pools.integers(label, N * count, lowest, limit).astype(np.int32)

    def _high_bits(self) -> In:
        return In(self._polys("r1", 1, 0, self.p.high_values))

    @cached_property
    def _keys(self) -> list[tuple[bytes, bytes]]:
        return [self.model.keygen(bytes(xi)) for xi in self.pools.random("xi")[: self._key_count]]

    @property
    def public_keys(self) -> Array:
        return rows_of(pk for pk, _ in self._keys)

    @cached_property
    def secret_keys(self) -> Array:
        return rows_of(sk for _, sk in self._keys)

    @cached_property
    def signatures(self) -> Array:
        """A signature by each key, of the message with its index."""
        return self._signatures(self.messages)

    @cached_property
    def _signed_by_first_key(self) -> Callable[[bytes], bytes]:
        """Every library asks for the same signatures, and the model is slow."""
        return cache(partial(self.model.sign, bytes(self.secret_keys[0])))

    def _signatures(self, messages: Array) -> Array:
        pairs = zip(self.secret_keys, messages, strict=False)
        return rows_of(self.model.sign(bytes(sk), bytes(message)) for sk, message in pairs)


def _message(messages: Array, ctx: bytes) -> tuple[Argument, ...]:
    """An empty message or context still gets a pointer to something."""
    rows = messages if messages.size else np.zeros((len(messages), 1), np.uint8)
    return In(rows), messages.shape[1], In(rows_of([ctx or b"\0"])), len(ctx)
