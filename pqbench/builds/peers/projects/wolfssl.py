"""wolfSSL, from the crate that packages it. The manifest compiles only what the schemes reach."""

import re

from pqbench.builds.peers.installation import (
    Installation,
    ManifestKeys,
    always_checked,
    prepared_symbols,
    shim_symbols,
    source_toolchain,
)
from pqbench.resources import PEER_SOURCES

OWN_FILES = ("Cargo.lock", "shims/peer.h", "shims/wolfssl_*")
_SOURCES = "wolfcrypt/src"
# Keccak, and the CPU detection that switches the assembly on.
_COMPILED = ("sha3.c", "sha3_asm.S", "cpuid.c", "wc_port.c")
_MLKEM, _MLDSA = ("wc_mlkem_poly.c", "wc_mlkem_asm.S"), ("wc_mldsa_asm.S",)
_INCLUDED = ("wc_mlkem.c", "wc_mldsa.c", "misc.c")

toolchain = source_toolchain


def install(installation: Installation) -> ManifestKeys:
    source = installation.fetch_crates("wolfssl")["wolfssl-sys"] / "wolfssl-src"
    for part in ("wolfssl", "LICENSING", *_paths(*_COMPILED, *_MLKEM, *_MLDSA, *_INCLUDED)):
        installation.keep(source / part, part)
    installation.keep(PEER_SOURCES / "shims/wolfssl_settings.h", "user_settings.h")
    header = (source / "wolfssl/version.h").read_text()
    native = installation.peer.native
    # Otherwise it takes AVX-512 wherever the CPU has it, whatever -march says.
    narrow = {} if native else {"NO_AVX512_SUPPORT": 1}
    return {
        "description": f"wolfSSL, with its {'widest' if native else 'AVX2'} assembly",
        "version": re.findall(r'LIBWOLFSSL_VERSION_STRING "(.*)"', header)[0],
        **installation.c_settings("-fdata-sections"),
        "sources": _paths(*_COMPILED),
        "include": ["."],
        "defines": {"WOLFSSL_USER_SETTINGS": 1} | narrow,
        "wipes": True,
        "schemes": installation.schemes(mlkem=_mlkem, mldsa=_mldsa),
    }


def _paths(*names: str) -> list[str]:
    return [f"{_SOURCES}/{name}" for name in names]


def _mlkem(size: str) -> ManifestKeys:
    return {
        "sources": [*_paths(*_MLKEM), "shims/wolfssl_mlkem*.c"],
        "defines": {"PEER_SET": size, "WOLFSSL_HAVE_MLKEM": 1},
        "symbols": always_checked(shim_symbols("mlkem", size)) | prepared_symbols("mlkem", size),
    }


def _mldsa(size: str) -> ManifestKeys:
    return {
        "sources": [*_paths(*_MLDSA), "shims/wolfssl_mldsa*.c"],
        "defines": {"PEER_SET": size, "WOLFSSL_HAVE_MLDSA": 1},
        "symbols": shim_symbols("mldsa", size) | prepared_symbols("mldsa", size),
    }
