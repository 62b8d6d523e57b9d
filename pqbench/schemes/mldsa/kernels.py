"""The gate for ML-DSA's kernels: each one's answers against the model's."""

from collections.abc import Callable, Sequence

import numpy as np

from pqbench.errors import VariantError
from pqbench.schemes.calls import Array, Caller, In
from pqbench.schemes.mldsa import Q
from pqbench.schemes.mldsa import model as fips204
from pqbench.schemes.mldsa.inputs import MASK_ATTEMPT, Inputs
from pqbench.schemes.mldsa.model import Model, N
from pqbench.schemes.orders import find_permutation
from pqbench.schemes.workload import Finding

# Montgomery arithmetic leaves one of these factors in a result.
_SCALES = (1, 2**32 % Q, pow(2**32, -1, Q))
_LISTS_HINTS = "lists the positions of the hints, where ours writes a polynomial"
Oracle = Callable[..., Sequence[bytes | Array]]


def wrong_answer(what: str) -> VariantError:
    return VariantError(f"{what} gives a wrong answer: it differs from FIPS 204's")


class KernelGate:
    def __init__(self, inputs: Inputs) -> None:
        self._inputs, self._oracles = inputs, _oracles(inputs.model)
        self._expected: dict[str, list[Array]] = {}

    def check(self, operation: str, call: Caller) -> Finding:
        """The NTT domain may be in any order, as long as the products are pointwise."""
        outputs = call(operation, self._inputs.calls(operation))
        if operation == "make_hint" and _lists_ones(outputs[0], self._answers(operation)[0]):
            return Finding(note=_LISTS_HINTS)
        if operation == "invntt":
            spectra = self._operands(operation)[0]
            right = _in_some_order(spectra, fips204.ntt(outputs[0].astype(np.int64)))
            right = right and (not call.has("ntt") or self._undoes_ntt(call))
        elif operation in ("ntt", "expand_a"):
            right = _in_some_order(outputs[0], self._answers(operation)[0])
        else:
            scales = _SCALES if operation == "pointwise" else (1,)
            pairs = zip(outputs, self._answers(operation), strict=True)
            right = all(
                any(not ((ours.ravel() - theirs.ravel() * scale) % Q).any() for scale in scales)
                for ours, theirs in pairs
            )
        if not right:
            raise wrong_answer(operation)
        return Finding()

    def _undoes_ntt(self, call: Caller) -> bool:
        calls = self._inputs.calls("ntt")
        spectra = (call("ntt", calls)[0] % Q).astype(np.int32)
        again = call("invntt", calls.with_rows(0, spectra))[0]
        return any(not ((again - self._operands("ntt")[0] * s) % Q).any() for s in _SCALES)

    def _operands(self, operation: str) -> list[Array]:
        rows = (a.rows for a in self._inputs.calls(operation).arguments if isinstance(a, In))
        return [r if r.dtype == np.uint8 else r.astype(np.int64) for r in rows]

    def _answers(self, operation: str) -> list[Array]:
        """The rows of each output, as the model gives them."""
        if operation not in self._expected:
            answers = [
                self._oracles[operation](*(bytes(x) if x.dtype == np.uint8 else x for x in row))
                for row in zip(*self._operands(operation), strict=True)
            ]
            self._expected[operation] = [
                np.array([list(x) if isinstance(x, bytes) else x for x in column], np.int64)
                for column in zip(*answers, strict=True)
            ]
        return self._expected[operation]


def _in_some_order(output: Array, expected: Array) -> bool:
    return find_permutation(output, expected, Q, _SCALES) is not None


def _lists_ones(output: Array, hints: Array) -> bool:
    """As pq-crystals' AVX2 code does: a byte for each position."""
    return all(
        np.array_equal(row.view(np.uint8)[: h.sum()], np.flatnonzero(h))
        for row, h in zip(output, hints, strict=True)
    )


def _oracles(model: Model) -> dict[str, Oracle]:
    """From an operation's inputs to its outputs, both in argument order."""
    p = model.p
    return {
        "ntt": lambda f: [fips204.ntt(f)],
        "pointwise": lambda a, b: [fips204.dot(a.reshape(-1, N), b.reshape(-1, N))],
        "power2round": fips204.power2round,
        "decompose": model.decompose,
        "make_hint": lambda r0, r1: [model.make_hint(r0, 2 * p.gamma2 * r1)],
        "use_hint": lambda r, h: [model.use_hint(h, r)],
        "pack_z": lambda z: [model.pack_z(z)],
        "unpack_z": lambda data: [model.unpack_z(data)],
        "pack_w1": lambda w1: [fips204.pack(w1, p.w1_bits)],
        "expand_a": lambda rho: [model.expand_a(rho)],
        "expand_s": lambda seed: [model.expand_s(seed)],
        "expand_mask": lambda seed: [model.expand_mask(seed, MASK_ATTEMPT * p.ell)],
        "challenge": lambda c_tilde: [model.challenge(c_tilde)],
    }
