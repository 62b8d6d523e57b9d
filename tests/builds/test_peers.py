"""The logic of installing, with stand-ins for the tools; and the real peers, where installed."""

import os
import shutil
import signal
import subprocess
import tomllib
from pathlib import Path

import pytest
import yaml
from commands import PQBENCH, pqbench

from pqbench.analysis.published import SPEEDUPS
from pqbench.builds import peers
from pqbench.builds.cache import cache_folder
from pqbench.builds.peers import PEER_NAMES, default_peers, installation, peer_manifest
from pqbench.builds.peers.catalogue import KEM_PEER, PEERS
from pqbench.builds.peers.installation import best_compiler_name, run_tool
from pqbench.builds.peers.projects.openssl import find_openssl
from pqbench.errors import MachineError, Unavailable
from pqbench.experiments.migration.preparation import other_kems, peer_kems
from pqbench.resources import PEER_SOURCES
from pqbench.schemes import SCHEMES
from pqbench.schemes.workload import DRAWN_RANDOMNESS
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import VARIANTS

# Read before the session's fixture hides it.
USERS_CACHE = cache_folder()
MIDDLE_SETS = ["ML-KEM-768", "ML-DSA-65"]
CRATE_FILES = {
    "pqcrypto-internals": ["include/fips202.h", "cfiles/fips202.c", "cfiles/keccak4x/four.c"],
    "pqcrypto-mlkem": [
        "pqclean/common/compat.h",
        *(
            f"pqclean/crypto_kem/ml-kem-{size}/{edition}/kem.c"
            for size in (512, 768, 1024)
            for edition in ("clean", "avx2")
        ),
    ],
    "pqcrypto-mldsa": [
        f"pqclean/crypto_sign/ml-dsa-{size}/{edition}/sign.c"
        for size in (44, 65, 87)
        for edition in ("clean", "avx2")
    ],
}


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


