"""pyperf's JSON. A value is one loop, and a run is a process."""

import numpy as np

from pqbench.comparison.readers.documents import Object, expect, text, times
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
    values, sizes, units, first = [], [], set(), None
    for index, item in enumerate(runs):
        where = f"{place}.runs[{index}]"
        run = expect(item, dict, where)
        own = expect(run.get("values", run.get("samples", [])), list, f"{where}.values")
        sizes.append(len(own))
        # A run without values calibrates the loop.
        if own:
            values += own
            extra = _metadata(run, where)
            units.add(text(extra.get("unit", metadata.get("unit", "second")), f"{where}'s unit"))
            first = extra if first is None else first
    metadata |= first or {}
    name = Name(operation=text(metadata.get("name", ""), f"{place}'s name"))
    if not values:
        return Omission(name, "has calibration runs only")
    if len(units) > 1:
        raise InputError(f"{place} mixes the units {' and '.join(sorted(units))}. Record it again.")
    if units != {"second"}:
        return Omission(name, f"is not a timing: its unit is {units.pop()}")
    counts = np.array(sizes)

    def place_of(at: int) -> str:
        run = int(np.searchsorted(counts.cumsum(), at, side="right"))
        return f"{place}.runs[{run}].values[{at - counts[:run].sum()}]"

    machine = text(metadata.get("cpu_model_name", ""), "cpu_model_name")
    return Series(name, FORMAT, "s", times(values, place_of), counts[counts > 0], machine=machine)


def _metadata(holder: Object, place: str) -> Object:
    found = holder.get("metadata", holder.get("common_metadata", {}))
    return expect(found, dict, f"the metadata of {place}")
