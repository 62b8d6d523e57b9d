"""PQClean, from the crates that package it. The manifest compiles the sources."""

from pqbench.builds.peers.installation import (
    BOUND_ON_Z_ADDED,
    Installation,
    ManifestKeys,
    add_bound_on_z,
    crate_versions,
    prefixed,
    shim_symbols,
    source_toolchain,
)
from pqbench.schemes import SCHEMES

OWN_FILES = ("Cargo.lock", "shims/peer.h", "shims/pqclean_*", "shims/randomised_mldsa.c")
_FOLDERS = {"mlkem": "pqclean/crypto_kem", "mldsa": "pqclean/crypto_sign"}
_MLKEM_FUNCTIONS = {
    "ntt": "poly_ntt",
    "invntt": "poly_invntt_tomont",
    "basemul": "polyvec_basemul_acc_montgomery",
    "frommsg": "poly_frommsg",
    "tomsg": "poly_tomsg",
    "poly_compress": "poly_compress",
    "poly_decompress": "poly_decompress",
    "polyvec_compress": "polyvec_compress",
    "polyvec_decompress": "polyvec_decompress",
    "gen_a": "gen_matrix",
    "noise": "poly_getnoise_eta1",
    "noise_eta2": "poly_getnoise_eta2",
    "indcpa_keygen": "indcpa_keypair_derand",
    "indcpa_enc": "indcpa_enc",
    "indcpa_dec": "indcpa_dec",
    "keygen": "crypto_kem_keypair_derand",
    "encaps": "crypto_kem_enc_derand",
    "decaps": "crypto_kem_dec",
}
_REDUCES = "ends with a reduction, which the AVX2 code and ours leave to the caller"
_MLKEM_NOTES = {"clean": {"ntt": _REDUCES, "basemul": _REDUCES}, "avx2": {}}
_MLDSA_FUNCTIONS = {
    "ntt": "poly_ntt",
    "invntt": "poly_invntt_tomont",
    "pointwise": "polyvecl_pointwise_acc_montgomery",
    "power2round": "poly_power2round",
    "decompose": "poly_decompose",
    "make_hint": "poly_make_hint",
    "use_hint": "poly_use_hint",
    "pack_z": "polyz_pack",
    "unpack_z": "polyz_unpack",
    "pack_w1": "polyw1_pack",
    "expand_a": "polyvec_matrix_expand",
    "challenge": "poly_challenge",
    "verify": "crypto_sign_verify_ctx",
}
_MLDSA_DRAWING = {"PEER_KEYGEN": "crypto_sign_keypair", "PEER_SIGN": "crypto_sign_signature_ctx"}
_NOT_NEGATIVE = "leaves it to the caller to add q to negative coefficients, which ours does itself"

toolchain = source_toolchain


def install(installation: Installation) -> ManifestKeys:
    crates, edition = installation.fetch_crates("pqclean"), installation.peer.edition
    # The crates link this Keccak, not the one in pqclean/common, which allocates its states.
    installation.keep(crates["pqcrypto-internals"] / "include", "common")
    installation.keep(crates["pqcrypto-internals"] / "cfiles/fips202.c", "common/fips202.c")
    installation.keep(crates["pqcrypto-mlkem"] / "pqclean/common/compat.h", "common/compat.h")
    if edition == "avx2":
        installation.keep(crates["pqcrypto-internals"] / "cfiles/keccak4x", "keccak4x")
    schemes = installation.schemes(
        mlkem=lambda size: _mlkem(size, edition), mldsa=lambda size: _mldsa(size, edition)
    )
    for scheme in schemes:
        family, name = SCHEMES[scheme].family, scheme.lower()
        installation.keep(crates[f"pqcrypto-{family}"] / _FOLDERS[family] / name / edition, name)
        if (family, edition) == ("mldsa", "avx2"):
            add_bound_on_z(installation.folder / name / "sign.c")
    return {
        "description": f"PQClean's {'AVX2' if edition == 'avx2' else 'portable'} code",
        "version": crate_versions("pqcrypto-mlkem", "pqcrypto-mldsa"),
        **installation.c_settings("-std=c11"),
        "sources": ["shims/pqclean_common.c"],
        "include": ["common"],
        "defines": {f"PEER_{edition.upper()}": 1},
        "schemes": schemes,
    }


def _mlkem(size: str, edition: str) -> ManifestKeys:
    four_way = ["keccak4x/*.c"] if edition == "avx2" else []
    return {
        "sources": [*four_way, f"ml-kem-{size}/*.[cS]", "shims/pqclean_mlkem.c"],
        "include": [f"ml-kem-{size}"],
        "defines": {"PEER_SET": size},
        "symbols": {
            **prefixed(f"PQCLEAN_MLKEM{size}_{edition.upper()}_", _MLKEM_FUNCTIONS),
            **shim_symbols("mlkem", size, ["noise_batch", "noise_keygen"]),
            "keccak": "peer_keccak",
        },
        "notes": dict(_MLKEM_NOTES[edition]),
    }


def _mldsa(size: str, edition: str) -> ManifestKeys:
    theirs = f"PQCLEAN_MLDSA{size}_{edition.upper()}_"
    return {
        "sources": [f"ml-dsa-{size}/*.[cS]", "shims/pqclean_mldsa.c", "shims/randomised_mldsa.c"],
        "include": [f"ml-dsa-{size}"],
        "defines": {
            "PEER_SET": size,
            "PEER_RANDOMBYTES": "PQCRYPTO_RUST_randombytes",
            **prefixed(theirs, _MLDSA_DRAWING),
        },
        "symbols": {
            **prefixed(theirs, _MLDSA_FUNCTIONS),
            **shim_symbols("mldsa", size, ["expand_s", "expand_mask", "keygen", "sign"]),
            "keccak": "peer_keccak",
        },
        "notes": dict.fromkeys(("power2round", "decompose", "use_hint"), _NOT_NEGATIVE)
        | ({"verify": BOUND_ON_Z_ADDED} if edition == "avx2" else {}),
    }
