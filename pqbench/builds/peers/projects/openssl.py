"""OpenSSL 3.5 or later: a copy of the libcrypto that is found here, behind our shim."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pqbench.builds.binaries.elf import LIBRARY_FOLDERS
from pqbench.builds.peers.catalogue import Peer
from pqbench.builds.peers.installation import (
    Installation,
    ManifestKeys,
    always_checked,
    compiler_for,
    prepared_symbols,
    run_tool,
    shim_symbols,
)
from pqbench.errors import MachineError, Unavailable

OWN_FILES = ("shims/peer.h", "shims/openssl_*")
_FIRST_WITH_MLKEM = (3, 5)
# Asked for by its usual name, the loader would hand us the libcrypto that Python has loaded.
_COPY = "libcrypto-peer.so"
_EXPANDS = "its API first makes a key object, which allocates and holds the expanded matrix"
_ALLOCATES = "its API first makes a key object, which allocates"
_MLDSA_NOTES = {
    "keygen": _ALLOCATES,
    "sign": f"{_ALLOCATES}, and derives the public key again to check the private one",
    "verify": _ALLOCATES,
}


@dataclass(frozen=True)
class Found:
    version: str
    include: Path
    library: Path


def toolchain(peer: Peer) -> str:
    """Nothing of OpenSSL's is compiled, and the copy outlives what it was made from."""
    return ""


def find_openssl() -> Found:
    chosen = os.environ.get("PQBENCH_OPENSSL")
    for prefix in [Path(chosen).expanduser().absolute()] if chosen else _usual_prefixes():
        if found := _inspect(prefix):
            return found
    wanted = "OpenSSL 3.5 or later, with its headers and libcrypto.so,"
    if chosen:
        raise MachineError(f"{wanted} is not under {chosen}. Correct PQBENCH_OPENSSL.")
    raise Unavailable(f"{wanted} was not found", "Set PQBENCH_OPENSSL to the prefix of one.")


def _usual_prefixes() -> Iterator[Path]:
    with suppress(MachineError):
        yield Path(run_tool(["pkg-config", "--variable=prefix", "libcrypto"], Path()).strip())
    if program := shutil.which("openssl"):
        yield Path(program).resolve().parents[1]


def _inspect(prefix: Path) -> Found | None:
    header = prefix / "include/openssl/opensslv.h"
    text = header.read_text() if header.is_file() else ""
    version = re.search(r'define OPENSSL_VERSION_STR "((\d+)\.(\d+)[^"]*)"', text)
    libraries = (prefix / folder / "libcrypto.so" for folder in LIBRARY_FOLDERS)
    library = next(filter(Path.is_file, libraries), None)
    if version and library and (int(version[2]), int(version[3])) >= _FIRST_WITH_MLKEM:
        return Found(version[1], prefix / "include", library)
    return None


def install(installation: Installation) -> ManifestKeys:
    found, compiler = find_openssl(), compiler_for(installation.peer)
    installation.keep(found.library, _COPY)
    # Linking against the copy would record its SONAME: an empty stand-in gives the new name.
    stand_in = ["-xc", os.devnull, f"-Wl,-soname,{_COPY}", "-o", "scratch/stand-in.so"]
    compiler.run(["-shared", *stand_in], installation.folder)
    link_flags = ["-shared", "-Wl,-z,now,--no-as-needed,-rpath,$ORIGIN"]
    flags = ["-O3", "-fPIC", f"-I{found.include}", *link_flags]

    def shim(family: str, size: str) -> str:
        library = f"{family}{size}.so"
        inputs = [f"-DPEER_SET={size}", f"shims/openssl_{family}.c", "scratch/stand-in.so"]
        compiler.run([*flags, *inputs, "-o", library], installation.folder)
        return library

    def mlkem(size: str) -> ManifestKeys:
        symbols = always_checked(shim_symbols("mlkem", size))
        notes = dict.fromkeys(symbols, _EXPANDS)
        symbols |= prepared_symbols("mlkem", size, released=True)
        return {"library": shim("mlkem", size), "symbols": symbols, "notes": notes}

    def mldsa(size: str) -> ManifestKeys:
        symbols = shim_symbols("mldsa", size) | prepared_symbols("mldsa", size, released=True)
        return {"library": shim("mldsa", size), "symbols": symbols, "notes": dict(_MLDSA_NOTES)}

    return {
        "description": "OpenSSL's default provider, as it was found built",
        "version": found.version,
        "wipes": True,
        "schemes": installation.schemes(mlkem=mlkem, mldsa=mldsa),
    }
