"""The correctness check of anyone's ML-DSA: each operation's answers against the model's."""

import hashlib
from dataclasses import replace
from functools import cache, cached_property
from typing import Any

import numpy as np

from pqbench.errors import PqbenchError, VariantError
from pqbench.schemes import SCHEMES, keccak
from pqbench.schemes.answers import ModelAnswers, Oracle, WrongAnswer, congruent, find_order
from pqbench.schemes.calls import Array, Caller, Calls, In, Out, byte_strings, rows_of
from pqbench.schemes.mldsa import LONGEST_CONTEXT, PARAMETERS, Parameters, Q
from pqbench.schemes.mldsa import model as fips204
from pqbench.schemes.mldsa.inputs import MASK_ATTEMPT, MESSAGE_BYTES, Inputs
from pqbench.schemes.mldsa.model import shake
from pqbench.schemes.mldsa.refusals import Case, Forger
from pqbench.schemes.mldsa.sweep import MlDsaSweep
from pqbench.schemes.prepared import verify_prepared
from pqbench.schemes.workload import DRAWN_RANDOMNESS, OWN_RANDOMNESS, Finding, with_a_bit_flipped

# known_answer_digest() of an implementation that passes NIST's ACVP vectors.
KNOWN_ANSWERS = {
    "ML-DSA-44": "7af77f90dfb42df1070ac0572e1ec5d9819c2e6cf31c5837a0b87e459ca0f29f",
    "ML-DSA-65": "8b3f4012a9c20272ea8ecb2358811110c4fe95307b066526670287789d0c1925",
    "ML-DSA-87": "58ab36296c74bee9975527cbfedeaa2e986cdae4f9ee50b1faca1a8f445b0ead",
}
# Montgomery arithmetic leaves one of these factors in a result.
_SCALES = (1, 2**32 % Q, pow(2**32, -1, Q))
_LISTS_HINTS = "lists the positions of the hints, where ours writes a polynomial"
_CONTEXT = b"a context"
_IGNORES_RND = "signs deterministically, whatever randomness it is given"
_NEEDS_CONTEXT = "Does it take a context? Round-3 Dilithium and the FIPS 204 draft do not"
_LONGEST_KEY = max(p.sk_bytes for p in PARAMETERS.values())
_UNSEPARATED = "its key generation hashes the seed without k and l"


def known_answer_digest(dsa: Any) -> str:
    """The hash of a key pair and a hedged signature by `dsa`, from fixed seeds."""
    pk, sk = dsa.keygen(bytes(range(32)))
    return hashlib.sha256(pk + sk + dsa.sign(sk, b"m", _CONTEXT, bytes(range(32, 64)))).hexdigest()


