"""Leaving out the values that cannot be times of the same work as the rest of their series.

One of them can hide a regression. Slow values stay, since an interrupt explains any.
"""

import re
from dataclasses import replace

import numpy as np

from pqbench.comparison.readers.series import TITLE, Floats, Series
from pqbench.errors import InputError

_FEWEST_VALUES = 5
# Two lost digits make a value 100 times too small. This leaves room for the spread of the rest.
_TOO_SMALL = 30
# An exponent that is cut off makes a value at least this many times too large.
_LOST_EXPONENT = 1000
_MOST_NAMED = 3
_FAILED = re.compile(r"fail(ed|ure)?|error|crash(ed)?|time(d.)?out", re.I)
_RATE = re.compile(r"^(ops?|calls|items|operations)(.per.|/)s(ec(ond)?)?$|^throughput$", re.I)


def without_damage(series: Series) -> Series:
    """The series less its damaged values, with a note that names them.

    Raises InputError if a column says that the values are rates.
    """
    for column, labels in series.labels.items():
        for label in labels.unique():
            if column != TITLE and not series.unit and _RATE.search(label):
                raise InputError(
                    f"The column {column!r} says {label!r}, so the values seem to be rates. Keep "
                    "one kind of value, and name its column for it, as in ops_per_sec."
                )
            if column != TITLE and _FAILED.fullmatch(label):
                note = f"The column {column!r} says {label!r}: some of this work failed."
                series = replace(series, damaged=True, notes=(*series.notes, note))
    return _without_stray_values(series)


def _without_stray_values(series: Series) -> Series:
    values = series.values
    if values.size < _FEWEST_VALUES:
        return series
    usual = float(np.quantile(values, 0.25, method="higher"))
    damaged = values < usual / _TOO_SMALL
    if damaged.any() and _step(values[~damaged]) >= usual / _TOO_SMALL:
        # A coarse timer reads 0 for a short call.
        damaged &= values > 0
    written = 1 / values if series.from_rates else values
    whole = np.delete(written, series.unfinished) if series.unfinished else written
    if whole.size < _FEWEST_VALUES - 1:
        whole = written
    cut = [at for at in series.unfinished if _is_cut(written[at], whole)]
    damaged[cut] = True
    if not damaged.any():
        return series
    found = np.flatnonzero(damaged).tolist()
    notes = [
        f"{series.place(at)}: {written[at]:g} is left out as damaged, among values of about "
        f"{np.median(written):g}. "
        + (
            "If the line is not cut short, end it with a line break."
            if at in cut
            else "Correct it."
        )
        for at in found[:_MOST_NAMED]
    ]
    if len(found) > _MOST_NAMED:
        notes.append(f"So are {len(found) - _MOST_NAMED:,} more values.")
    return replace(series.taken(~damaged), damaged=True, notes=(*series.notes, *notes))


def _step(values: Floats) -> float:
    """The timer's step, at most."""
    return float(np.diff(np.unique(values), prepend=0).min())


def _is_cut(value: float, others: Floats) -> bool:
    """Whether a value in a line without an end lies too far from all others to be whole."""
    least, middle = float(others.min()), float(np.median(others))
    margin = min(max(3 * (middle - least), 0.05 * least), 0.7 * least)
    return bool(value < least - margin or value > _LOST_EXPONENT * others.max() > 0)
