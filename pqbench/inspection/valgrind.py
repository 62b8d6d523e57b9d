"""Finding Valgrind, and what it can run."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from pqbench.processes import answer_of

INSTALL = "Install it (Debian: apt install valgrind), or set PQBENCH_VALGRIND."
# Code with any other would stop Valgrind, or choose another path there than the one that is timed.
_EMULATED = (
    *("MMX", "SSE2", "SSE3", "SSSE3", "SSE4.1", "SSE4.2", "AVX", "AVX2", "FMA", "F16C"),
    *("BMI1", "BMI2", "LZCNT", "POPCNT", "MOVBE", "AES", "PCLMULQDQ", "RDRAND"),
)


def find_valgrind() -> str | None:
    wanted = os.environ.get("PQBENCH_VALGRIND") or "valgrind"
    found = None if wanted == "none" else shutil.which(wanted)
    return found and str(Path(found).absolute())


def valgrind_version(valgrind: str) -> str | None:
    """Its version, such as valgrind-3.19.0. None if it does not start."""
    return answer_of(valgrind, "--version") or None


def not_emulated(instruction_sets: Iterable[str]) -> list[str]:
    return [name for name in instruction_sets if name not in _EMULATED]
