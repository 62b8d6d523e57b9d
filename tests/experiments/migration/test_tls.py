"""Real handshakes and signatures: with the system's OpenSSL, and with conda-forge's."""

import json
import shutil
import subprocess
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from commands import ROOT, SNAKEMAKE, pqbench, run

from pqbench import load
from pqbench.cli import tls as command
from pqbench.config import Config
from pqbench.errors import VariantError
from pqbench.experiments.migration.bridge import Bridge
from pqbench.experiments.migration.building import bridge_target, build_bridge
from pqbench.experiments.migration.parties import Parties
from pqbench.experiments.tls.analysis import analyse
from pqbench.experiments.tls.measuring import TLS
from pqbench.experiments.tls.suites import Suite
from pqbench.experiments.tls.task import Endpoints, check
from pqbench.timing.sampler import Sampler, Sampling

pytestmark = pytest.mark.xdist_group("tls")
TINY = "run: a\nprofile: quick\nvariants: [o3]\nprocesses: 1\nrounds: 2\nsamples_per_round: 1\n"
POST_QUANTUM = "X25519MLKEM768 + ML-DSA-65"


@pytest.fixture(scope="module")
def bridge(toolchain):
    built, no_openssl = build_bridge(toolchain.compiler, TLS)
    if no_openssl:
        pytest.skip(str(no_openssl))
    return Bridge(toolchain.harness, bridge_target(built))


@pytest.fixture(scope="module")
def recent_openssl(tmp_path_factory):
    if not shutil.which("micromamba"):
        pytest.skip("there is no micromamba, to get an OpenSSL with post-quantum algorithms")
    prefix = tmp_path_factory.mktemp("conda") / "openssl"
    command = ["micromamba", "create", "-qy", "-p", prefix, "-c", "conda-forge", "openssl>=3.5"]
    if subprocess.run(command, capture_output=True, check=False).returncode:
        pytest.skip("micromamba could not install OpenSSL")
    return prefix


def sizes(bridge, *suite):
    return check(Parties(bridge, [], system_coins=False), Suite(*suite))


def test_the_bytes_follow_the_group_and_the_certificates(bridge):
    usual, curve = sizes(bridge, "X25519", "Ed25519"), sizes(bridge, "P-256", "Ed25519")
    assert curve["server_bytes"] - usual["server_bytes"] == 65 - 32
    # Two keys and three signatures.
    assert sizes(bridge, "X25519", "RSA-2048")["server_bytes"] > usual["server_bytes"] + 5 * 192
    assert sizes(bridge, "X25519", "Ed25519", True)["server_bytes"] < 300


def test_what_the_library_lacks_is_named(bridge):
    with pytest.raises(VariantError, match="group X9999"):
        sizes(bridge, "X9999", "Ed25519")
    with pytest.raises(VariantError, match="Ed9999 certificates"):
        sizes(bridge, "X25519", "Ed9999")


@pytest.mark.parametrize("asked", [Suite("P-256", "Ed25519"), Suite("X25519", "ECDSA-256")])
def test_a_handshake_of_another_suite_is_refused(bridge, asked):
    endpoints = Endpoints(bridge)
    with pytest.raises(VariantError, match="negotiated"):
        endpoints.shake(asked, *endpoints.connections(Suite("X25519", "Ed25519"), 1))


def test_a_wrong_prefix_is_refused_whatever_else_is_set(tmp_path):
    said = pqbench("tls", "--openssl", tmp_path, status=2, PQBENCH_LIBCRYPTO="none").stderr
    assert "--openssl" in said
    assert "PQBENCH_OPENSSL" in pqbench("tls", status=2, PQBENCH_OPENSSL=tmp_path).stderr
    said = pqbench("tls", status=2, PQBENCH_LIBCRYPTO="none", PQBENCH_OPENSSL=tmp_path).stderr
    assert "libssl-dev" in said


