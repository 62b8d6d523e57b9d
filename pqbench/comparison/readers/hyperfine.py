"""hyperfine's JSON. A value is one whole process, in seconds."""

from dataclasses import replace

import numpy as np

from pqbench.comparison.readers.documents import Object, expect, text, times, times_at
from pqbench.comparison.readers.series import (
    Floats,
    Format,
    Name,
    Reading,
    Series,
    Summary,
    numbered,
    one_process,
)
from pqbench.errors import InputError

FORMAT = Format("hyperfine", "Record with --runs 20 and --export-json.", labelled=True)
_CLOCK = "time_wall_clock"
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
    if result.get("measurements"):
        return _of_measurements(name, result["measurements"], f"{place}.measurements")
    if result.get("times"):
        values = times_at(result["times"], f"{place}.times")
        series = _of_runs(name, values, f"{place}.times")
    else:
        key: Summary = "mean" if result.get("median") is None else "median"
        values = times([result.get(key)], lambda _: f"{place}.{key}")
        series = one_process(name, FORMAT, "s", values, summary=key)
    codes = expect(result.get("exit_codes") or [], list, f"{place}.exit_codes")
    return series if codes.count(0) == len(codes) else replace(series, fault=_FAILED)


def _of_runs(name: Name, values: Floats, place: str) -> Series:
    sizes = np.ones(values.size, np.intp)
    return Series(name, FORMAT, "s", values, sizes, place=lambda index: f"{place}[{index}]")


def _of_measurements(name: Name, listed: object, place: str) -> Series:
    """From version 2 on, each run is an object."""
    runs = [
        expect(run, dict, f"{place}[{at}]") for at, run in enumerate(expect(listed, list, place))
    ]
    clocks = [
        expect(run.get(_CLOCK), dict, f"{place}[{at}].{_CLOCK}") for at, run in enumerate(runs)
    ]
    if any(clock.get("unit", "second") != "second" for clock in clocks):
        raise InputError(f"{place} has a time that is not in seconds. Record it again.")
    values = times([clock.get("value") for clock in clocks], lambda at: f"{place}[{at}].{_CLOCK}")
    failed = any(run.get("exit_code", 0) != 0 for run in runs)
    return replace(_of_runs(name, values, place), fault=_FAILED if failed else "")
