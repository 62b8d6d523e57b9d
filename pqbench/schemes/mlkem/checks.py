"""The gate for anyone's ML-KEM: other interfaces are let in, and near misses told by name."""

from dataclasses import replace

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.calls import Argument, Array, Caller, Calls, In, Out
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.schemes.mlkem import domain as mlkem_domain
from pqbench.schemes.mlkem import randomised as mlkem_randomised
from pqbench.schemes.mlkem.ancestors import name_near_miss
from pqbench.schemes.mlkem.answers import MlKemWorkload, WrongAnswer
from pqbench.schemes.workload import DRAWN_RANDOMNESS, OWN_RANDOMNESS, Finding, with_a_bit_flipped

# Their last argument is their randomness, which a randomised function draws instead.
RANDOMISED = ("keygen", "encaps", "encaps_checked", "indcpa_keygen")
_TAKING_KEYS = ("encaps", "decaps", "encaps_checked", "decaps_checked")


class MlKemGate(MlKemWorkload):
    def calls(self, operation: str) -> Calls:
        return replace(super().calls(operation), may_draw=operation in RANDOMISED)

    def verify(self, operation: str, call: Caller) -> Finding:
        """Raises VariantError for a wrong answer."""
        drawn = call.drawn
        try:
            if operation in mlkem_domain.KERNELS:
                return Finding(mlkem_domain.check(operation, self, call))
            finding = Finding(self.check(operation, call))
        except WrongAnswer as error:
            if operation in mlkem_domain.KERNELS:
                raise
            finding = self._second_look(operation, call, error)
        if call.drawn > drawn and not finding.note:
            finding = replace(finding, note=DRAWN_RANDOMNESS)
        if operation in _TAKING_KEYS:
            finding = replace(finding, checks_keys=self.refuses_bad_keys(operation, call))
            if operation.endswith("_checked") and not finding.checks_keys:
                raise VariantError(f"{operation} accepts a key that FIPS 203's check refuses")
        return finding

    def _second_look(self, operation: str, call: Caller, error: WrongAnswer) -> Finding:
        if operation not in (*RANDOMISED, *_TAKING_KEYS):
            raise error
        if near_miss := name_near_miss(self._model, self.calls, call):
            raise VariantError(f"{operation} gives a wrong answer: {near_miss}")
        if operation not in RANDOMISED:
            raise error
        calls, makes_keys = self.calls(operation), operation.endswith("keygen")
        if mlkem_randomised.brings_its_own(operation, calls, call):
            if mlkem_randomised.is_consistent(self._model, operation, self.calls, call):
                # A ciphertext shows its message; a key pair does not show its seed.
                return Finding(checked=not makes_keys, note=OWN_RANDOMNESS)
        elif operation == "keygen" and mlkem_randomised.draws_z_first(self._model, calls, call):
            return Finding()
        raise error


def digest_answers(scheme: str, call: Caller, cases: Array) -> list[Array]:
    """A key generation, an encapsulation, its decapsulation and that of a damaged ciphertext."""

    def run(operation: str, *arguments: Argument) -> list[Array]:
        return call(operation, Calls(arguments, returns_status=True))

    p = PARAMETERS[scheme]
    seeds, m, choices = np.hsplit(cases, [64, 96])
    ek, dk = run("keygen", Out(p.ek_bytes), Out(p.dk_bytes), In(seeds))
    c, secret = run("encaps", Out(p.ciphertext_bytes), Out(32), In(ek), In(m))
    (accepted,) = run("decaps", Out(32), In(c), In(dk))
    (rejected,) = run("decaps", Out(32), In(with_a_bit_flipped(c, choices)), In(dk))
    if (accepted != secret).any() or (rejected == secret).all(axis=1).any():
        raise VariantError("decaps rejects a right ciphertext, or accepts a damaged one")
    return [ek, dk, c, secret, rejected]
