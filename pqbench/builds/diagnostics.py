"""Why a build failed, in words. They are apart from the builder, whose code is in every key."""

import difflib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from pqbench.errors import VariantError
from pqbench.variants import ARCHITECTURE_NAMES, THIS_ARCHITECTURE

# nm's letters.
_FUNCTION, _DATA = "TWi", "BDRVCGS"
_MOST_MATCHES = 6


def no_llvm_linker() -> VariantError:
    """The error for a Clang that cannot optimise at link time."""
    return VariantError(
        "Clang's link-time optimisation needs LLVMgold.so or lld, and neither works. "
        "Install one of the compiler's version (Debian: apt install lld-VERSION)"
    )


def no_shared_library(file: Path) -> VariantError:
    """The error for a manifest's `library` that this machine cannot load."""
    return VariantError(
        f"{file.name} is no shared library for {ARCHITECTURE_NAMES[THIS_ARCHITECTURE]} "
        "Linux. Link it with -shared, or list .o and .a files under `sources`"
    )


def missing_libraries(names: Sequence[str]) -> VariantError:
    """The error for a library that needs others, which are not there."""
    return VariantError(
        f"it needs {', '.join(names)}, which the loader does not find. "
        "Set LD_LIBRARY_PATH, or link it with an rpath"
    )


def require_functions(
    wanted: Sequence[str], defined: Mapping[str, str], sources: Sequence[Path] = ()
) -> None:
    """Raises VariantError unless all are callable. `defined` has nm's letter for each symbol."""
    faults = []
    for name in dict.fromkeys(wanted):
        kind = defined.get(name, "U")
        if kind in _FUNCTION:
            continue
        if kind in _DATA:
            faults.append(f"{name} is data, not a function")
        elif kind != "U" or any(_declares_static(source, name) for source in sources):
            faults.append(
                f"{name} is static or hidden: remove `static`, or export a function that calls it"
            )
        else:
            faults.append(f"it has no symbol {name}. {_near_matches(name, defined)}")
    if faults:
        raise VariantError(";\n".join(faults))


def _near_matches(name: str, defined: Mapping[str, str]) -> str:
    functions = sorted(symbol for symbol, kind in defined.items() if kind in _FUNCTION)
    # A macro often puts a namespace before the name that the source shows.
    longer = sorted((f for f in functions if name.lower() in f.lower()), key=len)
    close = difflib.get_close_matches(name, functions, _MOST_MATCHES, cutoff=0.5)
    if near := list(dict.fromkeys([*longer, *close]))[:_MOST_MATCHES]:
        return f"Near matches: {', '.join(near)}"
    more = ", …" if len(functions) > _MOST_MATCHES else ""
    return f"Its functions: {', '.join(functions[:_MOST_MATCHES]) or 'none'}{more}"


def _declares_static(source: Path, name: str) -> bool:
    """The compiler drops a static function that nothing calls, so no symbol shows it."""
    pattern = rf"\bstatic\b[^;{{}}=]*\b{re.escape(name)}\s*\("
    return bool(re.search(pattern, source.read_text(errors="replace")))


def mentions(message: str, symbol: str) -> bool:
    """Whether a linker's message names the symbol."""
    return bool(re.search(rf"[`' ]{re.escape(symbol)}('|$)", message, re.MULTILINE))
