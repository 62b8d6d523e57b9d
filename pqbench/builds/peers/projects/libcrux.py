"""libcrux, compiled with our Rust shim into an object file for each family of schemes."""

from pqbench.builds.peers.catalogue import Peer
from pqbench.builds.peers.installation import (
    CRATE_FILES,
    RUST_TARGET,
    Installation,
    ManifestKeys,
    crate_versions,
    prepared_symbols,
    run_tool,
    shim_symbols,
)
from pqbench.resources import PEER_SOURCES

OWN_FILES = CRATE_FILES
_CALLS = ("keygen", "encaps", "decaps", "encaps_checked", "decaps_checked")


def toolchain(peer: Peer) -> str:
    return run_tool(["rustc", "--version"], PEER_SOURCES).strip()


def install(installation: Installation) -> ManifestKeys:
    kem, dsa = _compile(installation, "libcrux-mlkem"), _compile(installation, "libcrux-mldsa")
    rustc = toolchain(installation.peer).partition(" (")[0]
    cpu = installation.peer.cpu
    return {
        "description": f"libcrux's AVX2 code: {rustc}, -O3, LTO, target-cpu={cpu}",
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
    # After link-time optimisation, the crate's object holds all the code that it needs.
    options = ("--release", f"--target={RUST_TARGET}", "--target-dir=target", "--", "--emit=obj")
    installation.cargo(
        "rustc", feature, *options, RUSTFLAGS=f"-Ctarget-cpu={installation.peer.cpu}"
    )
    (made,) = installation.scratch.glob(f"target/{RUST_TARGET}/release/deps/pqbench_peers-*.o")
    return made.rename(installation.folder / f"{feature}.o").name
