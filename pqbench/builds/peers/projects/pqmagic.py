"""PQMagic's open edition, from its source package on PyPI. The manifest compiles the sources."""

import importlib.util
import sys
import tarfile

from pqbench.builds.peers.installation import (
    NEEDS_NETWORK,
    Installation,
    ManifestKeys,
    prefixed,
    run_tool,
    shim_symbols,
    source_toolchain,
)
from pqbench.resources import PEER_SOURCES

OWN_FILES = ("requirements.txt", "shims/peer.h", "shims/pqmagic_*")
_MLKEM, _MLDSA = "kem/ml_kem/std", "sig/ml_dsa/std"
_MLKEM_FUNCTIONS = {"keygen": "keypair_internal", "encaps": "enc_internal", "decaps": "dec"}

toolchain = source_toolchain


def install(installation: Installation) -> ManifestKeys:
    pip = [sys.executable, "-m", "pip"] if importlib.util.find_spec("pip") else ["pip"]
    pinned = ["--require-hashes", "--no-deps", "-r", str(PEER_SOURCES / "requirements.txt")]
    run_tool(
        [*pip, "download", "--no-binary=pqmagic", *pinned], installation.scratch, hint=NEEDS_NETWORK
    )
    (download,) = installation.scratch.glob("pqmagic-*.tar.gz")
    with tarfile.open(download) as archive:
        # Absent before Python 3.11.4. The pinned hash vouches for the archive either way.
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(installation.scratch)
    release = download.name.removesuffix(".tar.gz")
    for part in ("hash/keccak", "include", "utils", _MLKEM, _MLDSA):
        installation.keep(installation.scratch / release / "pqmagic/PQMagic" / part, part)
    # With SHAKE, its CMake files leave this out too.
    (installation.folder / _MLKEM / "sm3_hash.c").unlink()
    return {
        "description": "PQMagic's open, portable edition, with SHAKE",
        "version": release.replace("-", " "),
        **installation.c_settings(),
        "sources": ["hash/keccak/fips202.c", "utils/randombytes.c"],
        "include": [".", "include", "utils"],
        # Without it, PQMagic hashes with SM3.
        "defines": {"USE_SHAKE": 1},
        "schemes": installation.schemes(mlkem=_mlkem, mldsa=_mldsa),
    }


def _mlkem(size: str) -> ManifestKeys:
    return {
        "sources": [f"{_MLKEM}/*.c"],
        "include": [_MLKEM],
        "defines": {"ML_KEM_MODE": size},
        "symbols": prefixed(f"pqmagic_ml_kem_{size}_std_", _MLKEM_FUNCTIONS),
    }


def _mldsa(size: str) -> ManifestKeys:
    return {
        "sources": [f"{_MLDSA}/*.c", "shims/pqmagic_mldsa.c"],
        "include": [_MLDSA],
        "defines": {"ML_DSA_MODE": size, "PEER_SET": size},
        "symbols": shim_symbols("mldsa", size)
        | {"keygen": f"pqmagic_ml_dsa_{size}_std_keypair_internal"},
    }
