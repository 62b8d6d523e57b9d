"""liboqs, built by its own CMake files from the crate that packages it."""

import os
import re
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path

from pqbench.builds.peers.installation import (
    BOUND_ON_Z_ADDED,
    Installation,
    ManifestKeys,
    add_bound_on_z,
    always_checked,
    compiler_for,
    compiler_setting,
    crate_version,
    find_tool,
    fixed_toolchain,
    prefixed,
    run_tool,
    shim_symbols,
)
from pqbench.builds.recipe import LAYOUT_FLAGS
from pqbench.schemes.other_kem import KemSizes
from pqbench.schemes.other_signature import SignatureSizes

OWN_FILES = (
    "Cargo.lock",
    "shims/peer.h",
    "shims/randomised_mldsa.c",
    "shims/liboqs_random.c",
    "shims/liboqs_signature.c",
)
_ALGORITHMS = (
    *(f"KEM_ml_kem_{size}" for size in (512, 768, 1024)),
    *(f"SIG_ml_dsa_{size}" for size in (44, 65, 87)),
)

# Its public encapsulation takes no randomness, so we call what the public functions forward to.
# These exist only if the x86-64 back end was built.
_MLKEM_FUNCTIONS = {"keygen": "keypair_derand", "encaps": "enc_derand", "decaps": "dec"}
# The lowest level of each, with liboqs's identifier.
_OTHER_KEMS = {
    "BIKE-L1": "bike_l1",
    "FrodoKEM-640-AES": "frodokem_640_aes",
    "HQC-128": "hqc_128",
    "sntrup761": "ntruprime_sntrup761",
    "Classic-McEliece-348864": "classic_mceliece_348864",
}
_KEM_FUNCTIONS = {"keygen": "keypair", "encaps": "encaps", "decaps": "decaps"}
toolchain = fixed_toolchain


def install(installation: Installation) -> ManifestKeys:
    find_tool("cmake")
    source = installation.fetch_crates("liboqs")["oqs-sys"] / "liboqs"
    if installation.peer.edition == "kems":
        algorithms = [*(f"KEM_{name}" for name in _OTHER_KEMS.values()), "SIG_falcon_512"]
        built = _build(installation, source, algorithms)
        schemes = {name: _other_kem(source, theirs) for name, theirs in _OTHER_KEMS.items()}
        schemes["Falcon-512"] = _other_signature(source, "falcon_512")
    else:
        installation.keep(source, "scratch/liboqs")
        source = installation.scratch / "liboqs"
        for file in source.glob("src/sig/ml_dsa/*_avx2/sign.c"):
            add_bound_on_z(file)
        built = _build(installation, source, _ALGORITHMS)
        schemes = installation.schemes(mlkem=_mlkem, mldsa=_mldsa)
    return built | {"schemes": schemes}


def _build(installation: Installation, source: Path, algorithms: Iterable[str]) -> ManifestKeys:
    """Keeps the archive, and returns what the manifest says of it."""
    peer, scratch = installation.peer, installation.scratch
    extensions = [flag for flag in peer.flags if not flag.startswith(("-O", "-march="))]
    target = " ".join([f"-march={peer.cpu}", *extensions])
    settings = {
        "CMAKE_BUILD_TYPE": "Release",
        "CMAKE_C_COMPILER": compiler_for(peer).path,
        "CMAKE_C_FLAGS": " ".join([*LAYOUT_FLAGS, *extensions]),
        "OQS_BUILD_ONLY_LIB": "ON",
        "OQS_MINIMAL_BUILD": ";".join(algorithms),
        # Off by default; the list above then decides.
        "OQS_ENABLE_KEM_HQC": "ON",
        # For one CPU, with no dispatch at run time.
        "OQS_DIST_BUILD": "OFF",
        "OQS_OPT_TARGET": peer.cpu,
        "OQS_USE_OPENSSL": "OFF",
    }
    options = [f"-D{name}={value}" for name, value in settings.items()]
    run_tool(["cmake", "-S", str(source), "-B", ".", *options], scratch)
    run_tool(["cmake", "--build", ".", "--target", "oqs", f"-j{os.cpu_count()}"], scratch)
    installation.keep(scratch / "lib/liboqs.a", "liboqs.a")
    return {
        "description": f"liboqs: CMake's Release build, {target}",
        "version": crate_version("oqs-sys").partition("+liboqs-")[2],
        # The record must name the compiler that made the archive, whatever the study's is.
        "compiler": compiler_setting(peer),
        **installation.c_settings(),
        "sources": ["liboqs.a"],
        "ldflags": ["-pthread"],
    }


def _other_kem(source: Path, name: str) -> ManifestKeys:
    """Its headers give the sizes, and its constructor the level."""
    text = "".join(path.read_text() for path in sorted(source.glob("src/kem/*/kem_*.[ch]")))
    prefix = f"OQS_KEM_{name}_"

    def number_after(pattern: str) -> int:
        return int(re.findall(rf"{pattern} (\d+)", text, re.DOTALL)[0])

    return {
        "sources": ["shims/liboqs_random.c"],
        "sizes": {
            s.name: number_after(f"#define {prefix}length_{s.name}") for s in fields(KemSizes)
        },
        "level": number_after(rf"{prefix}new\(void\) {{.*?claimed_nist_level ="),
        "symbols": prefixed(prefix, _KEM_FUNCTIONS),
    }


def _other_signature(source: Path, name: str) -> ManifestKeys:
    """Its headers give the sizes."""
    text = "".join(path.read_text() for path in sorted(source.glob("src/sig/*/sig_*.h")))
    prefix = f"OQS_SIG_{name}_"
    return {
        "sources": ["shims/liboqs_random.c", "shims/liboqs_signature.c"],
        "defines": {"PEER_VERIFY": f"{prefix}verify"},
        "sizes": {
            size.name: int(re.findall(rf"#define {prefix}length_{size.name} (\d+)", text)[0])
            for size in fields(SignatureSizes)
        },
        "symbols": prefixed(prefix, {"keygen": "keypair", "sign": "sign"})
        | {"verify": "pqb_peer_verify"},
    }


def _mlkem(size: str) -> ManifestKeys:
    symbols = prefixed(f"PQCP_MLKEM_NATIVE_MLKEM{size}_X86_64_", _MLKEM_FUNCTIONS)
    return {"symbols": always_checked(symbols), "wipes": True}


def _mldsa(size: str) -> ManifestKeys:
    theirs = f"pqcrystals_ml_dsa_{size}_avx2_"
    return {
        "sources": ["shims/randomised_mldsa.c"],
        "defines": {
            "PEER_SET": size,
            "PEER_RANDOMBYTES": "OQS_randombytes",
            **prefixed(theirs, {"PEER_KEYGEN": "keypair", "PEER_SIGN": "signature"}),
        },
        "symbols": shim_symbols("mldsa", size, ["keygen", "sign"]) | {"verify": f"{theirs}verify"},
        "notes": {"verify": BOUND_ON_Z_ADDED},
    }
