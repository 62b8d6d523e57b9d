"""The correctness check of anyone's ML-KEM: each operation's answers against the model's."""

import hashlib
from dataclasses import replace
from typing import Any

import numpy as np

from pqbench.errors import PqbenchError, VariantError
from pqbench.schemes import keccak
from pqbench.schemes.answers import ModelAnswers, Oracle, WrongAnswer, congruent, find_order
from pqbench.schemes.calls import Argument, Array, Caller, Calls, In, Out
from pqbench.schemes.mlkem import PARAMETERS, Q, domain, randomised
from pqbench.schemes.mlkem import model as fips203
from pqbench.schemes.mlkem.ancestors import name_near_miss
from pqbench.schemes.mlkem.inputs import RANDOMISED, Inputs
from pqbench.schemes.workload import DRAWN_RANDOMNESS, OWN_RANDOMNESS, Finding, with_a_bit_flipped

# known_answer_digest() of an implementation that passes NIST's ACVP vectors.
KNOWN_ANSWERS = {
    "ML-KEM-512": "bcd24d95e736ded0fd3ac66b45f155bea0c1dff241b88dc8347fcc3ec3776fa6",
    "ML-KEM-768": "437d2b2601ea400b3adaa770f906b3522d5ea70a028b50c660f59c62041fadd2",
    "ML-KEM-1024": "5b3e5ad86c41136b8f81fffacf855b9587da4c859703e631852cf48a85fffea2",
}
_TAKING_KEYS = ("encaps", "decaps", "encaps_checked", "decaps_checked")


def known_answer_digest(kem: Any) -> str:
    """The hash of a key pair, an encapsulation and a rejection by `kem`, from fixed seeds."""
    ek, dk = kem.keygen(bytes(range(32)), bytes(range(32, 64)))
    secret, c = kem.encaps(ek, bytes(range(64, 96)))
    return hashlib.sha256(ek + dk + secret + c + kem.decaps(dk, c[::-1])).hexdigest()


class MlKemWorkload:
    """The `Workload` of one parameter set. It accepts others' interfaces, and names near misses."""

    def __init__(self, scheme: str, seed: int, most: int | None) -> None:
        self._inputs = Inputs(PARAMETERS[scheme], seed, most)
        self._model = self._inputs.model
        self._answers = ModelAnswers(_oracles(self._model))
        if known_answer_digest(self._model) != KNOWN_ANSWERS[scheme]:
            raise PqbenchError(f"The model of {scheme} fails its known answers. Reinstall pqbench.")

    def calls(self, operation: str) -> Calls:
        return self._inputs.calls(operation)

    def verify(self, operation: str, call: Caller) -> Finding:
        if operation in keccak.OPERATIONS:
            return Finding(keccak.check(operation, self._inputs.pools, call))
        if operation in domain.KERNELS:
            return Finding(domain.check(operation, self._inputs, call))
        drawn, finding = call.drawn, Finding()
        try:
            self._compare_with_model(operation, call)
        except WrongAnswer as error:
            finding = self._second_look(operation, call, error)
        if call.drawn > drawn and not finding.note:
            finding = replace(finding, note=DRAWN_RANDOMNESS)
        if operation in _TAKING_KEYS:
            finding = replace(finding, checks_keys=self._refuses_bad_keys(operation, call))
            if operation.endswith("_checked") and not finding.checks_keys:
                raise VariantError(f"{operation} accepts a key that FIPS 203's check refuses")
        return finding

    def _compare_with_model(self, operation: str, call: Caller) -> None:
        calls, plain = self.calls(operation), operation.removesuffix("_checked")
        pairs = zip(call(operation, calls), self._answers(plain, calls), strict=True)
        if operation == "gen_a":
            right = all(find_order(a, b, Q, domain.SCALES) is not None for a, b in pairs)
        else:
            right = all(congruent(a, b, Q) for a, b in pairs)
        if not right:
            raise WrongAnswer(operation, "FIPS 203")
        if plain == "decaps":
            damaged = calls.inputs[0].copy()
            places = np.linspace(damaged.shape[1] - 1, 0, len(damaged)).astype(int)
            damaged[np.arange(len(damaged)), places] ^= 1
            calls = calls.with_rows(1, damaged)
            if not np.array_equal(call(operation, calls), self._answers(plain, calls, "rejected")):
                raise WrongAnswer(f"{operation} of a wrong ciphertext", "FIPS 203")

    def _second_look(self, operation: str, call: Caller, error: WrongAnswer) -> Finding:
        """Accepts a call that differs from the model only in where its randomness comes from."""
        if operation not in (*RANDOMISED, *_TAKING_KEYS):
            raise error
        if near_miss := name_near_miss(self._inputs, call):
            raise VariantError(f"{operation} gives a wrong answer: {near_miss}")
        if operation not in RANDOMISED:
            raise error
        if randomised.brings_its_own(operation, self.calls(operation), call):
            if randomised.is_consistent(operation, self._inputs, call):
                # A ciphertext shows its message; a key pair does not show its seed.
                return Finding(checked=not operation.endswith("keygen"), note=OWN_RANDOMNESS)
        elif operation == "keygen" and randomised.draws_z_first(self._inputs, call):
            return Finding()
        raise error

    def _refuses_bad_keys(self, operation: str, call: Caller) -> bool:
        """Whether a coefficient of q in ek, or a wrong H(ek) in dk, gives an error."""
        calls = self.calls(operation)
        if operation.startswith("encaps"):
            keys = calls.inputs[0].copy()
            keys[:, -34] = keys[:, -34] & 0x0F | (Q & 0x0F) << 4
            keys[:, -33] = Q >> 4
        else:
            keys = calls.inputs[1].copy()
            keys[:, -33] ^= 1
        return all(call.attempt(operation, calls.with_rows(2, keys))[0])


def _oracles(model: fips203.Model) -> dict[str, Oracle]:
    p = model.p
    return {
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
