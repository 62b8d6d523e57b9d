"""ML-DSA's whole calls on many inputs, each with a key of its own."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.calls import Argument, Caller, Calls, In, Out, byte_strings, rows_of
from pqbench.schemes.mldsa import LONGEST_CONTEXT, PARAMETERS
from pqbench.schemes.mldsa.model import Model
from pqbench.schemes.sweep import BATCH, BATCHES, Outputs, Sweep, damaged, seeded

# Of the model's answers. scripts/sweep_digests.py prints them.
DIGESTS = {
    "ML-DSA-44": {
        "keygen": "fda2767932761c90dd294f038fccead3",
        "sign": "edc147e3b46470b3609dadb3ce742544",
    },
    "ML-DSA-65": {
        "keygen": "7a63f2009dcdca0d6f533197d2c2411a",
        "sign": "674c93ef956078caad9648da08c93a06",
    },
    "ML-DSA-87": {
        "keygen": "3eb6e92b301f900cbec0de8487b4d663",
        "sign": "cf7e716ac11291ee4f7f4bbb2ed639d7",
    },
}


class MlDsaSweep(Sweep):
    """Each `check` raises VariantError for a wrong answer."""

    standard = "FIPS 204"

    def __init__(self, scheme: str) -> None:
        super().__init__(DIGESTS[scheme])
        self._model = Model(PARAMETERS[scheme])
        # By batch: signatures that the model has verified, though it would have made others.
        self._verified: dict[int, Outputs] = {}

    def calls(self, operation: str, batch: int) -> Calls:
        p = self._model.p
        if operation == "keygen":
            arguments = (Out(p.pk_bytes), Out(p.sk_bytes), In(seeded("xi", batch)))
            return Calls(arguments, returns_status=True, may_draw=True)
        pk, sk = map(In, self.answers("keygen", batch))
        if operation == "sign":
            outputs, rnd = (Out(p.signature_bytes), Out(1, np.uint64)), In(seeded("rnd", batch))
            return Calls((*outputs, *_strings(batch), sk, rnd), returns_status=True, may_draw=True)
        signatures = In((self._verified.get(batch) or self.answers("sign", batch))[0])
        return Calls((signatures, p.signature_bytes, *_strings(batch), pk), returns_status=True)

    def ask_model(self, operation: str, batch: int) -> Outputs:
        model, inputs = self._model, byte_strings(self.calls(operation, batch).inputs)
        if operation == "keygen":
            pairs = [model.keygen(xi) for (xi,) in inputs]
            return [rows_of(column) for column in zip(*pairs, strict=True)]
        signatures = rows_of(model.sign(sk, m, ctx, rnd) for m, ctx, sk, rnd in inputs)
        return [signatures, np.full((BATCH, 1), model.p.signature_bytes, np.uint64)]

    def check(self, operation: str, call: Caller) -> None:
        """For a function whose answers follow from its arguments."""
        if operation == "verify":
            self._check_verification(call)
        else:
            self._learn_inputs(operation, call)
            self._require_digest(operation, partial(call, operation))

    def check_key_pairs(self, call: Caller, is_key_pair: Callable[[bytes, bytes], bool]) -> None:
        """For a keygen with randomness of its own."""
        for batch in BATCHES:
            pairs = byte_strings(call("keygen", self.calls("keygen", batch)))
            if not all(is_key_pair(*pair) for pair in pairs):
                raise self._wrong("keygen")

    def check_signatures(self, call: Caller) -> None:
        """For a sign that takes other randomness than it is given."""
        self._learn_inputs("sign", call)
        for batch in BATCHES:
            calls, pks = self.calls("sign", batch), self.answers("keygen", batch)[0]
            signatures, lengths = outputs = call("sign", calls)
            cases = byte_strings([pks, calls.inputs[0], signatures, calls.inputs[1]])
            is_valid = all(self._model.verify(*case) for case in cases)
            if not is_valid or (lengths != signatures.shape[1]).any():
                raise self._wrong("sign")
            self._verified[batch] = outputs

    def _check_verification(self, call: Caller) -> None:
        if not self._verified:
            self._learn_inputs("verify", call)
        for batch in BATCHES:
            calls = self.calls("verify", batch)
            call("verify", calls)
            forged = calls.with_rows(0, damaged(calls.inputs[0], batch))
            if not all(call.attempt("verify", forged)[0]):
                raise VariantError("verify gives a wrong answer: it accepts a damaged signature")


def _strings(batch: int) -> tuple[Argument, ...]:
    """The messages and contexts, whose lengths grow from batch to batch."""
    m_length, ctx_length = 32 + 7 * batch, 1 + (LONGEST_CONTEXT - 1) * batch // BATCHES[-1]
    m, ctx = seeded("m", batch, m_length), seeded("ctx", batch, ctx_length)
    return In(m), m_length, In(ctx), ctx_length