def test_the_command_gives_the_rows_that_the_systems_openssl_has(bridge, monkeypatch, capsys):
    monkeypatch.setattr(command, "Config", lambda: Config(processes=1, rounds=2))
    command.tls(None, as_json=False)
    assert "X25519 + RSA-2048" in capsys.readouterr().out
    command.tls(None, as_json=True)
    found = json.loads(capsys.readouterr().out)
    assert found["openssl"] == bridge.openssl_version
    is_recent = tuple(map(int, found["openssl"].split(".")[:2])) >= (3, 5)
    assert len(found["suites"]) == (28 if is_recent else 8)
    assert bool(found["skipped"]) != is_recent
    first = found["suites"][0]
    assert (first["group"], first["signature"], first["resumed"]) == ("X25519", "ECDSA-256", False)
    assert first["server_per_second"] > 0
    assert first["low"] is first["high"] is None  # One process gives no interval.
    assert first["estimated_server_per_second"] is None


def test_the_targets_have_the_post_quantum_rows(recent_openssl, tmp_path):
    toy = json.dumps(str(ROOT / "examples/toy_signature"))
    (tmp_path / "config.yaml").write_text(TINY.replace("[o3]", f"[o3, {toy}]"))
    run(SNAKEMAKE, "tls", "signatures", cwd=tmp_path, PQBENCH_OPENSSL=recent_openssl)
    suites = pd.read_csv(tmp_path / "figures/a/tls.csv").set_index("scheme")
    assert len(suites) == 28
    assert suites.loc[POST_QUANTUM, "exceeds_initial_window"]
    assert not suites.loc["X25519MLKEM768 + ECDSA-256", "exceeds_initial_window"]
    # ML-KEM-768's ciphertext; ECDSA's signatures vary by a few bytes, and Ed25519's do not.
    answers = suites["server_bytes"]
    assert answers["X25519MLKEM768 + Ed25519"] - answers["X25519 + Ed25519"] == 1088
    signers = pd.read_csv(tmp_path / "figures/a/signatures_table.csv")
    assert {"Ed25519", "RSA-2048", "SLH-DSA-SHA2-128s", "Toy-Lamport"} <= set(signers["scheme"])
    ours, theirs = (
        set(rows[["public_key", "signature"]].itertuples(index=False))
        for _, rows in signers[signers["scheme"] == "ML-DSA-65"].groupby("variant")
    )
    assert ours == theirs == {(1952, 3309)}
    assert POST_QUANTUM in (tmp_path / "paper/build/a/migration/report.html").read_text()


def test_the_estimate_swaps_the_calls_whatever_the_luck_of_the_attempts():
    stored = load(ROOT / "data/reference/tls")
    raw, rng = stored.raw, np.random.default_rng(0)
    is_theirs = raw["variant"] == "openssl"
    signs = raw["scheme"].str.contains("ML-DSA") & is_theirs
    signs &= raw["operation"].isin(["server_respond", "sign_prepared"])
    usual = {"server_respond": 3000, "server_accept": 200, "encaps_checked": 500}
    ticks = raw["operation"].astype(str).map(usual).fillna(1000).where(is_theirs, 100)
    ticks += signs * 9000 * (rng.geometric(0.4, len(raw)) - 1)
    timer = stored.setup.timer
    steady = tuple(each.model_copy(update={"timer": timer}) for each in stored.processes)
    setup = stored.setup.model_copy(update={"probes": None})
    made = replace(stored, raw=raw.assign(elapsed=ticks), processes=steady, setup=setup)
    rates = analyse(made)["suites"].set_index("scheme")["estimated_server_per_second"]
    assert timer.rate_hz / rates[POST_QUANTUM] == pytest.approx(3200 - 1000 - 500 + 200)
    assert timer.rate_hz / rates["MLKEM768, resumed"] == pytest.approx(3200 - 500 + 100)
    assert np.isnan(rates["X25519 + RSA-2048"])


def test_a_pool_rotates_beside_one_of_a_single_input():
    def visit(size):
        inputs = SimpleNamespace(calls=range(size))
        return SimpleNamespace(
            benchmark=SimpleNamespace(scheme="", operation="", layout=0, inputs=inputs)
        )

    sampler = Sampler.__new__(Sampler)
    vars(sampler).update(_rng=Random(0), sampling=Sampling(1, 1, "ticks", 0))
    one, many = visit(1), visit(512)
    rounds = list(sampler.shuffled_rounds([one, many], 20))
    assert {first for _, first, each in rounds if each is one} == {0}
    assert len({first for _, first, each in rounds if each is many}) > 15
