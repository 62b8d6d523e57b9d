"""Reading a column of times, whichever decimal mark and thousands separator it has."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pqbench.comparison.readers.hints import DECIMAL_MARKS
from pqbench.comparison.readers.series import Floats, are_times, bad_time
from pqbench.errors import InputError

_MOST_LINES_NAMED = 5
# What may separate thousands, for each decimal mark.
_THOUSANDS = {"point": "[, \u00a0\u202f\u2009'’_]", "comma": "[. \u00a0\u202f\u2009'’_]"}
Integers = NDArray[np.int32]
Mask = NDArray[np.bool_]


def matching(texts: pa.Array | pa.ChunkedArray, pattern: str) -> Mask:
    return np.array(pc.match_substring_regex(texts, pattern), np.bool_)


def read_numbers(
    texts: pa.ChunkedArray, lines: Integers, delimiter: str, decimal: str, notes: list[str]
) -> Floats:
    """The times in a column. One decimal mark holds for all: `decimal`, or the one that fits."""
    if not pc.all(pc.ascii_is_decimal(texts)).as_py():
        marks = [decimal] if decimal else DECIMAL_MARKS
        fits = {mark: matching(texts, _number_pattern(mark)) for mark in marks}
        _require_times(np.any(list(fits.values()), axis=0), texts, lines)
        decimal = decimal or _decimal_mark(fits, texts, lines, delimiter, notes)
    plain = pc.replace_substring_regex(texts, _THOUSANDS[decimal or "point"], "")
    values = np.array(pc.replace_substring(plain, ",", ".").cast(pa.float64()), np.float64)
    _require_times(are_times(values), texts, lines)
    return values


def _number_pattern(decimal: str) -> str:
    """Stricter than pandas, which would take `1,5` for 15 with a separator of thousands."""
    mark, thousands = DECIMAL_MARKS[decimal], _THOUSANDS[decimal]
    whole = rf"\d+|[1-9]\d{{0,2}}({thousands}\d{{3}})+"
    if decimal == "point":
        whole += r"|[1-9]\d?(,\d\d)+,\d{3}"  # As in India: 12,34,567.
    return rf"^\+?(({whole})([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d{{1,3}})?$"


def _decimal_mark(
    fits: dict[str, Mask], texts: pa.ChunkedArray, lines: Integers, delimiter: str, notes: list[str]
) -> str:
    """The mark that `fits` every number; if both do, the one that docs/compare.md tabulates."""

    def example(at: np.intp) -> str:
        return f"{texts[int(at)].as_py()!r} in line {lines[at]}"

    possible = [mark for mark, fit in fits.items() if fit.all()]
    if not possible:
        raise InputError(
            f"{example(fits['comma'].argmin())} has a decimal point, and "
            f"{example(fits['point'].argmin())} a decimal comma. Write all numbers one way."
        )
    if len(possible) == 1 or not (marked := matching(texts, "[.,]")).any():
        return possible[0]
    # Every mark has three digits after it.
    first = example(marked.argmax())
    commas, points = (pc.any(pc.match_substring(texts, mark)).as_py() for mark in ",.")
    if not commas and (delimiter == "," or (delimiter != ";" and marked.all())):
        return "point"
    if not points and delimiter == ",":
        notes.append(f"The comma of {first} separates thousands, unless --decimal says otherwise.")
        return "point"
    if not points and delimiter == ";" and marked.all():
        notes.append(f"The comma of {first} is a decimal mark, unless --decimal says otherwise.")
        return "comma"
    raise InputError(
        f"{first} is ambiguous: its mark may be decimal, or separate thousands. "
        "Name the decimal mark with --decimal point or --decimal comma."
    )


def _require_times(good: Mask, texts: pa.ChunkedArray, lines: Integers) -> None:
    if good.all():
        return
    first, *rest = np.flatnonzero(~good)[: _MOST_LINES_NAMED + 1].tolist()
    others = ", ".join(f"line {lines[at]}" for at in rest)
    total = f" There are {np.count_nonzero(~good):,} such values; the next: {others}."
    raise bad_time(f"line {lines[first]}", texts[first].as_py(), total if rest else "")
