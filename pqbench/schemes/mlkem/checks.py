"""The correctness check of anyone's ML-KEM: each operation's answers against the model's."""

import hashlib
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from pqbench.errors import PqbenchError, VariantError
from pqbench.schemes import SCHEMES, keccak
from pqbench.schemes.answers import ModelAnswers, Oracle, WrongAnswer, congruent, find_order
from pqbench.schemes.calls import Argument, Array, Caller, Calls, In, Out, byte_strings, rows_of
from pqbench.schemes.mlkem import PARAMETERS, Q, domain
from pqbench.schemes.mlkem import model as fips203
from pqbench.schemes.mlkem.inputs import KEM_CALLS, RANDOMISED, Inputs
from pqbench.schemes.mlkem.model import Model, N, hash_g, hash_h
from pqbench.schemes.mlkem.sweep import MlKemSweep
from pqbench.schemes.prepared import verify_prepared
from pqbench.schemes.workload import DRAWN_RANDOMNESS, OWN_RANDOMNESS, Finding, with_a_bit_flipped

# known_answer_digest() of an implementation that passes NIST's ACVP vectors.
KNOWN_ANSWERS = {
    "ML-KEM-512": "bcd24d95e736ded0fd3ac66b45f155bea0c1dff241b88dc8347fcc3ec3776fa6",
    "ML-KEM-768": "437d2b2601ea400b3adaa770f906b3522d5ea70a028b50c660f59c62041fadd2",
    "ML-KEM-1024": "5b3e5ad86c41136b8f81fffacf855b9587da4c859703e631852cf48a85fffea2",
}
_TAKING_KEYS = ("encaps", "decaps", "encaps_checked", "decaps_checked")
_ROUND_3 = "it is round-3 Kyber, not ML-KEM: its shared secret goes through Kyber's final KDF"
_UNSEPARATED = "its key generation hashes d without k"
_LONGEST_KEY = max(p.dk_bytes for p in PARAMETERS.values())


def known_answer_digest(kem: Any) -> str:
    """The hash of a key pair, an encapsulation and a rejection by `kem`, from fixed seeds."""
    ek, dk = kem.keygen(bytes(range(32)), bytes(range(32, 64)))
    secret, c = kem.encaps(ek, bytes(range(64, 96)))
    return hashlib.sha256(ek + dk + secret + c + kem.decaps(dk, c[::-1])).hexdigest()


class MlKemWorkload:
    """The `Workload` of one parameter set. It accepts others' interfaces, and names near misses."""

    def __init__(self, scheme: str, seed: int, most: int | None) -> None:
        self._inputs = Inputs(PARAMETERS[scheme], seed, most)
        self._model, self._operations = self._inputs.model, SCHEMES[scheme].operations
        self._answers = ModelAnswers(_oracles(self._model))
        self._is_whole, self._sweep = most is None, MlKemSweep(scheme)
        if known_answer_digest(self._model) != KNOWN_ANSWERS[scheme]:
            raise PqbenchError(f"The model of {scheme} fails its known answers. Reinstall pqbench.")

    def calls(self, operation: str) -> Calls:
        return self._inputs.calls(operation)

    def verify(self, operation: str, call: Caller) -> Finding:
        if self._operations[operation].preparation:
            return verify_prepared(self, self._operations[operation], call)
        if operation in keccak.OPERATIONS:
            return Finding(keccak.check(operation, self._inputs.pools, call))
        if operation in domain.KERNELS:
            return Finding(domain.check(operation, self._inputs, call))
        drawn, finding, is_as_model = call.drawn, Finding(), True
        try:
            self._compare_with_model(operation, call)
        except WrongAnswer as error:
            finding, is_as_model = self._second_look(operation, call, error), False
        if call.drawn > drawn and not finding.note:
            finding = replace(finding, note=DRAWN_RANDOMNESS)
        if operation in _TAKING_KEYS:
            finding = replace(finding, checks_keys=self._refuses_bad_keys(operation, call))
            if operation.endswith("_checked") and not finding.checks_keys:
                raise VariantError(f"{operation} accepts a key that FIPS 203's check refuses")
        if self._is_whole and operation in KEM_CALLS and not call.is_emulated:
            if is_as_model:
                self._sweep.check(operation, call)
            elif finding.note == OWN_RANDOMNESS:
                is_consistent = partial(_is_consistent, operation, self._model, call)
                self._sweep.check_each(operation, call, is_consistent)
            else:
                self._sweep.check_z_first(call)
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
        if near_miss := _name_near_miss(self._inputs, call):
            raise VariantError(f"{operation} gives a wrong answer: {near_miss}")
        if operation not in RANDOMISED:
            raise error
        if _brings_its_own(operation, self.calls(operation), call):
            # The two pools hold the two halves of the same key pairs.
            keys = self.calls("decaps").inputs
            if _is_consistent(operation, self._model, call, self.calls(operation), keys):
                # A ciphertext shows its message; a key pair does not show its seed.
                return Finding(checked=not operation.endswith("keygen"), note=OWN_RANDOMNESS)
        elif operation == "keygen" and _draws_z_first(self._inputs, call):
            return Finding()
        raise error

    def _refuses_bad_keys(self, operation: str, call: Caller) -> bool:
        """Whether every key that fails the check of section 7.2 or 7.3 gives an error."""
        calls, k = self.calls(operation), self._inputs.p.k
        if operation.startswith("encaps"):
            spoil, keys = _with_large_coefficient, calls.inputs[0]
            places = list(range(2 * k * N))
        else:
            spoil, keys = _with_changed_byte, calls.inputs[1]
            # Some bytes of ek, and each of H(ek).
            h = keys.shape[1] - 64
            places = [*range(384 * k, h, 31), *range(h - 1, h + 32)]
        if not self._is_whole or call.is_emulated:
            places = [places[int(i)] for i in np.linspace(len(places) - 1, 0, len(calls))]
        for start in range(0, len(places), len(calls)):
            bad = rows_of(map(spoil, map(bytes, keys), places[start:]))
            if not all(call.attempt(operation, calls.taken(range(len(bad))).with_rows(2, bad))[0]):
                return False
        return True


