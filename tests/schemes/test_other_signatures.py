"""A signature scheme that only its manifest describes."""

import json
import shutil

import pytest
import yaml
from commands import ROOT, pqbench

from pqbench.builds.drafting import draft
from pqbench.builds.implementations import resolve
from pqbench.timing.toolchain import Toolchain

TOY = ROOT / "examples/toy_signature"
# The file to edit, its text, what replaces that, and what the check must say.
FAULTS = [
    ("toy.c", "return -wrong;", "return 0;", "under another key"),
    ("toy.c", "return -wrong;", "return -1;", "refuses a signature"),
    ("toy.c", "return -wrong;", "return siglen < CRYPTO_BYTES ? 0 : -wrong;", "half a signature"),
    ("toy.c", "bit < DIGEST_BITS && !wrong", "bit < DIGEST_BITS - 1 && !wrong", "damaged"),
    ("toy.c", "hash(m, mlen)", "hash(m, 32)", "longer message"),
    ("toy.c", "hash(m, mlen)", "hash(m + 1, mlen - 1)", "another message"),
    ("toy.c", "*siglen = CRYPTO_BYTES;", "", "a length of 0"),
    ("toy.c", "randombytes(sk,", "memset(sk, 1,", "same public key"),
    ("pqbench.yaml", "signature: 256", "signature: 200", "at least 25"),
    ("pqbench.yaml", "public_key: 512", "public_key: 600", "only 512"),
]


@pytest.mark.parametrize(("file", "old", "new", "reason"), FAULTS)
def test_a_faulty_scheme_is_refused(tmp_path, file, old, new, reason):
    folder = shutil.copytree(TOY, tmp_path / "toy")
    text = (folder / file).read_text()
    assert old in text
    (folder / file).write_text(text.replace(old, new))
    (toy,) = resolve([str(folder)])
    skipped = Toolchain(implementations=[toy]).verify(toy.name, ["Toy-Lamport"]).skipped
    assert skipped.failed
    assert reason in skipped.reason


def test_init_drafts_the_manifest_from_api_h():
    drafted, written = draft(TOY)[0], (TOY / "pqbench.yaml").read_text()
    assert yaml.safe_load(drafted)["schemes"] == yaml.safe_load(written)["schemes"]


def test_it_is_measured_and_its_signing_by_the_mean():
    said = pqbench(
        "measure", TOY, f"{TOY}+-O1", "--processes", "1", "--message-size", "99", "--json"
    )
    found = json.loads(said.stdout)
    assert [row["operation"] for row in found["comparisons"]] == ["keygen", "sign", "verify"]
    assert "For sign, a process's centre is its mean" in said.stderr
