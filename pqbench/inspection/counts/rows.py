"""The rows of the table of counts, on any architecture, and keeping them in the cache."""

import hashlib
import json
import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import pandas as pd

from pqbench.builds.build import Built
from pqbench.builds.cache import cache_folder, file_sha256, mask_text
from pqbench.builds.recipe import hash_files
from pqbench.files import write_atomically
from pqbench.inspection.monitor import ProbeFailed
from pqbench.records.counts import CLASSES, COLUMNS, EXACT, SIMULATED, WIDTHS
from pqbench.records.supplements import Missing
from pqbench.schemes.calls import Array

Figures = dict[str, float]
_PACKAGE = Path(__file__).parents[2]
_METHOD = ("inspection/**/*.py", "schemes/**/*.py")
# Libraries choose their code by the CPU, and by these.
_VARIABLES = ("GLIBC_TUNABLES", "OPENSSL_ia32cap", "LD_LIBRARY_PATH", "LD_PRELOAD")
_KINDS = (
    *("retired_instructions", "branches", "conditional_branches"),
    *("memory_operands", "loads", "stores", "stack_operands"),
    *CLASSES,
    *WIDTHS,
)


@cache
def _method() -> str:
    files = (path for pattern in _METHOD for path in _PACKAGE.glob(pattern))
    names = [path.relative_to(_PACKAGE).as_posix() for path in files]
    return hash_files(_PACKAGE, names)


class Memo:
    """The figures of one build. `setting` is all else that they depend on."""

    def __init__(self, built: Built, *setting: object) -> None:
        self._key = (
            *(built.recipe.scheme, dict(built.recipe.symbols), _method(), setting),
            [file_sha256(built.library), built.hashes[built.code_file]],
            [file_sha256(Path(path)) for path in built.dependencies.values()],
            [*map(os.environ.get, _VARIABLES)],
        )

    def recall(
        self, tool: str, operations: Sequence[str], find: Callable[[Sequence[str]], list[Figures]]
    ) -> tuple[Mapping[str, Figures], Mapping[str, str]]:
        """By operation: the figures, and else the reason. `find` is asked for those not kept."""
        found: dict[str, Figures] = {}
        failures: dict[str, str] = {}
        for operation in operations:
            with suppress(OSError, ValueError, TypeError):
                found[operation] = dict(json.loads(self._file(tool, operation).read_bytes()))
        wanted = [operation for operation in operations if operation not in found]
        batches = [wanted] if wanted else []
        while batches:
            batch = batches.pop(0)
            try:
                for operation, figures in zip(batch, find(batch), strict=True):
                    write_atomically(self._file(tool, operation), json.dumps(figures))
                    found[operation] = figures
            except ProbeFailed as error:
                if len(batch) == 1:
                    failures[batch[0]] = str(error)
                else:
                    batches += ([operation] for operation in batch)
        return found, failures

    def _file(self, tool: str, operation: str) -> Path:
        name = hashlib.sha256(repr((self._key, tool, operation)).encode()).hexdigest()[:24]
        return cache_folder() / "counts" / f"{name}.json"


def means(executed: Iterable[tuple[Mapping[str, int], int]], each: Array) -> dict[str, float]:
    """From what each instruction counts as, with its runs; and from each call's instructions."""
    totals: Counter[str] = Counter()
    for kinds, times in executed:
        for kind, number in kinds.items():
            totals[kind] += number * times
    calls = len(each)
    return {kind: totals[kind] / calls for kind in _KINDS} | {
        "instructions": float(each.mean()),
        "inputs": calls,
        "fewest_instructions": int(each.min()),
        "most_instructions": int(each.max()),
        "instructions_error": float(each.std(ddof=1)) / math.sqrt(calls) if calls > 1 else math.nan,
    }


def counts_table(rows: Iterable[Mapping[str, object]]) -> pd.DataFrame:
    table = pd.DataFrame(list(rows), columns=list(COLUMNS))
    return table.astype(dict.fromkeys((*EXACT, *SIMULATED), float))


def uncounted(scheme: str, variant: str, reasons: Mapping[str, str]) -> list[Missing]:
    """`reasons` is by operation."""
    return [
        Missing(what=f"Counts of {name} of {scheme} in {variant}", reason=mask_text(reason, None))
        for name, reason in reasons.items()
    ]
