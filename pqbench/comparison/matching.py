"""Which of the baseline's benchmarks meets which of the candidate's."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pqbench.comparison.readers import criterion
from pqbench.comparison.readers.series import Name, Reading, Series
from pqbench.comparison.result import Skip
from pqbench.comparison.wording import first_few
from pqbench.errors import InputError, unknown_name

_MOST_NAMED = 8


@dataclass(frozen=True)
class Side:
    role: str
    label: str
    reading: Reading
    # The variant that the user chose; or the benchmark, if the side has no variants.
    chosen: str = ""

    def names(self, part: str) -> list[str]:
        return list(dict.fromkeys(getattr(series.name, part) for series in self.reading.series))

    def only(self, part: str, wanted: Iterable[str]) -> "Side":
        """The side with only the `wanted` names in one part. What has no such part stays."""
        kept = {"", *(name.casefold() for name in wanted)}
        series = [s for s in self.reading.series if getattr(s.name, part).casefold() in kept]
        omitted = [o for o in self.reading.omitted if getattr(o.name, part).casefold() in kept]
        return replace(self, reading=Reading(series, omitted, self.reading.notes))


class Pair(NamedTuple):
    baseline: Series
    candidate: Series
    notes: tuple[str, ...]


def choose(
    baseline: Side, candidate: Side, schemes: Sequence[str], operations: Sequence[str]
) -> tuple[Side, Side]:
    sides = [_chosen(baseline), _chosen(candidate)]
    for part, wanted in (("scheme", schemes), ("operation", operations)):
        valid = [name for side in sides for name in side.names(part) if name]
        if names := [_spelt(part, name, valid) for name in wanted]:
            sides = [_narrowed(side, part, names) for side in sides]
    return sides[0], sides[1]


def _narrowed(side: Side, part: str, names: list[str]) -> Side:
    if not (narrow := side.only(part, names)).reading.series:
        raise InputError(
            f"{side.label} has no {' or '.join(names)}. It has {_holding(side, part)}. "
            f"Choose {part}s that both sides have."
        )
    return narrow


def _chosen(side: Side) -> Side:
    variants = [name for name in side.names("variant") if name]
    if not side.chosen:
        of_criterion = all(series.format == criterion.FORMAT for series in side.reading.series)
        latest = of_criterion and criterion.LATEST in variants
        return side.only("variant", [criterion.LATEST]) if latest else side
    for omission in side.reading.omitted:
        if side.chosen in omission.name and side.chosen not in side.names("operation"):
            raise InputError(f"In {side.label}, {omission.name} {omission.reason}")
    part = "variant" if variants else "operation"
    valid = variants or side.names(part)
    numbers = {str(number): name for number, name in enumerate(valid, 1) if not variants}
    wanted = side.chosen if side.chosen in valid else numbers.get(side.chosen, side.chosen)
    name = _spelt(f"{side.role} variant", wanted, valid)
    series = [each for each in side.reading.series if getattr(each.name, part) == name]
    return replace(side, reading=replace(side.only(part, [name]).reading, series=series))


def _spelt(kind: str, name: str, valid: list[str]) -> str:
    if not any(valid):
        raise InputError(f"The files name no {kind}, so {name!r} cannot be chosen. Leave it out.")
    alike = [each for each in valid if each.casefold() == name.casefold()]
    if not alike:
        raise unknown_name(kind, name, valid)
    return name if name in alike else alike[0]


def match(baseline: Side, candidate: Side) -> tuple[list[Pair], list[Skip]]:
    """The pairs, at least one, and what is on one side only."""
    loose = [
        part for part in ("scheme", "operation") if _stands_for_other(part, baseline, candidate)
    ]
    notes = tuple(note for part in loose for note in _renamed(part, baseline, candidate))
    first, second = (_cells(side, loose) for side in (baseline, candidate))
    shared = _variants(baseline) & _variants(candidate)
    pairs = {}
    for key in filter(second.__contains__, first):
        ours, theirs = first[key], second[key]
        if len(ours) == 1 and len(theirs) == 1 and not shared:
            pairs[ours[0]] = Pair(ours[0], theirs[0], notes)
            continue
        for series in ours:
            if other := _counterpart(series, ours, theirs):
                pairs[series] = Pair(series, other, notes)
    if not pairs:
        raise _nothing_in_common(baseline, candidate, bool(first.keys() & second.keys()))
    lonely = _lonely(baseline, {pair.baseline for pair in pairs.values()})
    lonely += _lonely(candidate, {pair.candidate for pair in pairs.values()})
    return [pairs[series] for series in baseline.reading.series if series in pairs], lonely


def _stands_for_other(part: str, baseline: Side, candidate: Side) -> bool:
    """Whether each side's only scheme, or only operation, meets the other's, whatever its name."""
    names = (baseline.names(part), candidate.names(part))
    if list(map(len, names)) != [1, 1]:
        return False
    labelled = any(side.reading.series[0].format.labelled for side in (baseline, candidate))
    chosen = bool(baseline.chosen or candidate.chosen)
    return part == "scheme" or [""] in names or labelled or chosen


def _renamed(part: str, baseline: Side, candidate: Side) -> list[str]:
    first, second = baseline.names(part)[0], candidate.names(part)[0]
    if first.casefold() == second.casefold() or not (first and second):
        return []
    return [f"The names differ: the baseline is {first}, and the candidate {second}."]


def _cells(side: Side, loose: list[str]) -> dict[Name, list[Series]]:
    cells = defaultdict(list)
    for series in side.reading.series:
        folded = Name(series.name.scheme.casefold(), series.name.operation.casefold())
        cells[folded._replace(**dict.fromkeys(loose, ""))].append(series)
    return cells


def _variants(side: Side) -> set[str]:
    return {name.casefold() for name in side.names("variant")}


def _counterpart(series: Series, ours: list[Series], theirs: list[Series]) -> Series | None:
    """The same variant in `theirs`. Letter case counts only where nothing else tells two apart."""
    variant = series.name.variant.casefold()
    rivals, alike = ([s for s in c if s.name.variant.casefold() == variant] for c in (ours, theirs))
    if len(rivals) == 1 and len(alike) == 1:
        return alike[0]
    return next((other for other in alike if other.name == series.name), None)


def _lonely(side: Side, matched: set[Series]) -> list[Skip]:
    """What only this side has. A whole variant that the other side lacks is one entry."""
    variants = {"", *(series.name.variant for series in matched)}
    left = (series.name for series in side.reading.series if series not in matched)
    names = (name if name.variant in variants else Name(variant=name.variant) for name in left)
    return [Skip(*name, side.role, f"is only in the {side.role}") for name in dict.fromkeys(names)]


def _nothing_in_common(baseline: Side, candidate: Side, same_operations: bool) -> InputError:
    sides = (baseline, candidate)
    by_variant = "Choose with --baseline-variant and --candidate-variant"
    schemes = [side.names("scheme") for side in sides]
    if same_operations:
        part, hint = "variant", by_variant
    elif [""] in schemes and any(len(names) > 1 for names in schemes):
        part, hint = "scheme", "Choose with --scheme"
    else:
        part, hint = "operation", f"Name them alike, or pair two of them. {by_variant}"
    holdings = " ".join(f"The {side.role} has {_holding(side, part)}." for side in sides)
    holdings += "".join(f" The {s.role}: {note}" for s in sides for note in s.reading.notes[-1:])
    return InputError(
        f"{baseline.label} and {candidate.label} have no {part} in common. {holdings} {hint}."
    )


def _holding(side: Side, part: str) -> str:
    names = [name for name in side.names(part) if name]
    if part == "operation":
        cells = (series.name._replace(variant="") for series in side.reading.series)
        names = list(dict.fromkeys(map(str, cells)))
    return first_few(names, _MOST_NAMED) or "none"
