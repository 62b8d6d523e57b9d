"""One build's kernels against the portable C's, on many more inputs than the model answers."""

from dataclasses import replace

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes import SCHEMES, make_workload
from pqbench.schemes.calls import Array, Caller, Calls, In
from pqbench.schemes.mldsa import Q as DSA_Q
from pqbench.schemes.mlkem import Q as KEM_Q
from pqbench.schemes.mlkem.model import N
from pqbench.schemes.orders import find_permutation

CASES = 128
_SEED = 204
_MODULI = {"mlkem": KEM_Q, "mldsa": DSA_Q}
_KERNELS = ("arithmetic", "coding", "sampling", "hashing")
# Each back end keeps the NTT domain in an order of its own.
_FROM_NTT_DOMAIN = ("invntt", "basemul", "pointwise")
_INTO_NTT_DOMAIN = ("ntt", "basemul", "pointwise", "gen_a", "expand_a")


class PortableKernels:
    """The inputs of one scheme's kernels, and the answers of the portable C."""

    def __init__(self, scheme: str, portable: Caller) -> None:
        workload, described = make_workload(scheme, _SEED, CASES), SCHEMES[scheme]
        self._q = _MODULI[described.family]
        # The number of lanes differs, so the gate holds keccak_batch to keccak instead.
        self.calls = {
            name: workload.calls(name)
            for name, operation in described.operations.items()
            if operation.group in _KERNELS and name != "keccak_batch"
        }
        self._answers = {name: portable(name, calls) for name, calls in self.calls.items()}

    def compare(self, call: Caller) -> None:
        """Raises VariantError for a difference. Coefficients need only be equal modulo q."""
        spectra = call("ntt", self.calls["ntt"])[0]
        order = find_permutation(spectra, self._answers["ntt"][0].astype(np.int64), self._q, (1,))
        if order is None:
            raise _differs("ntt")
        for name, calls in self.calls.items():
            outputs = call(name, _with_order(calls, order) if name in _FROM_NTT_DOMAIN else calls)
            for ours, theirs in zip(outputs, self._answers[name], strict=True):
                expected = _ordered(theirs, order) if name in _INTO_NTT_DOMAIN else theirs
                if ((ours.astype(np.int64) - expected) % self._q).any():
                    raise _differs(name)


def _ordered(polys: Array, order: Array) -> Array:
    return polys.reshape(-1, N).take(order, axis=1).reshape(polys.shape)


def _with_order(calls: Calls, order: Array) -> Calls:
    arguments = (
        replace(a, rows=_ordered(a.rows, order)) if isinstance(a, In) else a
        for a in calls.arguments
    )
    return replace(calls, arguments=tuple(arguments))


def _differs(operation: str) -> VariantError:
    return VariantError(f"{operation} gives a wrong answer: it differs from the portable C's")
