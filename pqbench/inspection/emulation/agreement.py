"""One build's kernels against the portable C's, on many more inputs than the model answers."""

from dataclasses import replace

import numpy as np

from pqbench.schemes import family_of, make_workload
from pqbench.schemes.answers import WrongAnswer, congruent, find_order
from pqbench.schemes.calls import Array, Caller
from pqbench.schemes.family import NttDomain

CASES = 128
_SEED = 204
_KERNELS = ("arithmetic", "coding", "sampling", "hashing")


class PortableKernels:
    """The inputs of one scheme's kernels, and the answers of the portable C."""

    def __init__(self, scheme: str, portable: Caller) -> None:
        workload, family = make_workload(scheme, _SEED, CASES), family_of(scheme)
        self._domain = family.ntt_domain
        # A kernel whose work differs between variants is left to the correctness check.
        self.calls = {
            operation.name: workload.calls(operation.name)
            for operation in family.operations
            if operation.group in _KERNELS and operation.comparable
        }
        self._answers = {name: portable(name, calls) for name, calls in self.calls.items()}

    def compare(self, call: Caller) -> None:
        """Raises VariantError for a difference."""
        if self._domain:
            self._compare_in_its_order(call, self._domain)
            return
        for name, calls in self.calls.items():
            if not all(map(np.array_equal, call(name, calls), self._answers[name])):
                raise WrongAnswer(name, "the portable C")

    def _compare_in_its_order(self, call: Caller, domain: NttDomain) -> None:
        """Coefficients need only be equal modulo q, in the back end's order of the NTT domain."""
        ntt = domain.transform
        portable = self._answers[ntt][0].astype(np.int64)
        order = find_order(call(ntt, self.calls[ntt])[0], portable, domain.q)
        if order is None:
            raise WrongAnswer(ntt, "the portable C")

        def ordered(polys: Array) -> Array:
            return polys.reshape(-1, len(order)).take(order, axis=1).reshape(polys.shape)

        for name, calls in self.calls.items():
            given = calls
            if name in domain.readers:
                given = calls.map_inputs(lambda a: replace(a, rows=ordered(a.rows)))
            for ours, theirs in zip(call(name, given), self._answers[name], strict=True):
                expected = ordered(theirs) if name in domain.writers else theirs
                if not congruent(ours, expected, domain.q):
                    raise WrongAnswer(name, "the portable C")
