"""Every variant, and the model, against NIST's answers, dilithium-py and cryptography."""

import random

import pytest
from acvp import check_dsa
from cryptography.hazmat.primitives.asymmetric import mldsa
from dilithium_py import ml_dsa

import pqbench
from pqbench.schemes.mldsa import PARAMETERS
from pqbench.schemes.mldsa.checks import KNOWN_ANSWERS, known_answer_digest
from pqbench.schemes.mldsa.model import Model, with_context

each_set = pytest.mark.parametrize("scheme", PARAMETERS)


class DilithiumPy:
    def __init__(self, scheme):
        self._dsa = getattr(ml_dsa, scheme.replace("-", "_"))
        self.keygen = self._dsa._keygen_internal

    def sign(self, sk, message, ctx=b"", rnd=bytes(32)):
        return self._dsa._sign_internal(sk, with_context(message, ctx), rnd)


@pytest.fixture(scope="module")
def oracle_cases():
    """dilithium-py is slow, so all variants share its answers."""
    cases, rng = {}, random.Random(204)
    for scheme in PARAMETERS:
        oracle = DilithiumPy(scheme)
        for length, ctx_length in [(0, 0), (1, 255), (70, 0), (63, 7), (3, 2), (1000, 69)]:
            seed, message, ctx = (rng.randbytes(n) for n in (32, length, ctx_length))
            rnd = rng.randbytes(32) if ctx else bytes(32)
            pk, sk = oracle.keygen(seed)
            signature = oracle.sign(sk, message, ctx, rnd)
            cases.setdefault(scheme, []).append((seed, pk, sk, message, ctx, rnd, signature))
    return cases


@each_set
def test_acvp(variant, scheme):
    check_dsa(pqbench.dsa(scheme, variant=variant), scheme)


def agrees(dsa, cases):
    for seed, pk, sk, message, ctx, rnd, signature in cases:
        assert dsa.keygen(seed) == (pk, sk)
        assert dsa.sign(sk, message, ctx=ctx, rnd=rnd) == signature
        assert dsa.verify(pk, message, signature, ctx=ctx) is True
        assert dsa.verify(pk, message + b"\0", signature, ctx=ctx) is False
        assert dsa.verify(pk, message, signature[:-1] + b"\xff", ctx=ctx) is False


@each_set
def test_variants_agree_with_dilithium_py(variant, scheme, oracle_cases):
    agrees(pqbench.dsa(scheme, variant=variant), oracle_cases[scheme])


@each_set
def test_the_model_agrees_with_dilithium_py(scheme, oracle_cases):
    agrees(Model(PARAMETERS[scheme]), oracle_cases[scheme])
    assert known_answer_digest(DilithiumPy(scheme)) == KNOWN_ANSWERS[scheme]


@each_set
def test_variants_exchange_signatures_with_cryptography(variant, scheme):
    dsa, rng = pqbench.dsa(scheme, variant=variant), random.Random(variant)
    for _ in range(10):
        seed, message, ctx = (
            rng.randbytes(n) for n in (32, rng.randrange(300), rng.randrange(256))
        )
        theirs = getattr(mldsa, f"MLDSA{scheme[-2:]}PrivateKey").from_seed_bytes(seed)
        pk, sk = dsa.keygen(seed)
        assert pk == theirs.public_key().public_bytes_raw()
        theirs.public_key().verify(dsa.sign(sk, message, ctx, rng.randbytes(32)), message, ctx)
        assert dsa.verify(pk, message, theirs.sign(message, ctx), ctx)


@pytest.mark.parametrize("scheme", PARAMETERS)
def test_signing_refuses_a_key_whose_secrets_are_out_of_range(scheme):
    dsa, p = pqbench.dsa(scheme, variant="o3"), PARAMETERS[scheme]
    sk, last = dsa.keygen(bytes(32))[1], (p.ell + p.k) * 256 - 1

    def with_field(index, value):
        shift = 8 * 128 + index * p.eta_bits
        number = int.from_bytes(sk, "little") & ~(2**p.eta_bits - 1 << shift) | value << shift
        return number.to_bytes(len(sk), "little")

    for sign in (dsa.sign, dsa.sign_internal):
        for index in (0, p.ell * 256 - 1, p.ell * 256, last):
            assert sign(with_field(index, 2 * p.eta), b"m")
            with pytest.raises(ValueError, match="s1 or s2"):
                sign(with_field(index, 2 * p.eta + 1), b"m")


def test_bad_input_is_a_value_error_from_signing_and_false_from_verification():
    dsa = pqbench.dsa("ml-dsa-44", variant="o3")
    pk, sk = dsa.keygen(bytearray(32))
    signature = dsa.sign(sk, b"m")
    assert dsa.verify(pk, b"m", signature)
    for call, arguments, message in [
        (dsa.keygen, (bytes(31),), "seed of ML-DSA-44 must be 32 bytes, not 31"),
        (dsa.sign, (sk[:-1], b"m"), "2560 bytes"),
        (dsa.sign, (sk, "m"), "must be bytes, not str"),
        (dsa.sign, (sk, b"m", bytes(256)), "at most 255 bytes, not 256"),
        (dsa.sign, (sk, b"m", b"", b""), "rnd of"),
        (pqbench.dsa, ("ML-KEM-768",), "ML-KEM-768. It has: ML-DSA-44"),
        (pqbench.kem, ("ML-DSA-65",), "ML-DSA-65. It has: ML-KEM-512"),
    ]:
        with pytest.raises(ValueError, match=message):
            call(*arguments)
    assert not dsa.verify(pk[:-1], b"m", signature)
    assert not dsa.verify(pk, b"m", signature + b"\0")
    assert not dsa.verify(pk, b"m", b"")
    assert not dsa.verify(pk, b"m", signature, bytes(256))
