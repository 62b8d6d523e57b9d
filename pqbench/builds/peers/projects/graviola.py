"""graviola's ML-KEM-768, compiled with our Rust shim into an object file."""

import re
from pathlib import Path

from pqbench.builds.peers.installation import (
    CRATE_FILES,
    Installation,
    ManifestKeys,
    always_checked,
    crate_versions,
    prepared_symbols,
    rust_toolchain,
    shim_symbols,
)
from pqbench.resources import PEER_SOURCES

OWN_FILES = CRATE_FILES
_HAS_AVX512 = re.compile(r'is_x86_feature_detected!\("avx512\w+"\)')

toolchain = rust_toolchain


def install(installation: Installation) -> ManifestKeys:
    native = installation.peer.native
    installation.keep(installation.fetch_crates("graviola")["graviola"], "scratch/graviola")
    copy = installation.scratch / "graviola"
    _add_loader(copy)
    if not native:
        _hide_avx512(copy)
    compiled = installation.rust_object("graviola", '--config=paths=["graviola"]')
    symbols = always_checked(shim_symbols("mlkem", "768", ["keygen", "encaps"]))
    symbols |= prepared_symbols("mlkem", "768")
    code = "widest" if native else "AVX2"
    return {
        "description": f"graviola's {code} code: {installation.rust_settings}",
        "version": crate_versions("graviola"),
        "requires": [*installation.peer.requires, "adx", "aes", "pclmulqdq"],
        "wipes": True,
        "schemes": {"ML-KEM-768": {"sources": [compiled], "symbols": symbols}},
    }


def _add_loader(crate: Path) -> None:
    with (crate / "src/mid/mlkem768.rs").open("a") as module:
        module.write((PEER_SOURCES / "src/graviola_load.rs").read_text())


def _hide_avx512(crate: Path) -> None:
    """It takes AVX-512 wherever the CPU has it, and only a debug build can be told not to."""
    detection = crate / "src/low/x86_64/cpu.rs"
    detection.write_text(_HAS_AVX512.sub("false", detection.read_text()))
