"""The seeded inputs of each ML-KEM operation, in the pq-crystals argument order."""

from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np

from pqbench.schemes import keccak
from pqbench.schemes.calls import Argument, Array, Calls, In, InOut, Out, rows_of
from pqbench.schemes.mlkem import Parameters, Q
from pqbench.schemes.mlkem.model import Model, N
from pqbench.schemes.workload import KERNEL_POOL, UNSEEN_CALLS, Pools

KEM_CALLS = ("keygen", "encaps", "decaps", "encaps_checked", "decaps_checked")
# Their last argument is their randomness, which a randomised function draws instead.
RANDOMISED = ("keygen", "encaps", "encaps_checked", "indcpa_keygen")


class Inputs:
    """The pools of calls of one parameter set, and the model that made their keys."""

    def __init__(self, parameters: Parameters, seed: int, most: int | None) -> None:
        self.p, self.model, self.pools = parameters, Model(parameters), Pools(seed, most)
        self._encaps = cache(self.model.encaps)

    def calls(self, operation: str) -> Calls:
        if operation.endswith("_prepared"):
            m, unseen = self.pools.random("m"), self.pools.unseen()
            on_one_key = partial(self._on_one_key, operation)
            return replace(on_one_key(m), unseen=partial(on_one_key, unseen))
        has_status, may_draw = operation in KEM_CALLS, operation in RANDOMISED
        calls = Calls(self._arguments(operation), returns_status=has_status, may_draw=may_draw)
        return (
            replace(calls, unseen=partial(self._unseen, operation, calls)) if has_status else calls
        )

    def _on_one_key(self, operation: str, m: Array) -> Calls:
        """A call for each message, all with the first key: a key is prepared to be used again."""
        ek, dk = self._ek[:1], self._dk[:1]
        if operation == "encaps_prepared":
            return self.calls("encaps").with_rows(2, ek).with_rows(3, m)
        # Decapsulation has no branch that could learn its inputs, and the model is slow.
        c = rows_of(self._encaps(ek.tobytes(), bytes(row))[1] for row in m[:KERNEL_POOL])
        return Calls((Out(32), In(c), In(dk)), returns_status=True)

    def _unseen(self, operation: str, pool: Calls) -> Calls:
        calls = pool.taken(range(UNSEEN_CALLS))
        if operation.startswith("decaps"):
            pairs = zip(self._ek, self.pools.unseen(), strict=False)
            return calls.with_rows(
                1, rows_of(self.model.encaps(bytes(ek), bytes(m))[1] for ek, m in pairs)
            )
        return calls.with_rows(-1, self.pools.unseen(calls.inputs[-1].shape[1]))

    def _arguments(self, operation: str) -> tuple[Argument, ...]:
        p, k = self.p, self.p.k
        poly, secret, ciphertext = Out(N, np.int16), Out(32), Out(p.ciphertext_bytes)
        match operation.removesuffix("_checked"):
            case "ntt" | "invntt":
                return (InOut(self._polys("f", 1, lowest=1 - Q)),)
            case "basemul":
                return poly, In(self._polys("a", k, 1 - Q)), In(self._polys("b", k, 1 - Q))
            case "frommsg":
                return poly, self._packed(32)
            case "tomsg":
                return secret, In(self._polys("w", 1))
            case "poly_compress":
                return Out(32 * p.dv), In(self._polys("v", 1))
            case "poly_decompress":
                return poly, self._packed(32 * p.dv)
            case "polyvec_compress":
                return Out(32 * p.du * k), In(self._polys("u", k))
            case "polyvec_decompress":
                return Out(N * k, np.int16), self._packed(32 * p.du * k)
            case "gen_a":
                return Out(N * k * k, np.int16), In(self.pools.random("rho")), 0
            case "noise" | "noise_eta2":
                return poly, self._packed(32), 1
            case "noise_batch":
                return Out(N * (2 * k + 1), np.int16), self._packed(32)
            case "noise_keygen":
                return Out(N * 2 * k, np.int16), self._packed(32)
            case "keccak" | "keccak_batch":
                return (keccak.states(operation, self.pools),)
            case "indcpa_keygen":
                return Out(p.ek_bytes), Out(384 * k), In(self.pools.random("d"))
            case "indcpa_enc":
                m, r = self.pools.random("m"), self.pools.random("r")
                return ciphertext, In(m), In(self._ek), In(r)
            case "indcpa_dec":
                return secret, In(self._ciphertexts), In(self._dk[:, : 384 * k])
            case "keygen":
                return Out(p.ek_bytes), Out(p.dk_bytes), In(self.pools.random("dz", 64))
            case "encaps":
                return ciphertext, secret, In(self._ek), In(self.pools.random("m"))
            case "decaps":
                return secret, In(self._ciphertexts), In(self._dk)
        raise KeyError(operation)

    def _packed(self, length: int) -> In:
        return In(self.pools.packed(length))

    def _polys(self, label: str, count: int, lowest: int = 0) -> Array:
        """Coefficients from `lowest` to q - 1."""
        return self.pools.integers(label, N * count, lowest, Q).astype(np.int16)

    @cached_property
    def _dk(self) -> Array:
        seeds = map(bytes, self.pools.random("dz", 64))
        return rows_of(self.model.keygen(seed[:32], seed[32:])[1] for seed in seeds)

    @property
    def _ek(self) -> Array:
        return self._dk[:, 384 * self.p.k : -64]

    @cached_property
    def _ciphertexts(self) -> Array:
        pairs = zip(self._ek, self.pools.random("m"), strict=True)
        return rows_of(self.model.encaps(bytes(ek), bytes(m))[1] for ek, m in pairs)
