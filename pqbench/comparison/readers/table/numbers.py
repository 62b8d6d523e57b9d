"""Numbers as people write them. One decimal mark holds for a whole file."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pqbench.comparison.readers.hints import DECIMAL_MARKS
from pqbench.comparison.readers.series import Floats, are_times, bad_time
from pqbench.comparison.readers.table.rows import Lines
from pqbench.errors import InputError

_SPACERS = " \u00a0\u202f\u2009'’_"
_MOST_LINES_NAMED = 5


def read_numbers(
    texts: pa.ChunkedArray, lines: Lines, delimiter: str, decimal: str
) -> tuple[Floats, list[str]]:
    """With a note, if the decimal mark rests on a convention."""
    notes: list[str] = []
    if pc.all(pc.ascii_is_decimal(texts)).as_py():
        decimal = "point"
    elif decimal:
        _require(_matching(texts, _pattern(decimal)), texts, lines)
    else:
        fits = {mark: _matching(texts, _pattern(mark)) for mark in DECIMAL_MARKS}
        _require(fits["point"] | fits["comma"], texts, lines)
        decimal, notes = _decimal_mark(fits, texts, lines, delimiter)
    values = np.concatenate([_convert(chunk, DECIMAL_MARKS[decimal]) for chunk in texts.chunks])
    _require(are_times(values), texts, lines)
    return values, notes


def _pattern(decimal: str) -> str:
    mark, other = (".", ",") if decimal == "point" else (",", ".")
    grouped = rf"[1-9]\d{{0,2}}([{other}{_SPACERS}]\d{{3}})+"
    if decimal == "point":
        grouped += r"|[1-9]\d?(,\d\d)+,\d{3}"  # India's lakhs.
    return rf"^\+?(({grouped}|\d+)([{mark}]\d*)?|[{mark}]\d+)([eE][+-]?\d{{1,3}})?$"


def _matching(texts: pa.ChunkedArray, pattern: str) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring_regex(texts, pattern).to_numpy(), np.bool_)


def _convert(texts: pa.Array, mark: str) -> Floats:
    if mark == ",":
        texts = pc.replace_substring(pc.replace_substring(texts, ".", ""), ",", ".")
    try:
        numbers = texts.cast(pa.float64())
    except pa.ArrowInvalid:
        numbers = pc.replace_substring_regex(texts, f"[,{_SPACERS}]", "").cast(pa.float64())
    return np.asarray(numbers.to_numpy(), np.float64)


def _decimal_mark(
    fits: dict[str, NDArray[np.bool_]], texts: pa.ChunkedArray, lines: Lines, delimiter: str
) -> tuple[str, list[str]]:
    def example(at: np.intp) -> str:
        return f"{texts[int(at)].as_py()!r} in line {lines[at]}"

    possible = [mark for mark, fit in fits.items() if fit.all()]
    if not possible:
        raise InputError(
            f"{example(fits['comma'].argmin())} has a decimal point, and "
            f"{example(fits['point'].argmin())} a decimal comma. Write all numbers one way."
        )
    if len(possible) == 1 or not (marked := _matching(texts, "[.,]")).any():
        return possible[0], []
    # Every mark has three digits after it.
    first = marked.argmax()
    commas, points = (pc.any(pc.match_substring(texts, mark)).as_py() for mark in ",.")
    unless = "unless --decimal says otherwise"
    if not commas and (delimiter == "," or (delimiter != ";" and marked.all())):
        return "point", []
    if not points and delimiter == ",":
        return "point", [f"The comma of {example(first)} separates thousands, {unless}."]
    if not points and delimiter == ";" and marked.all():
        return "comma", [f"The comma of {example(first)} is a decimal mark, {unless}."]
    raise InputError(
        f"{example(first)} is ambiguous: its mark may be decimal, or separate thousands. "
        "Name the decimal mark with --decimal point or --decimal comma."
    )


def _require(good: NDArray[np.bool_], texts: pa.ChunkedArray, lines: Lines) -> None:
    if good.all():
        return
    first, *rest = np.flatnonzero(~good)[: _MOST_LINES_NAMED + 1].tolist()
    others = ", ".join(f"line {lines[at]}" for at in rest)
    total = f" There are {np.count_nonzero(~good):,} such values; the next: {others}."
    raise bad_time(f"line {lines[first]}", texts[first].as_py(), total if rest else "")
