"""The rows of the table of counts, on any architecture, and keeping them in the cache."""

import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import pandas as pd

from pqbench.builds.build import Built
from pqbench.builds.cache import entry_path, file_sha256, mask_text, read_record, write_record
from pqbench.errors import Unavailable
from pqbench.files import code_sha256
from pqbench.records.counts import CLASSES, COLUMNS, EXACT, SIMULATED, WIDTHS
from pqbench.records.provenance import Missing
from pqbench.schemes.calls import Array

Figures = dict[str, Any]
# One build's rows of the table, and what could not be counted.
Counted = tuple[list[dict[str, object]], list[Missing]]
# The code that chooses the inputs and counts.
_METHOD = (
    *("pqbench.inspection.counts", "pqbench.inspection.monitor"),
    *("pqbench.inspection.emulation.guest", "pqbench.schemes"),
)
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
    return code_sha256(*_METHOD)


class CachedCounts:
    """The figures of one build. `setting` is all else that they depend on."""

    def __init__(self, built: Built, *setting: object) -> None:
        self._key = (
            (built.recipe.scheme, dict(built.recipe.symbols), _method(), setting),
            [file_sha256(file) for file in (built.library, *built.code_files)],
            [os.environ.get(name) for name in _VARIABLES],
        )

    def recall(
        self, tool: str, operations: Sequence[str], find: Callable[[Sequence[str]], list[Figures]]
    ) -> tuple[Mapping[str, Figures], Mapping[str, str]]:
        """By operation: the figures, and else the reason. `find` is asked for those not kept."""
        entries = {name: entry_path("counts", self._key, tool, name) for name in operations}
        found = {name: kept for name, entry in entries.items() if (kept := read_record(entry))}
        failures: dict[str, str] = {}
        wanted = [operation for operation in operations if operation not in found]
        batches = [wanted] if wanted else []
        while batches:
            batch = batches.pop(0)
            try:
                for operation, figures in zip(batch, find(batch), strict=True):
                    write_record(entries[operation], figures)
                    found[operation] = figures
            except Unavailable as error:
                if len(batch) == 1:
                    failures[batch[0]] = mask_text(str(error), None)
                else:
                    batches += ([operation] for operation in batch)
        return {name: found[name] for name in operations if name in found}, failures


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


def rows_and_gaps(
    scheme: str,
    variant: str,
    found: Mapping[str, Figures],
    failures: Mapping[str, str],
    notes: Mapping[str, str],
) -> Counted:
    """What was counted of one build, and what was not. Each mapping is by operation."""
    rows: list[dict[str, object]] = [
        dict(figures, scheme=scheme, operation=name, variant=variant, note=notes.get(name, ""))
        for name, figures in found.items()
    ]
    return rows, [
        Missing(what=f"Counts of {name} of {scheme} in {variant}", reason=reason)
        for name, reason in failures.items()
    ]


def counts_table(rows: Iterable[Mapping[str, object]]) -> pd.DataFrame:
    table = pd.DataFrame(list(rows), columns=list(COLUMNS))
    return table.astype(dict.fromkeys((*EXACT, *SIMULATED), float))
