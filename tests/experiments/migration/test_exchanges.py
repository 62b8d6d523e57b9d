"""The key exchanges and hybrid encryption, against the standards' sizes and other code."""

from dataclasses import replace

import numpy as np
import pytest
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, x25519
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from kyber_py.ml_kem import ML_KEM_768
from tls import expand_label, extract

from pqbench.builds.build import build
from pqbench.errors import InputError, VariantError
from pqbench.experiments.migration import algorithms
from pqbench.experiments.migration.bridge import blank
from pqbench.experiments.migration.building import bridge_recipe, build_bridge
from pqbench.experiments.migration.parties import Pair, check_exchange, known_primes, written

EXCHANGES = {
    exchange.name: exchange
    for exchange in (
        *algorithms.CLASSICAL,
        algorithms.hybrid("o3"),
        *(algorithms.ml_kem(f"ML-KEM-{size}", "o3") for size in (512, 768, 1024)),
    )
}
# FIPS 203, table 3; SEC 1's uncompressed points; RFC 7748; a modulus; and the sum of two.
SIZES = {
    "ML-KEM-512": (800, 768),
    "ML-KEM-768": (1184, 1088),
    "ML-KEM-1024": (1568, 1568),
    "P-256": (65, 65),
    "P-384": (97, 97),
    "X25519": (32, 32),
    "RSA-2048": (256, 256),
    "RSA-3072": (384, 384),
    "RSA-7680": (960, 960),
    "X25519MLKEM768": (1216, 1120),
}


def array(content):
    return np.frombuffer(content, np.uint8).copy()


def recipient(name):
    """A public key that other code made, and a function from a ciphertext to the secret."""
    if name == "ML-KEM-768":
        ek, dk = ML_KEM_768.keygen()
        return ek, lambda ciphertext: ML_KEM_768.decaps(dk, ciphertext)
    if name == "X25519":
        key, load = x25519.X25519PrivateKey.generate(), x25519.X25519PublicKey.from_public_bytes
        return key.public_key().public_bytes_raw(), lambda share: key.exchange(load(share))
    if name == "X25519MLKEM768":
        (ek, decaps), (point, derive) = recipient("ML-KEM-768"), recipient("X25519")
        return ek + point, lambda both: decaps(both[:-32]) + derive(both[-32:])
    if name == "RSA-2048":
        p, q = known_primes(2048)
        d = pow(65537, -1, (p - 1) * (q - 1))
        return (p * q).to_bytes(256), lambda c: pow(int.from_bytes(c), d, p * q).to_bytes(256)
    key, load = (
        ec.generate_private_key(ec.SECP384R1()),
        ec.EllipticCurvePublicKey.from_encoded_point,
    )
    form = (serialization.Encoding.X962, serialization.PublicFormat.UncompressedPoint)
    point = key.public_key().public_bytes(*form)
    return point, lambda share: key.exchange(ec.ECDH(), load(key.curve, share))


@pytest.mark.parametrize("name", SIZES)
def test_real_outputs_have_the_standards_sizes(parties, name):
    public_key, ciphertext = SIZES[name]
    expected = {"public_key": public_key, "ciphertext": ciphertext, "overhead": ciphertext + 16}
    assert check_exchange(parties, EXCHANGES[name]).items() >= expected.items()


@pytest.mark.parametrize("name", ["ML-KEM-768", "X25519", "X25519MLKEM768", "P-384", "RSA-2048"])
def test_other_code_opens_what_we_seal(parties, name):
    public_key, decapsulate = recipient(name)
    key, sender, message = array(public_key), parties.party(EXCHANGES[name]), array(b"at dawn")
    parties.bridge.call("load", sender, key)
    sealed = blank(SIZES[name][1] + message.size + 16)
    parties.bridge.call(
        "seal", parties.bridge.new("envelope", sender), sealed, message, message.size
    )
    header, body = sealed[: SIZES[name][1]].tobytes(), sealed[SIZES[name][1] :].tobytes()
    secret = extract(bytes(hashes.SHA256.digest_size), decapsulate(header))
    cipher = ChaCha20Poly1305(expand_label(secret, b"key", b"", 32))
    assert cipher.decrypt(expand_label(secret, b"iv", b"", 12), body, header) == b"at dawn"


@pytest.mark.parametrize("name", ["P-256", "X25519", "RSA-2048"])
def test_a_fresh_key_replaces_the_loaded_one(parties, name):
    pair = Pair(parties, EXCHANGES[name])
    before = pair.public_key.copy()
    parties.bridge.call("keygen", pair.owner, pair.public_key)
    assert not np.array_equal(before, pair.public_key)
    parties.bridge.call("load", pair.sender, pair.public_key)
    for _ in range(2):
        pair.send()
        assert np.array_equal(pair.sent, pair.received)


@pytest.mark.parametrize(("name", "byte"), [("P-256", 1), ("ML-KEM-768", 0xFF)])
def test_a_received_key_is_checked(parties, name, byte):
    pair = Pair(parties, EXCHANGES[name])
    pair.public_key[1:] = byte
    arguments = (pair.sender, pair.ciphertext, pair.sent, pair.public_key)
    assert parties.bridge.status("load_and_encaps", *arguments)


def test_sides_that_disagree_are_refused(parties, monkeypatch):
    functions = parties.functions("o3", "ML-KEM-768")
    monkeypatch.setitem(functions, "decaps", parties.functions("o3", "ML-KEM-512")["decaps"])
    with pytest.raises(VariantError, match="disagree on the secret"):
        Pair(parties, EXCHANGES["ML-KEM-768"])


@pytest.mark.parametrize("last", [0x00, 0xFF, 0x01])
def test_a_size_is_that_of_the_output_whatever_its_last_byte(last):
    def write(output):
        output[:12] = last

    assert written(10, write).size == 12


@pytest.mark.parametrize("bits", [2048, 3072, 7680])
def test_the_known_primes_make_a_key_of_full_size(bits):
    p, q = known_primes(bits)
    assert (p * q).bit_length() == bits
    assert all(pow(3, n - 1, n) == 1 and n % 65537 != 1 for n in (p, q))


def test_it_builds_without_warnings(toolchain, parties):
    recipe = bridge_recipe(toolchain.compiler, openssl=True)
    warnings = ("-Wall", "-Wextra", "-Wshadow", "-Wvla", "-Werror")
    assert build(replace(recipe, flags=(*recipe.flags, *warnings))).library.exists()


def test_headers_that_do_not_serve_leave_the_rest(toolchain, tmp_path, monkeypatch):
    monkeypatch.setenv("PQBENCH_LIBCRYPTO", str(tmp_path))
    with pytest.raises(InputError, match="has no include/openssl"):
        build_bridge(toolchain.compiler)
    (tmp_path / "include/openssl").mkdir(parents=True)
    (tmp_path / "include/openssl/evp.h").write_text("#include <openssl/absent.h>\n")
    built, missing = build_bridge(toolchain.compiler)
    assert "headers were not found" in missing.reason
    assert "libssl-dev" in missing.cure
    assert {"run_threads", "new_kem"} <= built.recipe.symbols.keys()
    assert "new_rsa" not in built.recipe.symbols
