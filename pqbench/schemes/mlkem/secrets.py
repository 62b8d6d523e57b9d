"""What is secret in each ML-KEM operation: d, z, m, dk_pke, and all that derives from them but ρ.

The ek and H(ek) inside dk are public, and so is the ciphertext that is decapsulated.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pqbench.schemes.calls import Argument, Array, In, Out, rows_of
from pqbench.schemes.family import SHAKE128_RATE
from pqbench.schemes.mlkem import FAMILY, PARAMETERS, Q
from pqbench.schemes.mlkem.inputs import Inputs
from pqbench.schemes.mlkem.model import Model, N, encode, hash_g
from pqbench.schemes.workload import SECRET_POOL, SecretCalls, secret_rows

_SEED = 203
_USUAL_BLOCKS = 3
_ALL_PUBLIC = ("gen_a", "poly_decompress", "polyvec_decompress")


def needs_extra_block(rhos: Sequence[bytes], k: int) -> Array:
    """For each seed, which entries of its k × k matrix take more than three SHAKE blocks."""
    seeds = (rho + bytes([j, i]) for rho in rhos for i in range(k) for j in range(k))
    stream = b"".join(hashlib.shake_128(s).digest(_USUAL_BLOCKS * SHAKE128_RATE) for s in seeds)
    triples = np.frombuffer(stream, np.uint8).reshape(len(rhos), k, k, -1, 3).astype(np.uint16)
    low, middle, high = np.moveaxis(triples, -1, 0)
    candidates = np.concatenate([low | (middle & 15) << 8, middle >> 4 | high << 4], axis=-1)
    return np.asarray((candidates < Q).sum(axis=-1) < N)


def secret_calls(scheme: str) -> list[SecretCalls]:
    """The calls of each operation that takes a secret."""
    p, rng = PARAMETERS[scheme], np.random.default_rng(_SEED)
    model, shapes = Model(p), Inputs(p, _SEED, 1)
    seeds, m, r = (rng.integers(256, size=(SECRET_POOL, n), dtype=np.uint8) for n in (64, 32, 32))
    # The fixed matrix takes the sampler's rare path, as well as its usual one.
    while not needs_extra_block([hash_g(bytes(seeds[0, :32]) + bytes([p.k]))[0]], p.k).any():
        seeds[0] = rng.integers(256, size=64)
    ek, dk = model.keygen(bytes(seeds[0, :32]), bytes(seeds[0, 32:]))
    key, c = In(rows_of([ek])), In(rows_of([model.encaps(ek, bytes(m[0]))[1]]))
    # The first dk accepts c. The others keep its public part, and reject c.
    public = range(384 * p.k, p.dk_bytes - 32)
    dk_pkes = (encode(rng.integers(Q, size=p.k * N), 12) for _ in seeds[1:])
    others = zip(dk_pkes, map(bytes, seeds[1:, 32:]), strict=True)
    dks = rows_of([dk, *(s + dk[public.start : public.stop] + z for s, z in others)])
    inputs: dict[str, tuple[Argument, ...]] = {
        "indcpa_keygen": (secret_rows(seeds[:, :32]),),
        "indcpa_enc": (secret_rows(m), key, secret_rows(r)),
        "indcpa_dec": (c, secret_rows(dks[:, : public.start])),
        "keygen": (secret_rows(seeds),),
        "encaps": (key, secret_rows(m)),
        "decaps": (c, secret_rows(dks, public)),
    }
    kernels, found = Inputs(p, _SEED, SECRET_POOL), []
    for op in (op for op in FAMILY.operations if op.name not in _ALL_PUBLIC):
        operation = op.name
        if given := inputs.get(op.plain_form):
            calls = shapes.calls(operation)
            outputs = (argument for argument in calls.arguments if isinstance(argument, Out))
            calls = replace(calls, arguments=(*outputs, *given))
        else:
            calls = kernels.calls(operation).map_inputs(lambda a: secret_rows(a.rows))
        declares = "ρ" if operation in ("keygen", "indcpa_keygen") else ""
        found.append(SecretCalls(operation, calls, declares))
    return found
