"""Made-up counts for a synthetic run."""

from dataclasses import replace

import pandas as pd
from synthetic import plausible_cost

from pqbench.records.counts import CLASSES, COLUMNS, EXACT, SIMULATED, WIDTHS
from pqbench.records.provenance import Missing
from pqbench.records.supplements import Supplement
from pqbench.variants import twin_of


def plausible_instructions(scheme, operation, variant):
    return plausible_cost(scheme, operation, variant) * (2 if "avx" in variant else 3)


def with_counts(run, instructions=plausible_instructions):
    """Callgrind has run all but `avx512`."""
    rows = []
    for scheme, operation, variant in run.raw.iloc[:, :3].drop_duplicates().to_numpy():
        if twin_of(variant):
            continue
        retired = instructions(scheme, operation, variant)
        row = {"scheme": scheme, "operation": operation, "variant": variant, "note": ""}
        row |= dict.fromkeys(EXACT, retired / 10) | {"inputs": 64, "instructions_error": 1}
        row |= {"retired_instructions": retired, "instructions": retired + 7, "string_rounds": 7}
        row |= {column: retired / len(kind) for kind in (CLASSES, WIDTHS) for column in kind}
        if variant != "avx512":
            row |= dict.fromkeys(SIMULATED, 4.0) | {"callgrind_difference": -0.001}
        rows.append(row)
    missing = Missing(what="Callgrind's simulation of avx512", reason="it cannot run")
    counts = Supplement(pd.DataFrame(rows, columns=COLUMNS), (missing,))
    return replace(run, supplements={**run.supplements, "counts": counts})