class MlDsaWorkload:
    """The `Workload` of one parameter set. It accepts others' interfaces, and names near misses."""

    def __init__(
        self, scheme: str, seed: int, most: int | None, message_size: int = MESSAGE_BYTES
    ) -> None:
        self._inputs = Inputs(PARAMETERS[scheme], seed, most, message_size)
        self._model, self._operations = self._inputs.model, SCHEMES[scheme].operations
        self._answers = ModelAnswers(_oracles(self._model))
        self._keygen = cache(self._model.keygen)
        self._is_whole, self._sweep = most is None, MlDsaSweep(scheme)
        if known_answer_digest(self._model) != KNOWN_ANSWERS[scheme]:
            raise PqbenchError(f"The model of {scheme} fails its known answers. Reinstall pqbench.")

    def calls(self, operation: str) -> Calls:
        return self._inputs.calls(operation)

    def verify(self, operation: str, call: Caller) -> Finding:
        if self._operations[operation].preparation:
            return verify_prepared(self, self._operations[operation], call)
        try:
            finding = self._examine(operation, call)
        except VariantError as error:
            keygen = self.calls("keygen")
            if call.has("keygen") and (cause := _name_near_miss(self._inputs.p, keygen, call)):
                raise VariantError(f"{operation} gives a wrong answer: {cause}") from error
            if operation in ("sign", "verify") and not call.has("keygen"):
                raise VariantError(f"{error}. {_NEEDS_CONTEXT}") from error
            raise
        if self._is_whole and operation in ("keygen", "sign", "verify"):
            self._check_refusals(operation, call)
            if not call.is_emulated:
                self._check_many(operation, call, finding)
        return finding

    def _check_refusals(self, operation: str, call: Caller) -> None:
        if operation == "sign":
            calls = self._inputs.signing(self._messages, bytes(LONGEST_CONTEXT + 1), self._coins)
            if not all(call.attempt("sign", calls)[0]):
                raise VariantError(
                    f"sign gives a wrong answer: it accepts a context over {LONGEST_CONTEXT} bytes"
                )
        for case in self._edge_cases if operation == "verify" else ():
            (status,), _ = call.attempt("verify", case.calls)
            if (status == 0) != case.is_valid:
                verdict = "refuses" if case.is_valid else "accepts"
                raise VariantError(f"verify gives a wrong answer: it {verdict} {case.what}")

    @cached_property
    def _edge_cases(self) -> list[Case]:
        return Forger(self._model).cases()

    def _check_many(self, operation: str, call: Caller, finding: Finding) -> None:
        if finding.note not in (OWN_RANDOMNESS, _IGNORES_RND):
            self._sweep.check(operation, call)
        elif operation == "keygen":
            self._sweep.check_key_pairs(call, self._is_key_pair)
        else:
            self._sweep.check_signatures(call)

    def _examine(self, operation: str, call: Caller) -> Finding:
        drawn, finding = call.drawn, Finding()
        if operation in keccak.OPERATIONS:
            finding = Finding(keccak.check(operation, self._inputs.pools, call))
        elif operation == "keygen":
            finding = self._examine_keygen(call)
        elif operation == "sign":
            finding = self._examine_signing(call)
        elif operation == "verify":
            self._check_verification(call)
        else:
            finding = self._examine_kernel(operation, call)
        drew = call.drawn > drawn and not finding.note
        return Finding(note=DRAWN_RANDOMNESS) if drew else finding

    def _examine_kernel(self, operation: str, call: Caller) -> Finding:
        """The NTT domain may be in any order, as long as the products are pointwise."""
        calls = self.calls(operation)
        outputs = call(operation, calls)
        if operation == "make_hint" and _lists_ones(outputs[0], self._answers(operation, calls)[0]):
            return Finding(note=_LISTS_HINTS)
        if operation == "invntt":
            spectra = fips204.ntt(outputs[0].astype(np.int64))
            right = find_order(calls.inputs[0], spectra, Q, _SCALES) is not None
            right = right and (not call.has("ntt") or self._undoes_ntt(call))
        elif operation in ("ntt", "expand_a"):
            (expected,) = self._answers(operation, calls)
            right = find_order(outputs[0], expected, Q, _SCALES) is not None
        else:
            scales = _SCALES if operation == "pointwise" else (1,)
            pairs = zip(outputs, self._answers(operation, calls), strict=True)
            right = all(congruent(ours, theirs, Q, scales) for ours, theirs in pairs)
        if not right:
            raise WrongAnswer(operation, "FIPS 204")
        return Finding()

    def _undoes_ntt(self, call: Caller) -> bool:
        calls = self.calls("ntt")
        spectra = (call("ntt", calls)[0] % Q).astype(np.int32)
        (again,) = call("invntt", calls.with_rows(0, spectra))
        return congruent(again, calls.inputs[0], Q, _SCALES)

    def _examine_keygen(self, call: Caller) -> Finding:
        calls = self.calls("keygen")
        pairs, again = (byte_strings(call("keygen", calls)) for _ in range(2))
        if pairs == [self._keygen(bytes(xi)) for xi in self._inputs.pools.random("xi")]:
            return Finding()
        if pairs != again and all(self._is_key_pair(*p) for p in pairs):
            # A key pair does not show its seed.
            return Finding(checked=False, note=OWN_RANDOMNESS)
        raise WrongAnswer("keygen", "FIPS 204")

    def _is_key_pair(self, pk: bytes, sk: bytes) -> bool:
        s = self._model.secrets_of(sk)
        small = np.abs(s).max() == self._inputs.p.eta
        return bool(small) and self._model.key_pair(sk[:32], sk[32:64], s) == (pk, sk)

    def _examine_signing(self, call: Caller) -> Finding:
        inputs = self._inputs
        plain = self._sign(call, inputs.signing(self._messages, b"", np.zeros((1, 32), np.uint8)))
        hedged = self._sign(call, inputs.signing(self._messages, _CONTEXT, self._coins))
        if np.array_equal(plain, inputs.signatures):
            if np.array_equal(hedged, self._hedged):
                return Finding()
            if np.array_equal(hedged, self._signatures(np.zeros_like(self._coins))):
                return Finding(note=_IGNORES_RND)
        elif self._all_valid(plain, b"") and self._all_valid(hedged, _CONTEXT):
            repeated = self._sign(call, inputs.signing(self._messages, _CONTEXT, self._coins))
            if not np.array_equal(hedged, repeated):
                return Finding(note=OWN_RANDOMNESS)
        raise WrongAnswer("sign", "FIPS 204")

    def _sign(self, call: Caller, calls: Calls) -> Array:
        signatures, lengths = call("sign", calls)
        if (lengths != self._inputs.p.signature_bytes).any():
            raise VariantError(f"sign gives {lengths[0, 0]} as the length of a signature")
        return signatures

    def _all_valid(self, signatures: Array, ctx: bytes) -> bool:
        cases = byte_strings([self._inputs.public_keys, self._messages, signatures])
        return all(self._model.verify(pk, m, signature, ctx) for pk, m, signature in cases)

    def _check_verification(self, call: Caller) -> None:
        inputs, p = self._inputs, self._inputs.p
        call("verify", self.calls("verify"))
        call("verify", inputs.verifying(self._hedged, self._messages, _CONTEXT))
        others = ~self._messages if self._messages.size else self._coins
        forgeries = {
            "another message": inputs.verifying(inputs.signatures, others, b""),
            "another context": inputs.verifying(inputs.signatures, self._messages, _CONTEXT),
        }
        # The short check of each layout needs only to see that verification can still refuse.
        parts = {"c~": 0, "z": p.c_tilde_bytes, "hint count": -1} if self._is_whole else {}
        for part, place in parts.items():
            damaged = inputs.signatures.copy()
            damaged[:, place] ^= 0x80
            forgeries[f"a damaged {part}"] = inputs.verifying(damaged, self._messages, b"")
        for what, calls in forgeries.items():
            if not all(call.attempt("verify", calls)[0]):
                raise VariantError(f"verify gives a wrong answer: it accepts {what}")

    @property
    def _messages(self) -> Array:
        """One for each key."""
        return self._inputs.messages[: len(self._inputs.secret_keys)]

    @property
    def _coins(self) -> Array:
        return self._inputs.pools.stream("rnd", len(self._messages), 32)

    @cached_property
    def _hedged(self) -> Array:
        return self._signatures(self._coins)

    def _signatures(self, coins: Array) -> Array:
        cases = byte_strings([self._inputs.secret_keys, self._messages, coins])
        return rows_of(self._model.sign(sk, m, _CONTEXT, rnd) for sk, m, rnd in cases)


