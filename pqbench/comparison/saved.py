"""Comparing two sides that were saved: `pqbench compare`."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd

from pqbench.analysis.ratios import with_holm
from pqbench.comparison.gate import judge, require_percent
from pqbench.comparison.matching import Pair, Side, choose, match
from pqbench.comparison.readers import stored_run
from pqbench.comparison.readers.damage import without_damage
from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.series import Reading, Series
from pqbench.comparison.readers.sides import read_side
from pqbench.comparison.report import Report
from pqbench.comparison.result import SIDES, Skip
from pqbench.comparison.rows import compare_series, does_other_work
from pqbench.comparison.splitting import split_sides
from pqbench.errors import InputError, unknown_name
from pqbench.stats.centres import Centre

_COLUMNS = (
    *("scheme", "operation", *SIDES, "unit", "baseline_median", "candidate_median"),
    *("speedup", "low", "high", "verdict", "cliffs_delta", "log10_p", "processes", "warnings"),
    *("p", "p_holm"),
    *(f"{side}_{name}" for name in ("centre", "mean", "processes", "samples") for side in SIDES),
)
_NOT_INTERLEAVED = (
    "The sides were not interleaved, so they are unpaired: a change in the machine's load, clock, "
    "temperature or software between them cannot be told from a change in the code. "
    "pqbench measure interleaves."
)
_OTHER_WORK = "does other work than the baseline's"
_SAME = "Both sides hold the very same values, so this comparison can show no change."


@dataclass(frozen=True)
class Request:
    baseline: Path
    candidate: Path
    baseline_variant: str = ""
    candidate_variant: str = ""
    schemes: tuple[str, ...] = ()
    operations: tuple[str, ...] = ()
    # None: each operation's own.
    centre: Centre | None = None
    fail_if_slower: float | None = None
    hints: Hints = field(default_factory=Hints)


def compare_saved(request: Request) -> Report:
    require_percent(request.fail_if_slower)
    if request.centre not in (None, *get_args(Centre)):
        raise unknown_name("centre", str(request.centre), get_args(Centre))
    first = read_side(request.baseline, request.hints)
    one_source = request.candidate.exists() and request.baseline.samefile(request.candidate)
    second = first if one_source else read_side(request.candidate, request.hints)
    first, second = map(_without_damage, split_sides([first, second]))
    if one_source:
        second = first
    baseline, candidate = choose(
        Side("baseline", _label(request.baseline), first, request.baseline_variant),
        Side("candidate", _label(request.candidate), second, request.candidate_variant),
        request.schemes,
        request.operations,
    )
    pairs, lonely = match(baseline, candidate)
    unlike = [] if request.operations else list(filter(does_other_work, pairs))
    if len(unlike) < len(pairs):
        pairs = [pair for pair in pairs if pair not in unlike]
        lonely += [Skip(*pair.candidate.name, "candidate", _OTHER_WORK) for pair in unlike]
    # Only two variants of one run were measured in the same processes.
    paired = one_source and stored_run.is_run(request.baseline)
    paired = paired and all(pair.baseline is not pair.candidate for pair in pairs)
    labels = (baseline.label, candidate.label)
    found = [compare_series(pair, labels, request.centre, paired=paired) for pair in pairs]
    warnings = [] if paired else [_NOT_INTERLEAVED]
    if all(np.array_equal(pair.baseline.values, pair.candidate.values) for pair in pairs):
        warnings.append(_SAME)
    warnings += _machines([pair.baseline for pair in pairs], [pair.candidate for pair in pairs])
    rows = pd.DataFrame([row for row, _ in found]).assign(family=0)
    rows = with_holm(rows, ["family"])[list(_COLUMNS)]
    shared = [note for note in baseline.reading.notes if note in candidate.reading.notes]
    warnings += [f"Both sides: {note}" for note in shared]
    for side in (baseline, candidate):
        warnings += [f"The {side.role}: {n}" for n in side.reading.notes if n not in shared]
    rows["warnings"] = [[*own, *warnings] for own in rows["warnings"]]
    skipped = [
        Skip(*omission.name, side.role, omission.reason)
        for side in (baseline, candidate)
        for omission in side.reading.omitted
    ]
    gate = None
    if request.fail_if_slower is not None:
        gate = judge(rows, request.fail_if_slower, _failures(baseline, candidate, pairs))
        gate = replace(gate, missing=sum(skip.side == baseline.role for skip in lonely))
    centres = tuple(each for _, each in found)
    skips = (*lonely, *skipped)
    return Report(baseline.label, candidate.label, rows, skips, tuple(warnings), gate, centres)


def _without_damage(reading: Reading) -> Reading:
    """A stored run needs no such search, since its files have checksums."""
    series = [s if s.format == stored_run.FORMAT else without_damage(s) for s in reading.series]
    return replace(reading, series=series)


def as_path(given: str | os.PathLike[str], role: str) -> Path:
    """A side's path. An unset variable in a script must not stand for the current folder."""
    if not os.fspath(given):
        raise InputError(f"The {role} is empty. Give a file or a folder.")
    return Path(os.path.expanduser(given))  # noqa: PTH111


def _label(path: Path) -> str:
    return str(path).encode(errors="replace").decode()


def _machines(baseline: list[Series], candidate: list[Series]) -> list[str]:
    """A warning if the machines differ. Only one tool's words for them can be compared."""
    named = [series for series in (*baseline, *candidate) if series.machine]
    machines = list(dict.fromkeys(m for series in named for m in series.machine.split("\n")))
    if len(machines) < 2 or len({series.format for series in named}) > 1:
        return []
    return [f"The times come from different machines ({'; '.join(machines)}), and reflect that."]


def _failures(baseline: Side, candidate: Side, pairs: list[Pair]) -> list[str]:
    """What the candidate failed at, and what is damaged: neither must pass for no change."""
    timed = [series.name for series in baseline.reading.series]
    failed = [
        omission.name
        for omission in candidate.reading.omitted
        if omission.failed and any(_covers(omission.name, name) for name in timed)
    ]
    failed += [p.candidate.name for p in pairs if p.candidate.fault and not p.baseline.fault]
    failed += [p.candidate.name for p in pairs if p.candidate.damaged or p.baseline.damaged]
    failed += [
        p.candidate.name for p in pairs if p.baseline.values.all() and not p.candidate.values.any()
    ]
    unwritten = (omission for omission in candidate.reading.omitted if omission.damaged)
    failed += [omission.name for omission in unwritten if omission not in baseline.reading.omitted]
    return list(dict.fromkeys(map(str, failed)))


def _covers(partial: tuple[str, ...], whole: tuple[str, ...]) -> bool:
    return all(part in ("", other) for part, other in zip(partial, whole, strict=True))
