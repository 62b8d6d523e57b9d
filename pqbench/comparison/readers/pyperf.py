"""pyperf's JSON. A value is one loop, and a run is a process."""

import numpy as np

from pqbench.comparison.readers.documents import Object, expect, text, times_at
from pqbench.comparison.readers.series import Format, Name, Omission, Reading, Series, numbered
from pqbench.errors import InputError

FORMAT = Format("pyperf", "Record with --processes 20.", labelled=True)


def read(document: Object) -> Reading:
    shared = _metadata(document, "the file")
    benchmarks = enumerate(expect(document.get("benchmarks"), list, "benchmarks"))
    found = [_benchmark(each, shared, f"benchmarks[{at}]") for at, each in benchmarks]
    series = numbered(each for each in found if isinstance(each, Series))
    return Reading(series, [each for each in found if isinstance(each, Omission)])


def _benchmark(entry: object, shared: Object, place: str) -> Series | Omission:
    benchmark = expect(entry, dict, place)
    metadata = shared | _metadata(benchmark, place)
    runs = expect(benchmark.get("runs"), list, f"{place}.runs")
    by_place, units, first = {}, set(), None
    for index, item in enumerate(runs):
        where = f"{place}.runs[{index}]"
        run = expect(item, dict, where)
        own = expect(run.get("values", run.get("samples", [])), list, f"{where}.values")
        # A run without values calibrates the loop.
        if own:
            by_place[f"{where}.values"] = own
            extra = _metadata(run, where)
            units.add(text(extra.get("unit", metadata.get("unit", "second")), f"{where}'s unit"))
            first = extra if first is None else first
    metadata |= first or {}
    name = Name(operation=text(metadata.get("name", ""), f"{place}'s name"))
    if not by_place:
        return Omission(name, "has calibration runs only")
    if len(units) > 1:
        raise InputError(f"{place} mixes the units {' and '.join(sorted(units))}. Record it again.")
    if units != {"second"}:
        return Omission(name, f"is not a timing: its unit is {units.pop()}")
    machine = text(metadata.get("cpu_model_name", ""), "cpu_model_name")
    processes = [times_at(values, where) for where, values in by_place.items()]
    sizes = np.array([values.size for values in processes])
    return Series(name, FORMAT, "s", np.concatenate(processes), sizes, machine=machine)


def _metadata(holder: Object, place: str) -> Object:
    found = holder.get("metadata", holder.get("common_metadata", {}))
    return expect(found, dict, f"the metadata of {place}")