def _name_near_miss(wanted: Parameters, keygen: Calls, call: Caller) -> str | None:
    """Names code that is almost this ML-DSA, by how it derives a key pair from its seed."""
    (seeds,) = keygen.inputs
    arguments = (Out(_LONGEST_KEY), Out(_LONGEST_KEY), In(seeds[:1]))
    outputs = call.attempt("keygen", replace(keygen, arguments=arguments))[1]
    xi, pk, sk = (bytes(rows[0]) for rows in (seeds, *outputs))
    for name, p in PARAMETERS.items():
        if p != wanted and pk.startswith(shake(xi + bytes([p.k, p.ell]), 32)):
            return f"it is built for {name}. Set the scheme's `defines`, such as DILITHIUM_MODE"
    if not pk.startswith(shake(xi, 32)):
        return None
    # The draft made the hash of pk in sk 64 bytes long.
    if any(sk[64:128] == shake(pk[: p.pk_bytes], 64) for p in PARAMETERS.values()):
        return f"it is the FIPS 204 draft of 2023: like round-3 Dilithium, {_UNSEPARATED}"
    return f"it is round-3 Dilithium or older, not ML-DSA: {_UNSEPARATED}"


def _lists_ones(output: Array, hints: Array) -> bool:
    """As pq-crystals' AVX2 code does: a byte for each position."""
    return all(
        np.array_equal(row.view(np.uint8)[: h.sum()], np.flatnonzero(h))
        for row, h in zip(output, hints, strict=True)
    )


def _oracles(model: fips204.Model) -> dict[str, Oracle]:
    p, n = model.p, fips204.N
    return {
        "ntt": lambda f: [fips204.ntt(f)],
        "pointwise": lambda a, b: [fips204.dot(a.reshape(-1, n), b.reshape(-1, n))],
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


def digest_answers(scheme: str, call: Caller, cases: Array) -> list[Array]:
    """A key generation, a hedged signature, its verification and that of a damaged copy."""
    p = PARAMETERS[scheme]
    xi, rnd, message, choices = np.hsplit(cases, [32, 64, 96])
    # The two bytes of `choices` are the context too.
    strings = (In(message), 32, In(choices), 2)

    def refusals(signatures: Array) -> list[int]:
        arguments = (In(signatures), p.signature_bytes, *strings, In(pk))
        return call.attempt("verify", Calls(arguments, returns_status=True))[0]

    pk, sk = call("keygen", Calls((Out(p.pk_bytes), Out(p.sk_bytes), In(xi)), returns_status=True))
    signing = (Out(p.signature_bytes), Out(1, np.uint64), *strings, In(sk), In(rnd))
    signature, _ = call("sign", Calls(signing, returns_status=True))
    if any(refusals(signature)) or not all(refusals(with_a_bit_flipped(signature, choices))):
        raise VariantError("verify rejects a right signature, or accepts a damaged one")
    return [pk, sk, signature]