@pytest.fixture
def tool(tmp_path, monkeypatch):
    """An empty cache, and a PATH with only the scripts that this fixture is given."""
    monkeypatch.setenv("PQBENCH_CACHE", str(tmp_path / "a user's cache"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.delenv("CC", raising=False)
    monkeypatch.delenv("PQBENCH_OPENSSL", raising=False)
    return lambda name, body: write(tmp_path / "bin" / name, f"#!/bin/sh\n{body}\n").chmod(0o755)


@pytest.fixture
def cargo(tool, tmp_path):
    """Serves empty files in the shape of PQClean's crates. Returns the log of its calls."""
    for crate, files in CRATE_FILES.items():
        for name in files:
            write(tmp_path / crate / name)
    packages = ", ".join(
        f'{{"name": "{crate}", "manifest_path": "{tmp_path / crate}/Cargo.toml"}}'
        for crate in CRATE_FILES
    )
    tool("cargo", f"""echo "$@" >> '{tmp_path}/calls'; echo '{{"packages": [{packages}]}}'""")
    tool("gcc", "echo 'gcc 12.2.0'")
    return tmp_path / "calls"


def installed(name):
    return yaml.safe_load(peers.install(PEERS[name]).read_text())


def test_a_peer_is_fetched_once_from_the_lock_file(cargo):
    assert default_peers() == []
    with pytest.raises(MachineError, match=r"not installed.*pqbench peers install pqclean-avx2$"):
        peer_manifest("pqclean-avx2")
    assert installed("pqclean-avx2") == installed("pqclean-avx2")
    (call,) = cargo.read_text().splitlines()
    assert "--locked" in call
    assert default_peers() == ["pqclean-avx2"]
    assert str(cargo.parent) not in peer_manifest("pqclean-avx2").read_text()
    assert "pqcrypto-mlkem" in pqbench("peers", "list").stdout


@pytest.mark.parametrize("rung", ["o0", "o3-novec", "o3", "lto-novec", "lto"])
def test_pqclean_climbs_our_ladder_with_our_compiler_and_flags(cargo, rung):
    manifest = installed("pqclean-clean" if rung == "o3" else f"pqclean-clean-{rung}")
    assert manifest["cflags"] == [*VARIANTS[rung].flags, "-std=c11"]
    assert "compiler" not in manifest
    assert set(manifest["schemes"]) == (set(SCHEMES) if rung == "o3" else set(MIDDLE_SETS))
    assert set(SPEEDUPS) <= set(manifest["schemes"]["ML-KEM-768"]["symbols"])


def test_a_native_build_takes_the_newest_clang(cargo, tool):
    assert best_compiler_name() == "gcc"
    for name, version in {"clang-9": 9, "clang": 14, "clang-19": 19, "clang-format-20": 20}.items():
        tool(name, f"echo 'Debian clang version {version}.0.1'")
    manifest = installed("pqclean-avx2-native")
    assert (manifest["compiler"], manifest["native"]) == ("clang-19", True)
    assert "-march=native" in manifest["cflags"]
    assert "-march=x86-64-v3" in installed("pqclean-avx2")["cflags"]


@pytest.mark.parametrize("change", ["cpu", "compiler", "shims/pqclean_mlkem.c", "Cargo.lock"])
def test_a_changed_input_outdates_an_installation(cargo, tool, tmp_path, monkeypatch, change):
    sources = shutil.copytree(PEER_SOURCES, tmp_path / "peers")
    for module in (peers, installation):
        monkeypatch.setattr(module, "PEER_SOURCES", sources)
    monkeypatch.setattr(peers, "CPUINFO", write(tmp_path / "cpuinfo", "flags : avx2\n"))
    both = ["pqclean-avx2", "pqclean-avx2-native"]
    for name in both:
        installed(name)
    assert default_peers() == both
    if change == "cpu":
        peers.CPUINFO.write_text("flags : avx2 avx512f\n")
    elif change == "compiler":
        tool("clang-20", "echo 'clang version 20.1.0'")
    else:
        write(sources / change, (sources / change).read_text() + "\n")
    assert default_peers() == (both[:1] if change in ("cpu", "compiler") else [])
    with pytest.raises(MachineError, match="was installed for another"):
        peer_manifest(both[1])


def test_a_killed_installation_is_not_taken_as_finished(cargo, tool):
    working = (cargo.parent / "bin/cargo").read_text()
    tool("cargo", "kill -9 $PPID")
    done = subprocess.run([*PQBENCH, "peers", "install", "pqclean-avx2"], capture_output=True)
    assert done.returncode == -signal.SIGKILL
    assert default_peers() == []
    tool("cargo", working)
    installed("pqclean-avx2")
    assert default_peers() == ["pqclean-avx2"]


def test_each_failure_names_its_cure_and_stops_no_other_peer(tool):
    tool("gcc", "echo 'gcc 12.2.0'")
    tool("cargo", "echo 'error: failed to download' >&2; exit 101")
    names = ["liboqs", "libcrux", "aws-lc", "openssl"]
    reports = pqbench("peers", "install", *names, status=2).stdout.split(": FAILED: ")[1:]
    cures = ["apt install cmake", "rustup", "needs the network", "PQBENCH_OPENSSL"]
    assert all(cure in report for cure, report in zip(cures, reports, strict=True))
    assert "failed to download" in reports[2]
    assert default_peers() == []


def test_openssl_is_skipped_unless_it_is_named(tool):
    assert "openssl: skipped" in pqbench("peers", "install", status=2, PIP_NO_INDEX=1).stdout


def test_a_misspelt_name_installs_nothing(cargo):
    done = pqbench("peers", "install", "pqclean-avx2", "libox", status=2)
    assert "Did you mean 'liboqs'?" in done.stderr
    assert not cargo.exists()


def test_the_users_build_flags_do_not_reach_a_peer(tool, monkeypatch):
    for name in ("CFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_PROFILE_RELEASE_LTO", "CARGO_HOME"):
        monkeypatch.setenv(name, name)
    tool("cargo", "echo $CFLAGS $CARGO_ENCODED_RUSTFLAGS $CARGO_PROFILE_RELEASE_LTO $CARGO_HOME")
    assert run_tool(["cargo"], Path()) == "CARGO_HOME\n"


def test_openssl_is_looked_for_in_order_and_must_have_ml_kem(tool, tmp_path, monkeypatch):
    for version in ("3.0.17", "3.5.1", "3.10.0", "4.0.1"):
        header = f'# define OPENSSL_VERSION_STR "{version}"\n'
        write(tmp_path / version / "include/openssl/opensslv.h", header)
        write(tmp_path / version / "lib/libcrypto.so")
    tool("pkg-config", f"echo '{tmp_path}/3.0.17'")
    with pytest.raises(Unavailable):
        find_openssl()
    write(tmp_path / "3.10.0/bin/openssl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "3.10.0/bin"), prepend=os.pathsep)
    assert find_openssl().version == "3.10.0"
    tool("pkg-config", f"echo '{tmp_path}/3.5.1'")
    assert find_openssl().version == "3.5.1"
    monkeypatch.setenv("PQBENCH_OPENSSL", str(tmp_path / "4.0.1"))
    assert find_openssl().version == "4.0.1"
    monkeypatch.setenv("PQBENCH_OPENSSL", str(tmp_path / "3.0.17"))
    with pytest.raises(MachineError, match="Correct PQBENCH_OPENSSL"):
        find_openssl()


def test_every_pin_is_exact_locked_and_public():
    pins = tomllib.loads((PEER_SOURCES / "Cargo.toml").read_text())["dependencies"]
    for crate, pin in pins.items():
        assert pin["version"] == "=" + installation.crate_version(crate).partition("+")[0]
    packages = tomllib.loads((PEER_SOURCES / "Cargo.lock").read_text())["package"]
    sources = {package["source"] for package in packages if "checksum" in package}
    assert [source.rpartition("/")[2] for source in sources] == ["crates.io-index"]


@pytest.mark.parametrize("name", [name for name in PEER_NAMES if name != KEM_PEER])
def test_an_installed_peer_passes_the_gate_with_the_code_that_its_name_promises(name, monkeypatch):
    monkeypatch.setenv("PQBENCH_CACHE", str(USERS_CACHE))
    if not peers.installed_manifest(PEERS[name]):
        pytest.skip(f"not installed: pqbench peers install {name}")
    toolchain = Toolchain()
    if reason := toolchain.cannot_run(name):
        pytest.skip(reason)
    verification = toolchain.verify(name, MIDDLE_SETS)
    assert verification.skipped is None
    kem, *signatures = verification.builds
    if PEERS[name].project not in ("pqclean", "pqmagic"):
        assert "encaps_checked" in kem.operations
    assert len(signatures) == (PEERS[name].project != "graviola")
    for dsa in signatures:
        assert {"keygen", "sign", "verify"} <= set(dsa.operations)
        # The gate notes a call that does not take its randomness from its argument.
        assert "randomness" not in " ".join(dsa.notes.values())
    for build in verification.builds:
        assert not build.unchecked
        if name in ("pqclean-avx2", "liboqs", "aws-lc", "libcrux", "wolfssl", "graviola"):
            assert "AVX2" in build.instruction_sets
        if not (build.native or PEERS[name].is_from_system):
            assert "AVX-512" not in build.instruction_sets
        for place in (USERS_CACHE, Path.home() / ".cargo", PEER_SOURCES):
            assert str(place) not in build.model_dump_json()


def test_the_installed_other_kems_pass_the_gate_with_their_optimised_code(monkeypatch):
    monkeypatch.setenv("PQBENCH_CACHE", str(USERS_CACHE))
    implementations, missing = peer_kems()
    toolchain = Toolchain(implementations=implementations)
    if reason := missing or toolchain.cannot_run(KEM_PEER):
        pytest.skip(str(reason))
    kems = {kem.scheme: kem for kem in other_kems(implementations)}
    assert [kem.strength for kem in kems.values()] == [128] * 5
    builds = {build.scheme: build for build in toolchain.verify(KEM_PEER, list(kems)).builds}
    assert list(builds) == list(kems)
    assert {"AVX2", "PCLMULQDQ"} <= set(builds["BIKE-L1"].instruction_sets)
    assert {"AVX2", "AES"} <= set(builds["FrodoKEM-640-AES"].instruction_sets)
    for build in builds.values():
        assert build.notes == dict.fromkeys(["keygen", "encaps"], DRAWN_RANDOMNESS)
