"""The gate for ML-KEM: each operation's answers against the model's."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pqbench.errors import PqbenchError, VariantError
from pqbench.schemes import keccak
from pqbench.schemes.calls import Array, Caller, Calls, In, rows_of
from pqbench.schemes.mlkem import PARAMETERS, Q
from pqbench.schemes.mlkem import model as fips203
from pqbench.schemes.mlkem.inputs import Inputs
from pqbench.schemes.mlkem.model import Model, N
from pqbench.schemes.orders import find_permutation

# known_answer_digest() of an implementation that passes NIST's ACVP vectors.
KNOWN_ANSWERS = {
    "ML-KEM-512": "bcd24d95e736ded0fd3ac66b45f155bea0c1dff241b88dc8347fcc3ec3776fa6",
    "ML-KEM-768": "437d2b2601ea400b3adaa770f906b3522d5ea70a028b50c660f59c62041fadd2",
    "ML-KEM-1024": "5b3e5ad86c41136b8f81fffacf855b9587da4c859703e631852cf48a85fffea2",
}
# Montgomery arithmetic leaves one of these factors in a result.
SCALES = (1, 2**16 % Q, pow(2**16, -1, Q))


class WrongAnswer(VariantError):
    pass


def known_answer_digest(kem: Any) -> str:
    """Of a key pair, an encapsulation and a rejection, from fixed seeds."""
    ek, dk = kem.keygen(bytes(range(32)), bytes(range(32, 64)))
    secret, c = kem.encaps(ek, bytes(range(64, 96)))
    return hashlib.sha256(ek + dk + secret + c + kem.decaps(dk, c[::-1])).hexdigest()


class MlKemWorkload:
    def __init__(self, scheme: str, seed: int, most: int | None) -> None:
        self._inputs = Inputs(PARAMETERS[scheme], seed, most)
        self._model = self._inputs.model
        self._expected: dict[str, list[Array]] = {}
        if known_answer_digest(self._model) != KNOWN_ANSWERS[scheme]:
            raise PqbenchError(f"The model of {scheme} fails its known answers. Reinstall pqbench.")

    def calls(self, operation: str) -> Calls:
        return self._inputs.calls(operation)

    def check(self, operation: str, call: Caller) -> bool:
        if operation in keccak.OPERATIONS:
            return keccak.check(operation, self._inputs.pools, call)
        calls = self.calls(operation)
        outputs = call(operation, calls)
        if operation in ("invntt", "basemul"):
            return self._check_in_private_order(operation, call, outputs[0])
        expected = self._answers(operation, calls)
        if operation in ("ntt", "gen_a"):
            right = find_order(outputs[0], expected[0]) is not None
        else:
            right = _equal(outputs, expected)
        _require(right, operation)
        if operation.startswith("decaps"):
            self._check_rejection(operation, call, calls)
        if operation.endswith("_checked") and not self.refuses_bad_keys(operation, call):
            raise VariantError(f"{operation} accepts a key that FIPS 203's check refuses")
        return True

    def refuses_bad_keys(self, operation: str, call: Caller) -> bool:
        """Whether a coefficient of q in ek, or a wrong H(ek) in dk, gives an error."""
        calls = self.calls(operation)
        keys = _input(calls, 2).copy()
        if operation.startswith("encaps"):
            keys[:, -34] = keys[:, -34] & 0x0F | (Q & 0x0F) << 4
            keys[:, -33] = Q >> 4
        else:
            keys[:, -33] ^= 1
        return all(call.attempt(operation, calls.with_rows(2, keys))[0])

    def _check_rejection(self, operation: str, call: Caller, calls: Calls) -> None:
        damaged = _input(calls, 1).copy()
        places = np.linspace(damaged.shape[1] - 1, 0, len(damaged)).astype(int)
        damaged[np.arange(len(damaged)), places] ^= 1
        calls = calls.with_rows(1, damaged)
        right = _equal(call(operation, calls), self._answers(operation, calls, "rejected"))
        _require(right, f"{operation} of a wrong ciphertext")

    def _check_in_private_order(self, operation: str, call: Caller, output: Array) -> bool:
        """The NTT domain's order is the library's own; its `ntt` tells which."""
        order: Array | None = np.arange(N)
        if call.has("ntt"):
            ntt = self.calls("ntt")
            order = find_order(call("ntt", ntt)[0], self._answers("ntt", ntt)[0])
        if order is None:
            raise _wrong_answer("ntt")
        operands = [
            argument.rows.reshape(len(output), -1, N).astype(np.int64)[..., np.argsort(order)]
            for argument in self.calls(operation).arguments
            if isinstance(argument, In)
        ]
        if operation == "invntt":
            expected = fips203.inverse_ntt(operands[0])[:, 0]
        else:
            expected = fips203.dot(*operands)[:, order]
        right = any(_equal([output], [expected * scale % Q]) for scale in SCALES)
        _require(right or not call.has("ntt"), operation)
        return right

    def _answers(self, operation: str, calls: Calls, case: str = "") -> list[Array]:
        """The rows of each output, as the model gives them."""
        operation = operation.removesuffix("_checked")
        if operation + case not in self._expected:
            answer = _oracles(self._model)[operation]
            inputs = [argument.rows for argument in calls.arguments if isinstance(argument, In)]
            answers = [answer(*map(_as_model_input, row)) for row in zip(*inputs, strict=True)]
            self._expected[operation + case] = [
                rows_of(column) if isinstance(column[0], bytes) else np.array(column)
                for column in zip(*answers, strict=True)
            ]
        return self._expected[operation + case]


def _oracles(model: Model) -> dict[str, Callable[..., Sequence[bytes | Array]]]:
    """From an operation's inputs to its outputs, both in argument order."""
    p = model.p
    return {
        "ntt": lambda f: [fips203.ntt(f)],
        "frommsg": lambda m: [fips203.decompress(m, 1)],
        "tomsg": lambda w: [fips203.compress(w, 1)],
        "poly_compress": lambda v: [fips203.compress(v, p.dv)],
        "poly_decompress": lambda c2: [fips203.decompress(c2, p.dv)],
        "polyvec_compress": lambda u: [fips203.compress(u, p.du)],
        "polyvec_decompress": lambda c1: [fips203.decompress(c1, p.du)],
        "gen_a": lambda rho: [model.matrix(rho)],
        "noise": lambda seed: [fips203.noise(seed, 1, p.eta1)],
        "noise_eta2": lambda seed: [fips203.noise(seed, 1, p.eta2)],
        "noise_batch": lambda r: [model.encryption_noise(r)],
        "noise_keygen": lambda sigma: [model.keygen_noise(sigma)],
        "indcpa_keygen": model.pke_keygen,
        "indcpa_enc": lambda m, ek, r: [model.pke_encrypt(ek, m, r)],
        "indcpa_dec": lambda c, dk_pke: [model.pke_decrypt(dk_pke, c)],
        "keygen": lambda seed: model.keygen(seed[:32], seed[32:]),
        "encaps": lambda ek, m: model.encaps(ek, m)[::-1],
        "decaps": lambda c, dk: [model.decaps(dk, c)],
    }


def _as_model_input(row: Array) -> bytes | Array:
    return bytes(row) if row.dtype == np.uint8 else row.astype(np.int64)


def _input(calls: Calls, index: int) -> Array:
    argument = calls.arguments[index]
    assert isinstance(argument, In)
    return argument.rows


def _equal(outputs: Sequence[Array], expected: Sequence[Array]) -> bool:
    """Modulo q, which leaves bytes as they are."""
    return all(
        np.array_equal(ours.astype(np.int64).ravel() % Q, theirs.astype(np.int64).ravel() % Q)
        for ours, theirs in zip(outputs, expected, strict=True)
    )


def find_order(output: Array, expected: Array) -> Array | None:
    """The one permutation, if any, for which every polynomial is output == expected[order]."""
    return find_permutation(output, expected, Q, SCALES)


def _wrong_answer(what: str) -> WrongAnswer:
    return WrongAnswer(f"{what} gives a wrong answer: it differs from FIPS 203's")


def _require(right: bool, what: str) -> None:
    if not right:
        raise _wrong_answer(what)
