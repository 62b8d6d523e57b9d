"""pytest-benchmark's JSON. A value is the mean of one round, and a file is one process."""

from collections import Counter

from pqbench.comparison.readers.documents import Object, expect, text, times, times_at
from pqbench.comparison.readers.series import Format, Name, Reading, Series, numbered, one_process

FORMAT = Format(
    "pytest-benchmark",
    "Its rounds share a process: run pytest 5 times or more, each with its own --benchmark-json, "
    "and give the folder.",
    labelled=True,
)


def read(document: Object) -> Reading:
    listed = enumerate(expect(document.get("benchmarks"), list, "benchmarks"))
    tests = {f"benchmarks[{at}]": expect(each, dict, f"benchmarks[{at}]") for at, each in listed}
    names = {place: text(test.get("name"), f"{place}.name") for place, test in tests.items()}
    counts = Counter(names.values())
    for place, name in names.items():
        if counts[name] > 1:
            names[place] = text(tests[place].get("fullname", name), f"{place}.fullname")
    return Reading(numbered(_series(names[place], test, place) for place, test in tests.items()))


def _series(test_name: str, test: Object, place: str) -> Series:
    name, stats = Name(operation=test_name), expect(test.get("stats"), dict, f"{place}.stats")
    if stats.get("data"):
        return one_process(name, FORMAT, "s", times_at(stats["data"], f"{place}.stats.data"))
    median = times([stats.get("median")], lambda _: f"{place}.stats.median")
    return one_process(name, FORMAT, "s", median, summary="median")
