"""What every reader gives, and the rule for what a time may be."""

import reprlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pqbench.comparison.readers.units import factor, in_words
from pqbench.errors import InputError

Floats = NDArray[np.float64]
# What a file holds in place of samples. Empty: it holds the samples.
Summary = Literal["", "median", "mean", "mixed"]
# No clock gives more or less, and ratios of such numbers would overflow.
_SMALLEST, _LARGEST = 1e-30, 1e30


class NotTimings(InputError):
    """A file in no known format. In a folder it is passed over, where a damaged one is an error."""


@dataclass(frozen=True)
class Format:
    name: str
    # How to record enough processes for a verdict.
    advice: str
    # A name is the user's label for a benchmark, which may change along with the code.
    labelled: bool = False


class Name(NamedTuple):
    """A part that the file does not give is empty."""

    scheme: str = ""
    operation: str = ""
    variant: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, self)) or "the unnamed values"


@dataclass(frozen=True, eq=False)
class Series:
    """One benchmark: the values of all its processes in a row, and how many each has."""

    name: Name
    format: Format
    unit: str
    values: Floats
    sizes: NDArray[np.intp]
    summary: Summary = ""
    notes: tuple[str, ...] = ()
    # Why the values may not be times of the work at all.
    fault: str = ""
    # Ticks a second, where they were measured.
    rate_hz: float | None = None
    # A line for each machine that the file describes.
    machine: str = ""


class Omission(NamedTuple):
    name: Name
    reason: str
    # The benchmark or the variant is at fault.
    failed: bool = False


@dataclass
class Reading:
    series: list[Series]
    omitted: list[Omission] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def one_process(
    name: Name, format_: Format, unit: str, values: ArrayLike, *, summary: Summary = ""
) -> Series:
    """The series of a file, or of a part of one, that a single process wrote."""
    array = np.asarray(values, np.float64)
    return Series(name, format_, unit, array, np.array([array.size]), summary)


def merged(series: Iterable[Series]) -> list[Series]:
    """One for each name, with the processes of all that have it."""
    by_name = defaultdict(list)
    for each in series:
        by_name[each.name].append(each)
    return [parts[0] if len(parts) == 1 else _joined(parts) for parts in by_name.values()]


def _joined(parts: Sequence[Series]) -> Series:
    first, values = parts[0], []
    for part in parts:
        if (scale := factor(part.unit, first.unit)) is None:
            raise InputError(
                f"{first.name} is in {in_words(first.unit)} in one file, and in "
                f"{in_words(part.unit)} in another. Keep each unit in a folder of its own."
            )
        if part.rate_hz and first.rate_hz:
            scale *= first.rate_hz / part.rate_hz
        values.append(part.values * scale)
    return replace(
        first,
        values=np.concatenate(values),
        sizes=np.concatenate([part.sizes for part in parts]),
        summary=first.summary if all(p.summary == first.summary for p in parts) else "mixed",
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        fault=next((part.fault for part in parts if part.fault), ""),
        machine="\n".join(sorted({part.machine for part in parts if part.machine})),
    )


def numbered(series: Iterable[Series]) -> list[Series]:
    """Keeps namesakes in one file apart: they may be other work, or the same process again."""
    seen: Counter[Name] = Counter()
    apart = []
    for each in series:
        name = each.name
        while seen[name]:
            seen[each.name] += 1
            name = name._replace(operation=f"{each.name.operation} #{seen[each.name]}")
        seen[name] += 1
        note = "The file repeats this name, so each occurrence is compared apart."
        apart.append(each if name == each.name else replace(each, name=name, notes=(note,)))
    return apart


def are_times(values: Floats) -> NDArray[np.bool_]:
    return np.asarray((values == 0) | ((values >= _SMALLEST) & (values <= _LARGEST)))


def bad_time(place: str, value: object, others: str = "") -> InputError:
    what = "the value is missing" if value == "" else f"{reprlib.repr(value)} is no time"
    return InputError(
        f"{place}: {what}. A time is a finite number that is not negative: "
        f"correct or remove it.{others}"
    )


def parse_time(text: str, line: int) -> float:
    """A number as a program prints it."""
    try:
        value = float(text)
    except ValueError:
        raise bad_time(f"line {line}", text) from None
    if not (value == 0 or _SMALLEST <= value <= _LARGEST):
        raise bad_time(f"line {line}", text)
    return value
