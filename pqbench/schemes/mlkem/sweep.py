"""ML-KEM's whole calls on many inputs, each with a key of its own."""

import hashlib
from collections.abc import Callable
from functools import partial

import numpy as np

from pqbench.schemes.calls import Caller, Calls, In, Out, byte_strings, rows_of
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.schemes.mlkem.model import Model
from pqbench.schemes.sweep import BATCHES, Outputs, Sweep, damaged, seeded

# Of the model's answers. scripts/sweep_digests.py prints them.
DIGESTS = {
    "ML-KEM-512": {
        "keygen": "2237a84ac6e9475cc093d5dd9541b4c9",
        "encaps": "de191c61b09617557349a90da759c2ab",
    },
    "ML-KEM-768": {
        "keygen": "34dad45517dbc2478b83e5fce75d3c78",
        "encaps": "c3262cd6e8d4832a29becdbe2723acf5",
    },
    "ML-KEM-1024": {
        "keygen": "cc2e4b1119fc8f2dfac69d6c37aefed3",
        "encaps": "cf045abb4b173e9cbcdd37827fb50afd",
    },
}


class MlKemSweep(Sweep):
    """Each `check` raises VariantError for a wrong answer."""

    standard = "FIPS 203"

    def __init__(self, scheme: str) -> None:
        super().__init__(DIGESTS[scheme])
        self._model = Model(PARAMETERS[scheme])

    def calls(self, operation: str, batch: int) -> Calls:
        p = self._model.p
        if operation == "keygen":
            seeds = In(seeded("dz", batch, 64))
            arguments = (Out(p.ek_bytes), Out(p.dk_bytes), seeds)
            return Calls(arguments, returns_status=True, may_draw=True)
        ek, dk = map(In, self.answers("keygen", batch))
        if operation == "encaps":
            m = In(seeded("m", batch))
            return Calls(
                (Out(p.ciphertext_bytes), Out(32), ek, m), returns_status=True, may_draw=True
            )
        return Calls((Out(32), In(self.answers("encaps", batch)[0]), dk), returns_status=True)

    def ask_model(self, operation: str, batch: int) -> Outputs:
        model, inputs = self._model, byte_strings(self.calls(operation, batch).inputs)
        if operation == "keygen":
            answers = [model.keygen(seeds[:32], seeds[32:]) for (seeds,) in inputs]
        else:
            answers = [model.encaps(ek, m)[::-1] for ek, m in inputs]
        return [rows_of(column) for column in zip(*answers, strict=True)]

    def check(self, operation: str, call: Caller) -> None:
        """For a function whose answers follow from its arguments."""
        plain = operation.removesuffix("_checked")
        self._learn_inputs(plain, call)
        if plain == "decaps":
            self._check_decaps(operation, call)
        else:
            self._require_digest(plain, partial(call, operation), operation)

    def check_z_first(self, call: Caller) -> None:
        """For a keygen that draws z before d."""

        def swapped(calls: Calls) -> Outputs:
            return call("keygen", calls.with_rows(-1, np.roll(calls.inputs[0], 32, axis=1)))

        self._require_digest("keygen", swapped)

    def check_each(
        self, operation: str, call: Caller, is_consistent: Callable[[Calls, Outputs], bool]
    ) -> None:
        """For a function with randomness of its own. `is_consistent` gets calls and their keys."""
        plain = operation.removesuffix("_checked")
        self._learn_inputs(plain, call)
        for batch in BATCHES:
            keys = self.answers("keygen", batch) if plain == "encaps" else []
            if not is_consistent(self.calls(plain, batch), keys):
                raise self._wrong(operation)

    def _check_decaps(self, operation: str, call: Caller) -> None:
        for batch in BATCHES:
            calls, (right, secrets) = self.calls("decaps", batch), self.answers("encaps", batch)
            if not np.array_equal(call(operation, calls)[0], secrets):
                raise self._wrong(operation)
            calls = calls.with_rows(1, damaged(right, batch))
            hashes = (hashlib.shake_256(dk[-32:] + c) for c, dk in byte_strings(calls.inputs))
            if not np.array_equal(call(operation, calls)[0], rows_of(j.digest(32) for j in hashes)):
                raise self._wrong(f"{operation} of a wrong ciphertext")
