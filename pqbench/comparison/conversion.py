"""Bringing two sides into one unit, and never silently unless both are times."""

import math
from dataclasses import replace

from pqbench.comparison.readers.series import Series
from pqbench.comparison.readers.units import COUNTERS, NANOSECONDS, SOME_COUNTER, factor, in_words
from pqbench.errors import InputError

# Two measurements of one counter's rate agree more closely than this.
_SAME_RATE = 1e-3


def in_one_unit(baseline: Series, candidate: Series) -> tuple[Series, Series, list[str]]:
    """The baseline's, if it can be."""
    sides, units = (baseline, candidate), {baseline.unit, candidate.unit}
    rates = [side.rate_hz for side in sides if side.rate_hz]
    if (len(rates) == 2 and not math.isclose(rates[0], rates[1], rel_tol=_SAME_RATE)) or (
        rates and units & NANOSECONDS.keys()
    ):
        first, second, _ = in_one_unit(*map(_as_time, sides))
        at = " and ".join(f"{rate / 1e6:,.1f} MHz" for rate in rates)
        return first, second, [f"Ticks were converted to time, at the recorded {at}."]
    if (scale := factor(candidate.unit, baseline.unit)) is not None:
        return baseline, _scaled(candidate, scale, baseline.unit), []
    if "" in units or (SOME_COUNTER in units and units & set(COUNTERS)):
        vague = "" if "" in units else SOME_COUNTER
        role, (unit,) = "baseline" if baseline.unit == vague else "candidate", units - {vague}
        note = f"The {role} does not say its unit, and was taken to be in {in_words(unit)} too."
        return replace(baseline, unit=unit), replace(candidate, unit=unit), [note]
    raise InputError(
        f"For {baseline.name}, the baseline is in {in_words(baseline.unit)} and the candidate in "
        f"{in_words(candidate.unit)}, and no rate that converts them is known. "
        "Record both sides in one unit."
    )


def _as_time(series: Series) -> Series:
    if not series.rate_hz:
        return series
    return replace(_scaled(series, 1e9 / series.rate_hz, "ns"), rate_hz=None)


def _scaled(series: Series, scale: float, unit: str) -> Series:
    return replace(series, unit=unit, values=series.values * scale if scale != 1 else series.values)
