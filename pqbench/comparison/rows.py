"""One benchmark of the baseline against one of the candidate."""

import math
from dataclasses import replace

import numpy as np

from pqbench.analysis.ratios import columns_of
from pqbench.comparison.matching import Pair
from pqbench.comparison.readers.series import Series
from pqbench.comparison.readers.units import COUNTERS, NANOSECONDS, SOME_COUNTER, factor, in_words
from pqbench.comparison.result import SIDES
from pqbench.errors import InputError
from pqbench.schemes import describe
from pqbench.stats.cautions import too_few_warning
from pqbench.stats.centres import Centre, Replicates
from pqbench.stats.inputs import Floats
from pqbench.stats.ragged import ragged_replicates
from pqbench.stats.ranks import mann_whitney
from pqbench.stats.ratios import Speedup, ratio
from pqbench.stats.verdicts import MIN_PROCESSES

_MOST_DRAWN = 200
_HELD = {"": "samples", "median": "medians", "mean": "means", "mixed": "a mixture"}
_ZERO = (
    "A process centres on zero, which has no logarithm, so these are plain means: "
    "time more work in each sample."
)
_THOUSANDFOLD = "The ratio is near a power of 1,000: check each side's unit and decimal mark."
_OTHER_WORK = "The work differs between variants, so this ratio of times is no speedup."
# Two measurements of one counter's rate agree more closely than this.
_SAME_RATE = 1e-3


def compare_series(
    pair: Pair, labels: tuple[str, str], centre: Centre | None, *, paired: bool
) -> tuple[dict[str, object], tuple[Floats, Floats]]:
    """A row, with the verdict that it would have alone; and some of each side's centres."""
    baseline, candidate, converted = _in_one_unit(pair.baseline, pair.candidate)
    sides = [baseline, candidate]
    scheme = baseline.name.scheme or candidate.name.scheme
    operation = baseline.name.operation or candidate.name.operation
    centre = centre or _like_summaries(sides) or describe(scheme, operation).centre
    first, second = (ragged_replicates(side.values, side.sizes, centre) for side in sides)
    processes = min(side.sizes.size for side in sides)
    if first is None or second is None:
        first = second = None
        centres = [float(side.values.mean()) for side in sides]
        estimate = centres[0] / centres[1] if all(centres) else math.nan
        found = Speedup(estimate, math.nan, math.nan, "untestable", math.nan, processes, (_ZERO,))
    else:
        centres = [math.exp(each.logs.mean()) for each in (first, second)]
        found = ratio(first, second, paired=paired and len(first) == len(second))
    cautions = [*pair.notes, *converted]
    for role, side, other in zip(SIDES, sides, reversed(sides), strict=True):
        is_own = side.damaged and side.notes != other.notes
        cautions += [f"The {role}: {note}" if is_own else note for note in side.notes]
    if does_other_work(pair):
        cautions.append(_OTHER_WORK)
    if any(abs(abs(math.log10(found.estimate)) - power) < 0.1 for power in (3, 6, 9)):
        cautions.append(_THOUSANDFOLD)
    row = columns_of(_with_advice(found, sides), list(dict.fromkeys(cautions)))
    row |= {"scheme": scheme, "operation": operation, "unit": baseline.unit}
    for role, label, side, typical in zip(SIDES, labels, sides, centres, strict=True):
        row |= {
            role: side.name.variant or label,
            f"{role}_median": float(np.median(side.values)),
            f"{role}_centre": typical,
            f"{role}_mean": math.nan if side.summary else float(side.values.mean()),
            f"{role}_processes": side.sizes.size,
            f"{role}_samples": 0 if side.summary else side.values.size,
        }
    return row | _pooled(baseline, candidate), (_to_draw(first), _to_draw(second))


def does_other_work(pair: Pair) -> bool:
    """Whether the work differs between the two variants, as in a batch of Keccak."""
    first, second = pair.baseline.name, pair.candidate.name
    is_comparable = describe(first.scheme, first.operation).comparable
    return first.variant != second.variant and not is_comparable


def _in_one_unit(baseline: Series, candidate: Series) -> tuple[Series, Series, list[str]]:
    """Both sides in one unit, the baseline's if it can be; with a note unless both are times."""
    sides, units = (baseline, candidate), {baseline.unit, candidate.unit}
    rates = [side.rate_hz for side in sides if side.rate_hz]
    rates_differ = len(rates) == 2 and not math.isclose(rates[0], rates[1], rel_tol=_SAME_RATE)
    if rates_differ or (rates and units & NANOSECONDS.keys()):
        first, second, _ = _in_one_unit(*map(_as_time, sides))
        at = " and ".join(f"{rate / 1e6:,.1f} MHz" for rate in rates)
        return first, second, [f"Ticks were converted to time, at the recorded {at}."]
    if (scale := factor(candidate.unit, baseline.unit)) is not None:
        return baseline, _scaled(candidate, scale, baseline.unit), []
    if "" in units or (SOME_COUNTER in units and units & set(COUNTERS)):
        vague = "" if "" in units else SOME_COUNTER
        role = "baseline" if baseline.unit == vague else "candidate"
        (unit,) = units - {vague}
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


def _like_summaries(sides: list[Series]) -> Centre | None:
    """Samples that meet summaries are summed up in the nearest way, for a fair ratio."""
    held = {side.summary for side in sides}
    return "mean" if "mean" in held else "middle" if "median" in held else None


def _with_advice(found: Speedup, sides: list[Series]) -> Speedup:
    warnings = [note for note in found.warnings if note != too_few_warning(found.processes)]
    if short := [side for side in sides if side.sizes.size < MIN_PROCESSES]:
        count = f"{found.processes} {'processes' if found.processes > 1 else 'process'}"
        advice = " ".join(dict.fromkeys(side.format.advice for side in short))
        warnings.append(f"Only {count}: a verdict needs at least {MIN_PROCESSES} a side. {advice}")
    faults = list(dict.fromkeys(side.fault for side in sides if side.fault))
    first, second = (side.summary for side in sides)
    if first != second or first == "mixed":
        faults.append(
            f"The baseline holds {_HELD[first]} and the candidate {_HELD[second]}. Medians and "
            "means differ even for the same code. Record every file in one way."
        )
    elif first:
        warnings.append(f"The files hold {_HELD[first]}, not samples.")
    if faults:
        # More processes or an idle machine would not help.
        warnings = [note for note in warnings if note == _ZERO or note not in found.warnings]
        return replace(found, verdict="untestable", p=math.nan, warnings=(*faults, *warnings))
    return replace(found, warnings=tuple(warnings))


def _pooled(baseline: Series, candidate: Series) -> dict[str, object]:
    if baseline.summary or candidate.summary:
        return {"cliffs_delta": math.nan, "log10_p": math.nan}
    test = mann_whitney(baseline.values, candidate.values)
    pairs = baseline.values.size * candidate.values.size
    return {"cliffs_delta": (2 * test.u - pairs) / pairs, "log10_p": test.log10_p}


def _to_draw(replicates: Replicates | None) -> Floats:
    if replicates is None:
        return np.empty(0)
    return np.exp(replicates.logs[:: math.ceil(len(replicates) / _MOST_DRAWN)])
