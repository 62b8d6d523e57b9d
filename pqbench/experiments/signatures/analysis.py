"""The mean time of each signer's calls, beside those of OpenSSL's ECDSA."""

from typing import Any

import pandas as pd

from pqbench.analysis.ratios import columns_of, with_holm
from pqbench.analysis.results import Results
from pqbench.experiments.migration.estimates import (
    Key,
    Seconds,
    located,
    one_each,
    without_baseline,
)
from pqbench.records.migration import OPENSSL, SIGNED_BYTES, SURVEY, VERIFY_FROM_BYTES
from pqbench.records.run import Run
from pqbench.stats.centres import Replicates
from pqbench.stats.ratios import ratio
from pqbench.variants import twin_of

BASELINE = "ECDSA-256"
OPERATIONS = ("keygen", *(name + end for end in SIGNED_BYTES for name in ("sign", "verify")))


def analyse(run: Run) -> Results:
    if run.samples.empty:
        return Results.of(run)
    cells, rows = Seconds(run, by_mean=True), []
    for signer in run.supplements[SURVEY].table.to_dict("records"):
        scheme, variant = signer["scheme"], signer["variant"]
        original = twin_of(variant)
        for key in ((scheme, variant, operation) for operation in (*OPERATIONS, VERIFY_FROM_BYTES)):
            if key in cells:
                like = "verify" if key[2] == VERIFY_FROM_BYTES else key[2]
                base = (scheme, original, key[2]) if original else (BASELINE, OPENSSL, like)
                row: dict[Any, Any] = signer | {"operation": key[2], "quiet": key in cells.quiet}
                row |= {"samples": sum(map(len, cells[key]))} | _against(cells, base, key)
                rows.append(row | located("seconds", _means(cells, key)))
    return Results.of(run, {"times": with_holm(pd.DataFrame(rows), ["scheme", "variant"])})


def _means(cells: Seconds, key: Key) -> Replicates:
    return one_each(samples.mean() for samples in cells[key])


def _against(cells: Seconds, baseline: Key, key: Key) -> dict[str, object]:
    if baseline == key or baseline not in cells or len(cells[baseline]) != len(cells[key]):
        return without_baseline(cells.warnings_of(key))
    found = ratio(_means(cells, baseline), _means(cells, key))
    return {"baseline": baseline[0]} | columns_of(found, cells.warnings_of(key, baseline))
