"""hyperfine's JSON. A value is one whole process, in seconds."""

from dataclasses import replace

import numpy as np

from pqbench.comparison.readers.documents import Object, expect, text, times, times_at
from pqbench.comparison.readers.series import (
    Format,
    Name,
    Reading,
    Series,
    Summary,
    numbered,
    one_process,
)

FORMAT = Format("hyperfine", "Record with --runs 20 and --export-json.", labelled=True)
_FAILED = (
    "The command did not always exit with 0, so it may not have done its work. "
    "Mend it, or append || true if that is meant."
)


def read(document: Object) -> Reading:
    results = enumerate(expect(document.get("results"), list, "results"))
    return Reading(numbered(_series(result, f"results[{at}]") for at, result in results))


def _series(entry: object, place: str) -> Series:
    result = expect(entry, dict, place)
    name = Name(operation=text(result.get("command"), f"{place}.command"))
    if result.get("times"):
        values = times_at(result["times"], f"{place}.times")
        series = Series(name, FORMAT, "s", values, np.ones(values.size, np.intp))
    else:
        key: Summary = "mean" if result.get("median") is None else "median"
        values = times([result.get(key)], lambda _: f"{place}.{key}")
        series = one_process(name, FORMAT, "s", values, summary=key)
    codes = expect(result.get("exit_codes") or [], list, f"{place}.exit_codes")
    return series if codes.count(0) == len(codes) else replace(series, fault=_FAILED)
