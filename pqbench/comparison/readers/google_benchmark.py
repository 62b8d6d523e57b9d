"""Google Benchmark's JSON. A value is the mean of one repetition, and a file is one process."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from pqbench.comparison.readers.documents import Object, expect, text, times
from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.series import (
    Format,
    Name,
    Omission,
    Reading,
    Series,
    Summary,
    inverted,
    one_process,
)
from pqbench.comparison.readers.units import (
    NANOSECONDS,
    factor,
    is_rate,
    unit_named,
    unit_of_inverse,
)
from pqbench.errors import InputError

FORMAT = Format(
    "Google Benchmark",
    "Repetitions share a process: run the program 5 times or more, each with its own "
    "--benchmark_out, and give the folder.",
    labelled=True,
)
_CLOCKS = ("real_time", "cpu_time")
_AGGREGATES = ("mean", "median", "stddev", "cv", "min", "max")
_REPETITION = "iteration"
_PREFERRED: dict[str, Summary] = {_REPETITION: "", "median": "median", "mean": "mean"}


def read(document: Object, hints: Hints) -> Reading:
    listed = expect(document.get("benchmarks"), list, "benchmarks")
    rows = [expect(row, dict, f"benchmarks[{index}]") for index, row in enumerate(listed)]
    names = [text(row.get("name"), f"benchmarks[{index}].name") for index, row in enumerate(rows)]
    known = set(names)
    # The rows of each benchmark, by what they hold.
    found: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    omitted = {}
    for index, row in enumerate(rows):
        if "big_o" in row or "rms" in row or row.get("aggregate_name") in ("BigO", "RMS"):
            continue
        name, kind = _identify(row, names[index], known, f"benchmarks[{index}]")
        failed = bool(row.get("error_occurred"))
        if failed or row.get("skipped"):
            message = row.get("error_message") or row.get("skip_message") or "no reason given"
            reason = f"{'failed' if failed else 'skipped'}: {text(message, 'its message')}"
            if failed or name not in omitted:
                omitted[name] = Omission(Name(operation=name), reason, failed)
        else:
            found[name][kind].append(index)
    series, machine = [], _machine(document.get("context"))
    for name, kinds in found.items():
        best = next((kind for kind in _PREFERRED if kind in kinds), None)
        if best is None:
            omitted[name] = Omission(Name(operation=name), "has neither times nor their mean")
        elif name not in omitted or best == _REPETITION:
            if omission := omitted.get(name):
                count = len(kinds[best])
                reason = f"has {count} repetitions that are compared, and one or more that "
                omitted[name] = omission._replace(reason=reason + omission.reason)
            each = _series(name, rows, kinds[best], hints)
            series.append(replace(each, summary=_PREFERRED[best], machine=machine))
    return Reading(series, list(omitted.values()))


def _identify(row: Object, name: str, known: set[str], place: str) -> tuple[str, str]:
    """The benchmark, and the aggregate that the row holds. Old rows tell only by their names."""
    stem, _, suffix = name.rpartition("_")
    if "run_type" in row:
        aggregate = row["run_type"] != _REPETITION
    else:
        aggregate = suffix in _AGGREGATES and {f"{stem}_mean", f"{stem}_stddev"} <= known
    benchmark = text(row.get("run_name", stem if aggregate else name), f"{place}.run_name")
    kind = row.get("aggregate_name", suffix) if aggregate else _REPETITION
    return benchmark, text(kind, f"{place}.aggregate_name")


def _series(name: str, rows: list[Object], chosen: list[int], hints: Hints) -> Series:
    key = hints.value_column or _CLOCKS[0]
    values = times([rows[at].get(key) for at in chosen], lambda i: f"benchmarks[{chosen[i]}].{key}")
    if is_rate(key):
        unit = unit_of_inverse(key) or hints.unit
        return inverted(one_process(Name(operation=name), FORMAT, unit, values), key)
    if key not in _CLOCKS:
        return one_process(Name(operation=name), FORMAT, unit_named(key) or hints.unit, values)
    units = [text(rows[at].get("time_unit", "ns"), f"benchmarks[{at}].time_unit") for at in chosen]
    if strange := set(units) - set(NANOSECONDS):
        raise InputError(f"{name} has the unknown time_unit {min(strange)!r}. Use ns, us, ms or s.")
    scales = np.array([factor(unit, units[0]) for unit in units])
    return one_process(Name(operation=name), FORMAT, units[0], values * scales)


def _machine(context: object) -> str:
    """The file names no CPU, and its clock rate is that of one moment."""
    match context:
        case {"num_cpus": int(cpus), "caches": [*_, {"size": int(size)}]}:
            return f"{cpus} CPUs with {size // 1024} KiB of last-level cache"
    return ""
