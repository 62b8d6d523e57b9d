"""libcrux, compiled with our Rust shim into an object file for each family of schemes."""

from pqbench.builds.peers.installation import (
    CRATE_FILES,
    Installation,
    ManifestKeys,
    crate_versions,
    prepared_symbols,
    rust_toolchain,
    shim_symbols,
)

OWN_FILES = CRATE_FILES
_CALLS = ("keygen", "encaps", "decaps", "encaps_checked", "decaps_checked")

toolchain = rust_toolchain


def install(installation: Installation) -> ManifestKeys:
    kem, dsa = _compile(installation, "libcrux-mlkem"), _compile(installation, "libcrux-mldsa")
    return {
        "description": f"libcrux's AVX2 code: {installation.rust_settings}",
        "version": crate_versions("libcrux-ml-kem", "libcrux-ml-dsa"),
        "schemes": installation.schemes(
            mlkem=lambda size: {"sources": [kem], "symbols": _mlkem_symbols(size)},
            mldsa=lambda size: {"sources": [dsa], "symbols": shim_symbols("mldsa", size)},
        ),
    }


def _mlkem_symbols(size: str) -> dict[str, str]:
    """Its ML-DSA has no unpacked keys."""
    return shim_symbols("mlkem", size, _CALLS) | prepared_symbols("mlkem", size)


def _compile(installation: Installation, feature: str) -> str:
    """One family alone, so that the other's calls of SHA-3 do not change what is inlined."""
    installation.fetch_crates(feature)
    return installation.rust_object(feature)
