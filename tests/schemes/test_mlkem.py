"""Every variant, and the model, against NIST's answers and against kyber-py."""

import random

import pytest
from acvp import accepts, check_kem
from kyber_py import ml_kem

import pqbench
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.schemes.mlkem.checks import KNOWN_ANSWERS, known_answer_digest
from pqbench.schemes.mlkem.model import Model


class KyberPy:
    def __init__(self, scheme):
        kem = getattr(ml_kem, scheme.replace("-", "_"))
        self.keygen, self.encaps = kem._keygen_internal, kem._encaps_internal
        self.decaps = kem._decaps_internal


@pytest.fixture(params=list(PARAMETERS))
def scheme(request):
    return request.param


def test_acvp(variant, scheme):
    check_kem(pqbench.kem(scheme, variant=variant), scheme)


def agrees_with_kyber_py(kem, scheme, seed):
    oracle, rng = KyberPy(scheme), random.Random(seed)
    for _ in range(8):
        d, z, m = (rng.randbytes(32) for _ in range(3))
        ek, dk = kem.keygen(d, z)
        assert (ek, dk) == oracle.keygen(d, z)
        secret, c = kem.encaps(ek, m)
        assert (secret, c) == oracle.encaps(ek, m)
        assert kem.decaps(dk, c) == secret
        flipped = (int.from_bytes(c) ^ 1 << rng.randrange(8 * len(c))).to_bytes(len(c))
        for wrong in (flipped, rng.randbytes(len(c))):
            assert kem.decaps(dk, wrong) == oracle.decaps(dk, wrong) != secret


def test_variants_agree_with_kyber_py(variant, scheme):
    agrees_with_kyber_py(pqbench.kem(scheme, variant=variant), scheme, variant)


def test_the_model_agrees_with_kyber_py(scheme):
    agrees_with_kyber_py(Model(PARAMETERS[scheme]), scheme, "model")


def test_the_known_answers_are_kyber_pys(scheme):
    assert known_answer_digest(KyberPy(scheme)) == KNOWN_ANSWERS[scheme]


def test_every_coefficient_of_ek_is_checked(variant):
    kem = pqbench.kem("ML-KEM-512", variant=variant)
    for position in range(512):
        for value, valid in [(3328, True), (3329, False)]:
            ek = (value << 12 * position).to_bytes(800, "little")
            assert accepts(kem.encaps, ek, bytes(32)) == valid


def test_bad_keys_and_lengths_are_value_errors():
    kem = pqbench.kem("ml-kem-768", variant="o3")
    ek, dk = kem.keygen(bytearray(32), bytes(32))
    _, c = kem.encaps(ek, bytes(32))
    for call, arguments, message in [
        (kem.keygen, (bytes(31), bytes(33)), "d of ML-KEM-768 must be 32 bytes, not 31"),
        (kem.keygen, (32, bytes(32)), "must be bytes, not int"),
        (kem.encaps, (ek + b"\0", bytes(32)), "1184 bytes"),
        (kem.encaps, (ek, b""), "m of"),
        (kem.decaps, (dk, c[:-1]), "1088 bytes"),
        (kem.decaps, (dk[:-64] + bytes(64), c), "hash"),
        (pqbench.kem, ("ML-KEM-786",), "Did you mean 'ML-KEM-768'"),
        (pqbench.kem, ("ML-KEM-768", "avx"), "Did you mean 'avx2'"),
    ]:
        with pytest.raises(ValueError, match=message):
            call(*arguments)
