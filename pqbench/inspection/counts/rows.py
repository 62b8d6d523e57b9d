"""From executed instructions to rows of the table, on any architecture."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping

import pandas as pd

from pqbench.builds.cache import mask_text
from pqbench.records.counts import CLASSES, COLUMNS, EXACT, SIMULATED, WIDTHS
from pqbench.records.supplements import Missing
from pqbench.timing.calls import Array

_KINDS = (
    *("retired_instructions", "branches", "conditional_branches"),
    *("memory_operands", "loads", "stores", "stack_operands"),
    *CLASSES,
    *WIDTHS,
)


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
