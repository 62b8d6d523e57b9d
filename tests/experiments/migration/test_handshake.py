"""A handshake's bytes, followed by other code from the key exchange's secret alone."""

import hashlib

import pytest
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87
from tls import derive_secret, expand_label, extract

from pqbench.experiments.handshake.task import Session
from pqbench.experiments.migration import algorithms

SUITES = algorithms.suites(["o3"])
MLDSA = {"ML-DSA-44": ML_DSA_44, "ML-DSA-65": ML_DSA_65, "ML-DSA-87": ML_DSA_87}
# A public key, and a signature where its size is fixed: FIPS 204, table 2.
SIZES = {
    "ML-DSA-44": (1312, 2420),
    "ML-DSA-65": (1952, 3309),
    "ML-DSA-87": (2592, 4627),
    "RSA-2048": (256, 256),
    "ECDSA-256": (65, None),
}


def messages(secret, record):
    cipher = AESGCM(expand_label(secret, b"key", b"", 16))
    text = cipher.decrypt(expand_label(secret, b"iv", b"", 12), record[5:], record[:5])
    while len(text) > 1:
        end = 4 + int.from_bytes(text[1:4])
        yield text[:end]
        text = text[end:]
    assert text == b"\x16"


def finished(secret, transcript):
    key = expand_label(secret, b"finished", b"")
    return b"\x14\0\0\x20" + extract(key, hashlib.sha256(transcript).digest())


def verify(name, key, signature, content):
    if name in MLDSA:
        assert MLDSA[name].verify(key, content, signature)
    elif name == "RSA-2048":
        public = rsa.RSAPublicNumbers(65537, int.from_bytes(key)).public_key()
        pss = padding.PSS(padding.MGF1(hashes.SHA256()), 32)
        public.verify(signature, content, pss, hashes.SHA256())
    else:
        public = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), key)
        public.verify(signature, content, ec.ECDSA(hashes.SHA256()))


def test_the_first_secrets_are_those_of_every_handshake():
    """RFC 8448, section 3."""
    early = extract(bytes(32), bytes(32))
    assert early.hex().startswith("33ad0a1c607ec03b")
    assert derive_secret(early, b"derived", b"").hex().startswith("6f2615a108c702c5")


@pytest.mark.parametrize("suite", SUITES, ids=lambda suite: suite.name)
def test_other_code_follows_the_handshake(parties, suite):
    session = Session(parties, suite, Session(parties, suite))
    session.require_refusal()
    session.shake()
    hello, answer, flight, reply = (r.tobytes() for rs in session.records() for r in rs)
    secrets = session.secrets().tobytes()
    shared = secrets[128:][: 64 if suite.exchange.kind == "hybrid" else 32]

    transcript = hello[5:] + answer[5:]
    secret = extract(derive_secret(extract(bytes(32), bytes(32)), b"derived", b""), shared)
    client, server = (derive_secret(secret, s + b" hs traffic", transcript) for s in (b"c", b"s"))
    certificate, proof, server_finished = messages(server, flight)
    key_bytes, signature_bytes = SIZES[suite.signature]
    assert signature_bytes in (None, len(proof) - 4)
    transcript += certificate
    content = b" " * 64 + b"TLS 1.3, server CertificateVerify\0"
    content += hashlib.sha256(transcript).digest()
    verify(suite.signature, certificate[4:][:key_bytes], proof[4:], content)
    assert server_finished == finished(server, transcript + proof)
    transcript += proof + server_finished
    assert list(messages(client, reply)) == [finished(client, transcript)]
    master = extract(derive_secret(secret, b"derived", b""), bytes(32))
    traffic = b"".join(derive_secret(master, s + b" ap traffic", transcript) for s in (b"c", b"s"))
    assert secrets[:128] == 2 * traffic

    session.flights[2][10] ^= 1
    assert parties.bridge.status("server_accept", *session.steps["server_accept"])
    assert parties.bridge.status("public_key_core", session.handle) == 0
