"""What every reader gives, and the rule for what a time may be."""

import reprlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pqbench.comparison.readers.counters import without_counters
from pqbench.comparison.readers.units import factor, in_words
from pqbench.errors import InputError

Floats = NDArray[np.float64]
# What a file holds in place of samples. Empty: it holds the samples.
Summary = Literal["", "median", "mean", "mixed"]
# No clock gives more or less, and ratios of such numbers would overflow.
_SMALLEST, _LARGEST = 1e-30, 1e30
# Among a series' labels, the key of the titles that its values stood under.
TITLE = ""


class NotTimings(InputError):
    """A file in no known format. In a folder it is passed over, where a damaged one is an error."""


class NoRows(NotTimings):
    """A table with a header and nothing under it, as a program leaves that ended early."""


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


def _by_position(index: int) -> str:
    return f"value {index + 1}"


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
    # Where in the files the value at an index is.
    place: Callable[[int], str] = _by_position
    # The indices of the values in a last line without a line break, which may be cut short.
    unfinished: tuple[int, ...] = ()
    # The values are the inverses of the rates that the files hold.
    from_rates: bool = False
    # Some values were left out as damaged, and a note says which.
    damaged: bool = False
    # What else the files say of each value: its title, and its cell in each unread column.
    labels: Mapping[str, pd.Categorical] = field(default_factory=dict)

    @property
    def process_of_value(self) -> NDArray[np.intp]:
        return np.repeat(np.arange(self.sizes.size), self.sizes)

    @property
    def title(self) -> str:
        """What its first value stood under."""
        return str(self.labels[TITLE][0]) if TITLE in self.labels else ""

    def taken(self, kept: NDArray[np.bool_]) -> "Series":
        """The series with only some of its values, and the processes that have any of them."""
        sizes, indices = np.bincount(self.process_of_value[kept]), np.flatnonzero(kept)
        return replace(
            self,
            values=self.values[kept],
            sizes=sizes[sizes > 0],
            place=lambda index: self.place(int(indices[index])),
            unfinished=tuple(int(kept[:at].sum()) for at in self.unfinished if kept[at]),
            labels={key: each[kept] for key, each in self.labels.items()},
        )


class Omission(NamedTuple):
    name: Name
    reason: str
    # The benchmark or the variant is at fault.
    failed: bool = False
    # The program ended early.
    damaged: bool = False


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


def in_lines(series: Series, lines: Sequence[int], text: str) -> Series:
    """The series with the line of `text` that each value is in."""
    is_open = not text.endswith("\n") and lines[-1] > text.count("\n")
    unfinished = (len(lines) - 1,) if is_open else ()
    return replace(series, place=lambda index: f"line {lines[index]}", unfinished=unfinished)


def under_title(series: Series, title: str) -> Series:
    return with_label(series, TITLE, title) if title else series


def with_label(series: Series, key: str, label: str) -> Series:
    """The series with one label for all its values."""
    return replace(series, labels={**series.labels, key: _repeated(label, series.values.size)})


def _repeated(label: str, count: int) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(count, np.int8), pd.Index([label], dtype=object))


def inverted(series: Series, rate: str) -> Series:
    """The times that a series of rates stands for."""
    if not series.values.all():
        place = series.place(int(series.values.argmin()))
        raise InputError(f"{place}: a rate of 0 stands for no time. Correct or remove it.")
    note = f"The times are the inverses of the rates in {rate[:40]!r}."
    return replace(series, values=1 / series.values, from_rates=True, notes=(*series.notes, note))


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
    starts = np.cumsum([0, *(each.size for each in values)]).tolist()
    places = [part.place for part in parts]

    def place(index: int) -> str:
        at = bisect_right(starts, index) - 1
        return places[at](index - starts[at])

    return replace(
        first,
        place=place,
        unfinished=tuple(starts[at] + i for at, part in enumerate(parts) for i in part.unfinished),
        labels={
            key: pd.api.types.union_categoricals(
                [part.labels.get(key, _repeated("", part.values.size)) for part in parts]
            )
            for key in dict.fromkeys(key for part in parts for key in part.labels)
        },
        values=np.concatenate(values),
        sizes=np.concatenate([part.sizes for part in parts]),
        summary=first.summary if all(p.summary == first.summary for p in parts) else "mixed",
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        fault=next((part.fault for part in parts if part.fault), ""),
        machine="\n".join(sorted({part.machine for part in parts if part.machine})),
    )


def numbered(series: Iterable[Series]) -> list[Series]:
    """Keeps namesakes in one file apart: they may be other work, or the same process again.

    Those under different titles keep their name, since the titles part them later.
    """
    titled = [(each, each.title) for each in series]
    titles = without_counters(title for _, title in titled)
    seen: Counter[tuple[str, Name]] = Counter()
    apart = []
    for each, whole_title in titled:
        name, title = each.name, titles[whole_title]
        while seen[title, name]:
            seen[title, each.name] += 1
            name = name._replace(operation=f"{each.name.operation} #{seen[title, each.name]}")
        seen[title, name] += 1
        note = "The file repeats this name, so each occurrence is compared apart."
        apart.append(each if name == each.name else replace(each, name=name, notes=(note,)))
    return merged(apart)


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