def _with_large_coefficient(key: bytes, place: int) -> bytes:
    """Each coefficient has two places: one sets it to q, and one to the largest value."""
    shift, value = 12 * (place // 2), 0xFFF if place % 2 else Q
    number = int.from_bytes(key, "little") & ~(0xFFF << shift) | value << shift
    return number.to_bytes(len(key), "little")


def _with_changed_byte(key: bytes, place: int) -> bytes:
    changed = bytearray(key)
    changed[place] ^= 1 << place % 8
    return bytes(changed)


def _name_near_miss(inputs: Inputs, call: Caller) -> str | None:
    """Names code that is almost this ML-KEM: it passes a round trip, and fails known answers."""
    keygen = next(filter(call.has, ("keygen", "indcpa_keygen")), None)
    unseparated = False
    if keygen:
        d, ek = _first_key(keygen, inputs.calls(keygen), call)
        for name, p in PARAMETERS.items():
            rho = ek[384 * p.k : p.ek_bytes]
            if p == inputs.p:
                unseparated = rho == hash_g(d)[0]
            elif rho == hash_g(d + bytes([p.k]))[0]:
                return f"it is built for {name}. Set the scheme's `defines`, such as KYBER_K"
    has_kem = [name for name in ("encaps", "decaps") if call.has(name)]
    if any(_has_final_kdf(name, inputs, call) for name in has_kem):
        return _ROUND_3
    if unseparated and has_kem:
        return f"it is the FIPS 203 draft of 2023: like round-3 Kyber, {_UNSEPARATED}"
    return f"it is round-3 Kyber or the FIPS 203 draft: {_UNSEPARATED}" if unseparated else None


def _first_key(operation: str, calls: Calls, call: Caller) -> tuple[bytes, bytes]:
    """d, and all that the function wrote as ek, whatever its parameter set."""
    coins = calls.inputs[-1]
    arguments = (Out(_LONGEST_KEY), Out(_LONGEST_KEY), In(coins[:1]))
    ek = call.attempt(operation, replace(calls, arguments=arguments))[1][0]
    return bytes(coins[0, :32]), bytes(ek[0])


def _has_final_kdf(operation: str, inputs: Inputs, call: Caller) -> bool:
    """Round 3's secret is SHAKE256(K || H(c)), where ML-KEM's is K."""
    ciphertexts, keys = inputs.calls("decaps").inputs
    outputs = call.attempt(operation, inputs.calls(operation))[1]
    c = bytes((outputs[0] if operation == "encaps" else ciphertexts)[0])
    secret = inputs.model.decaps(bytes(keys[0]), c)
    return bytes(outputs[-1][0]) == hashlib.shake_256(secret + hash_h(c)).digest(32)


def _brings_its_own(operation: str, calls: Calls, call: Caller) -> bool:
    """Whether the first output is no function of the randomness that we give."""
    first, again = (call(operation, calls)[0] for _ in range(2))
    other = call(operation, calls.with_rows(-1, ~calls.inputs[-1]))[0]
    return not np.array_equal(first, again) or np.array_equal(first, other)


def _draws_z_first(inputs: Inputs, call: Caller) -> bool:
    """Whether keygen draws z before d. FIPS 203 does not say which comes first."""
    drawn, calls = call.drawn, inputs.calls("keygen")
    (coins,) = calls.inputs
    found = byte_strings(call("keygen", calls.with_rows(-1, np.roll(coins, 32, axis=1))))
    expected = [inputs.model.keygen(bytes(seeds[:32]), bytes(seeds[32:])) for seeds in coins]
    return call.drawn > drawn and found == expected


def _is_consistent(
    operation: str, model: Model, call: Caller, calls: Calls, keys: list[Array]
) -> bool:
    """Whether each answer is one that some randomness gives. For encaps, `keys` ends with dk."""
    outputs = byte_strings(call(operation, calls))
    if operation.endswith("keygen"):
        return all(_is_key_pair(model, ek, dk) for ek, dk in outputs)
    size, dks = 384 * model.p.k, map(bytes, keys[-1])
    return all(
        model.encaps(dk[size:-64], model.pke_decrypt(dk[:size], c)) == (secret, c)
        for dk, (c, secret) in zip(dks, outputs, strict=True)
    )


def _is_key_pair(model: Model, ek: bytes, dk: bytes) -> bool:
    """t = As + e, where s and e are noise; and the rest of dk belongs to ek."""
    size = 384 * model.p.k
    t, s = (fips203.decode(key[:size], 12).reshape(-1, N) for key in (ek, dk))
    e = t - fips203.dot(model.matrix(ek[size:]), s)
    noise = np.abs((fips203.inverse_ntt(np.concatenate([s, e])) + Q // 2) % Q - Q // 2)
    return bool(
        max(t.max(), s.max()) < Q
        and noise.max() == model.p.eta1
        and noise.any(axis=1).all()
        and dk[size:-32] in (b"", ek + hash_h(ek))
    )


def _oracles(model: Model) -> dict[str, Oracle]:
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
