"""AWS-LC, from the crate that packages it. The manifest compiles only what the schemes reach."""

import re

from pqbench.builds.peers.installation import (
    Installation,
    ManifestKeys,
    always_checked,
    shim_symbols,
    source_toolchain,
)

OWN_FILES = ("Cargo.lock", "shims/peer.h", "shims/awslc_*")
_S2N_BIGNUM = "third_party/s2n-bignum/s2n-bignum-imported"
# Keccak, the CPU detection that switches the assembly on, and the wiping of secrets.
_COMMON_SOURCES = (
    f"{_S2N_BIGNUM}/x86_att/sha3/sha3_keccak_f1600.S",
    f"{_S2N_BIGNUM}/x86_att/sha3/sha3_keccak4_f1600_alt.S",
    "crypto/crypto.c",
    "crypto/mem.c",
    "shims/awslc_common.c",
)
_MLKEM_ASSEMBLY = "crypto/fipsmodule/ml_kem/mlkem/native/x86_64/src/*.S"
_MLDSA_ASSEMBLY = "crypto/fipsmodule/ml_dsa/mldsa/native/x86_64/src/*.S"
_RELEASE_DEFINES = ("NDEBUG", "BORINGSSL_IMPLEMENTATION", "S2N_BN_HIDE_SYMBOLS")

toolchain = source_toolchain


def install(installation: Installation) -> ManifestKeys:
    source = installation.fetch_crates("aws-lc")["aws-lc-sys"] / "aws-lc"
    for part in ("crypto", "include", "third_party/s2n-bignum"):
        installation.keep(source / part, part)
    header = (source / "include/openssl/base.h").read_text()
    return {
        "description": "AWS-LC, with mlkem-native, mldsa-native and s2n-bignum; not in FIPS mode",
        "version": re.findall(r'AWSLC_VERSION_NUMBER_STRING "(.*)"', header)[0],
        **installation.c_settings("-std=gnu11", "-fdata-sections"),
        "sources": list(_COMMON_SOURCES),
        "include": [".", "include", f"{_S2N_BIGNUM}/include"],
        "defines": dict.fromkeys(_RELEASE_DEFINES, 1),
        "wipes": True,
        "schemes": installation.schemes(mlkem=_mlkem, mldsa=_mldsa),
    }


def _mlkem(size: str) -> ManifestKeys:
    return {
        "sources": [_MLKEM_ASSEMBLY, "shims/awslc_mlkem.c"],
        "defines": {"PEER_SET": size},
        "symbols": always_checked(shim_symbols("mlkem", size)),
    }


def _mldsa(size: str) -> ManifestKeys:
    return {
        "sources": [_MLDSA_ASSEMBLY, "shims/awslc_mldsa.c"],
        "defines": {"PEER_SET": size},
        "symbols": shim_symbols("mldsa", size),
    }
