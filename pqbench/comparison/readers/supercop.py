"""SUPERCOP's `data`. A value is one call; each `implementation` line begins a process."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from pqbench.comparison.readers.series import (
    Format,
    Name,
    Reading,
    Series,
    Summary,
    bad_time,
    merged,
    one_process,
)
from pqbench.comparison.readers.units import SOME_COUNTER

FORMAT = Format(
    "SUPERCOP",
    "One measurement is one process: repeat it 5 times or more, and give the folder of data files.",
)
# Version, host, ABI, date, operation and primitive.
_PREFIX = r"\d{8} +\S+ +\S+ +\d{8} +\S+ +(\S+) +"
_TIMING = re.compile(r"(?:\w+_)?cycles")
_LINE = re.compile(rf"\s*(?:{_PREFIX})?(\S+)\s*(.*)")
SIGN = re.compile(rf"^\s*(?:{_PREFIX}|\w+_cycles (?:-|\d+) |cpucycles_implementation )", re.M)
_PLAIN = re.compile(r"[0-9]{1,19}(?:\s+[0-9]{1,19})*")
_DELTAS = re.compile(r"([0-9]{1,19})\s+((?:[+-][0-9]{1,19})+)")
_DELTA = re.compile(r"[+-][0-9]+")
# The other counters run at a fixed rate, whatever the core does.
_CORE_COUNTER = re.compile("pmc|perf|cortex|armv8|rdcycle")
_FACTS = ("implementation", "compiler", "cpuid", "cpucycles_implementation")


@dataclass
class _Process:
    primitive: str
    facts: dict[str, str] = field(default_factory=dict)
    samples: dict[str, "array[float]"] = field(default_factory=dict)
    summaries: set[str] = field(default_factory=set)


def read(text: str) -> Reading:
    processes: list[_Process] = []
    current: dict[str, _Process] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not (match := _LINE.match(line)):
            continue
        primitive, key, rest = match[1] or "", match[2], match[3].rstrip()
        if key not in _FACTS and not _TIMING.fullmatch(key):
            continue
        if key == "implementation" or primitive not in current:
            current[primitive] = _Process(primitive)
            processes.append(current[primitive])
        if key in _FACTS:
            current[primitive].facts[key] = rest.partition(" ")[0]
        else:
            _add(current[primitive], key, rest, number)
    timed = [process for process in processes if process.samples]
    named = zip(timed, _names(timed), strict=True)
    return Reading(merged(each for process, name in named for each in _series(process, name)))


def _add(process: _Process, key: str, rest: str, line: int) -> None:
    length, numbers = [*rest.split(maxsplit=1), "", ""][:2]
    operation = key.removesuffix("_cycles") + ("" if length == "-" else f" ({length} bytes)")
    if deltas := _DELTAS.fullmatch(numbers):
        centre = int(deltas[1])
        values = [centre + int(delta) for delta in _DELTA.findall(deltas[2])]
        if min(values) < 0:
            raise bad_time(f"line {line}", min(values))
    elif _PLAIN.fullmatch(numbers):
        # The first number is the median of the rest.
        median, *values = map(int, numbers.split())
        if not values:
            values = [median]
            process.summaries.add(operation)
    else:
        words = (word for word in numbers.split() if not _PLAIN.fullmatch(word))
        raise bad_time(f"line {line}", next(words, ""))
    process.samples.setdefault(operation, array("d")).extend(values)


def _names(processes: list[_Process]) -> list[Name]:
    """A variant is an implementation, with as much more as tells its builds apart."""
    builds: dict[Name, set[tuple[str, str]]] = defaultdict(set)
    found = []
    for process in processes:
        scheme, _, goal = process.primitive.partition("/")
        name = Name(scheme, "", process.facts.get("implementation", "").split("/", 2)[-1])
        build = (goal, process.facts.get("compiler", ""))
        builds[name].add(build)
        found.append((name, build))
    names = []
    for name, build in found:
        telling = [part for at, part in enumerate(build) if len({b[at] for b in builds[name]}) > 1]
        names.append(name._replace(variant=" ".join([name.variant, *telling]).strip()))
    return names


def _series(process: _Process, name: Name) -> Iterable[Series]:
    counter = process.facts.get("cpucycles_implementation")
    unit = SOME_COUNTER if not counter else "cycles" if _CORE_COUNTER.search(counter) else "ticks"
    for operation, values in process.samples.items():
        series = one_process(name._replace(operation=operation), FORMAT, unit, np.array(values))
        summary: Summary = "median" if operation in process.summaries else ""
        yield replace(series, summary=summary, machine=process.facts.get("cpuid", ""))
