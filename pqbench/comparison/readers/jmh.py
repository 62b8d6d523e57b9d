"""JMH's JSON. A value is the mean of one iteration, and a fork is a process."""

from dataclasses import replace
from typing import Any

import numpy as np

from pqbench.comparison.readers.documents import Object, expect, text, times, times_at
from pqbench.comparison.readers.series import (
    Format,
    Name,
    Reading,
    Series,
    inverted,
    numbered,
    one_process,
)
from pqbench.comparison.readers.units import is_rate, unit_in, unit_of_inverse

FORMAT = Format("JMH", "Record with -f 5 or more forks.", labelled=True)
_SETTINGS = ("mode", "threads")


def read(document: list[Any]) -> Reading:
    results = [expect(entry, dict, f"[{at}]") for at, entry in enumerate(document)]
    varied = [key for key in _SETTINGS if len({repr(each.get(key)) for each in results}) > 1]
    return Reading(numbered(_series(each, varied, f"[{at}]") for at, each in enumerate(results)))


def _series(result: Object, varied: list[str], place: str) -> Series:
    settings = expect(result.get("params", {}), dict, f"{place}.params")
    settings = settings | {key: result.get(key) for key in varied}
    if result.get("threads", 1) != 1:
        # A throughput is that of all threads together.
        settings["threads"] = result["threads"]
    words = [text(result.get("benchmark"), f"{place}.benchmark")]
    words += [text(f"{key}={value}", place) for key, value in settings.items()]
    name, place = Name(operation=" ".join(words)), f"{place}.primaryMetric"
    metric = expect(result.get("primaryMetric"), dict, place)
    unit = text(metric.get("scoreUnit"), f"{place}.scoreUnit")
    forks = enumerate(expect(metric.get("rawData", []), list, f"{place}.rawData"))
    if processes := [times_at(fork, f"{place}.rawData[{at}]") for at, fork in forks if fork]:
        sizes = np.array([each.size for each in processes])
        series = Series(name, FORMAT, unit_in(unit), np.concatenate(processes), sizes)
    else:
        score = times([metric.get("score")], lambda _: f"{place}.score")
        series = one_process(name, FORMAT, unit_in(unit), score, summary="mean")
    return inverted(replace(series, unit=unit_of_inverse(unit)), unit) if is_rate(unit) else series
