"""What is secret in each ML-DSA operation: the seed, K, s1, s2, t0, rnd and each attempt's mask.

ρ, the message and the context are public. So is all of verification.
"""

from dataclasses import replace

import numpy as np

from pqbench.schemes.calls import Calls
from pqbench.schemes.mldsa import FAMILY, PARAMETERS
from pqbench.schemes.mldsa.inputs import Inputs
from pqbench.schemes.mldsa.model import with_context
from pqbench.schemes.workload import SECRET_POOL, SecretCalls, secret_rows

_SEED = 204
_RHO = range(32)
_ALL_PUBLIC = ("expand_a", "challenge", "use_hint", "verify")
_DECLARES = {
    "expand_s": "which half-bytes it rejects",
    "keygen": "ρ, and which half-bytes it rejects,",
    "sign": "each attempt's challenge and verdict, and the hints,",
}


def secret_calls(scheme: str) -> list[SecretCalls]:
    """The calls of each operation that takes a secret."""
    inputs, found = Inputs(PARAMETERS[scheme], _SEED, SECRET_POOL), []
    signing = _signing(scheme)
    for op in (op for op in FAMILY.operations if op.plain_form not in _ALL_PUBLIC):
        if op.plain_form == "sign":
            calls = signing
        else:
            calls = inputs.calls(op.name).map_inputs(lambda a: secret_rows(a.rows))
        found.append(SecretCalls(op.name, calls, _DECLARES.get(op.plain_form, "")))
    return found


def _signing(scheme: str) -> Calls:
    """The fixed secret takes two attempts, so that a rejection runs as well as an acceptance."""
    p, rng = PARAMETERS[scheme], np.random.default_rng(_SEED)
    inputs = Inputs(p, _SEED, 1)
    sks, rnd = (rng.integers(256, size=(SECRET_POOL, n), dtype=np.uint8) for n in (p.sk_bytes, 32))
    sks[0], sks[:, _RHO] = inputs.secret_keys[0], inputs.secret_keys[0, _RHO]
    message = with_context(bytes(inputs.messages[0]), b"")
    while inputs.model.sign_counting(bytes(sks[0]), message, bytes(rnd[0]))[1] != 2:
        rnd[0] = rng.integers(256, size=32)
    calls = inputs.calls("sign")
    arguments = (*calls.arguments[:-2], secret_rows(sks, _RHO), secret_rows(rnd))
    return replace(calls, arguments=arguments, stratum=None)
