"""Builds the C of the experiments on migration, with OpenSSL where there is one."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from pqbench.builds.binaries.elf import LIBRARY_FOLDERS, shared_dependencies
from pqbench.builds.build import Built, build
from pqbench.builds.cache import hash_files, mask_text
from pqbench.builds.compilers import Compiler
from pqbench.builds.hidden_inputs import hash_linked
from pqbench.builds.recipe import Recipe
from pqbench.builds.target import Target
from pqbench.errors import InputError, VariantError
from pqbench.records.migration import OPENSSL
from pqbench.records.provenance import Missing
from pqbench.resources import CSRC
from pqbench.system import is_macos

PREFIX_VARIABLE = "PQBENCH_LIBCRYPTO"
_HINT = (
    "Install OpenSSL 3's headers (Debian: apt install libssl-dev), or set "
    f"{PREFIX_VARIABLE} to the folder that holds its include and lib."
)
_NEEDS_OPENSSL = "The rest needs OpenSSL 3"


@dataclass(frozen=True)
class Sources:
    """The C of an experiment. Each folder of csrc/ has a header of its own name."""

    folders: tuple[str, ...]
    # The flags that link OpenSSL.
    libraries: tuple[str, ...]
    # The first of these that is set names OpenSSL's prefix.
    prefix_variables: tuple[str, ...]


MIGRATION = Sources(("migration",), ("-lcrypto",), (PREFIX_VARIABLE,))


def bridge_recipe(
    compiler: Compiler, *, openssl: bool, own: Sources = MIGRATION, prefix: Path | None = None
) -> Recipe:
    """Without `openssl`, it leaves out subfolders, and the end of each header."""
    headers = [(CSRC / name / f"{name}.h").read_text() for name in own.folders]
    declared = "".join(h if openssl else h.partition(_NEEDS_OPENSSL)[0] for h in headers)

    def files(pattern: str) -> tuple[str, ...]:
        found = (path for name in own.folders for path in (CSRC / name).glob(pattern))
        return tuple(sorted(path.relative_to(CSRC).as_posix() for path in found))

    folders = [f"{prefix}/{name}" for name in LIBRARY_FOLDERS if prefix]
    search = [w for f in folders for w in (f"-L{f}", "-Xlinker", "-rpath", "-Xlinker", f)]
    link_flags = ("-pthread", *search, *(own.libraries if openssl else ()))
    return Recipe(
        variant=OPENSSL if openssl else "migration",
        scheme="",
        description=f"the C of csrc/{own.folders[0]}",
        compiler=compiler,
        root=CSRC,
        sources=files("**/*.c" if openssl else "*.c"),
        source_sha256=hash_files(CSRC, [*files("**/*.[ch]"), "declassify.h"]),
        flags=("-O2", "-pthread", *([f"-I{prefix}/include"] if prefix else [])),
        common_flags=("-std=c11", "-fPIC", "-fvisibility=hidden", "-I."),
        symbols={name: f"pqb_{name}" for name in re.findall(r"^int pqb_(\w+)\(", declared, re.M)},
        link_flags=link_flags,
        bound_to=repr(hash_linked(compiler, (), link_flags)) if openssl else "",
    )


def build_bridge(
    compiler: Compiler, own: Sources = MIGRATION, prefix: str | None = None
) -> tuple[Built, Missing | None]:
    """Builds an experiment's C with OpenSSL; or else what needs none, and says why.

    `prefix` comes from --openssl. Raises InputError for a prefix that holds no OpenSSL.
    """
    settings = [("--openssl", prefix), *((v, os.environ.get(v)) for v in own.prefix_variables)]
    setting, given = next(((name, value) for name, value in settings if value), ("", ""))
    reason = f"{setting} is none"
    if given != "none":
        folder = _checked_prefix(setting, given) if given else None
        try:
            return build(bridge_recipe(compiler, openssl=True, own=own, prefix=folder)), None
        except VariantError as error:
            reason = _why_not(str(error))
    without = build(bridge_recipe(compiler, openssl=False))
    return without, Missing(what="all that needs OpenSSL", reason=reason, cure=_HINT)


def bridge_target(built: Built) -> Target:
    """How to load it: Python's own libcrypto must not stand in for the one that we linked."""
    needed = {} if is_macos() else shared_dependencies(built.library)
    return replace(built.target(), dependencies=needed)


def _why_not(failure: str) -> str:
    if re.search(r"openssl/\w+\.h\W+(No such file|file not found)", failure):
        return "OpenSSL's headers were not found"
    first = re.search(r"(error: |cannot find|undefined).*", failure)
    return f"the OpenSSL here does not serve ({mask_text(first[0] if first else failure, None)})"


def _checked_prefix(setting: str, given: str) -> Path:
    prefix = Path(given).absolute()
    if not (prefix / "include/openssl").is_dir():
        raise InputError(
            f"{setting} is {given}, which has no include/openssl. Name the folder in "
            "which OpenSSL 3 is installed, with its headers; or leave it unset."
        )
    return prefix
