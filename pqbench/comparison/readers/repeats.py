"""Which files of a folder are repeated runs, which are other work, and which only copy others."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from pathlib import PurePath

import numpy as np
import pandas as pd

from pqbench.comparison.readers.counters import parameter_set_in, without_counters
from pqbench.comparison.readers.series import Reading, Series, with_label

# Files with fewer distinct values than this, and fewer digits in them, may be alike by chance.
_TELLING_VALUES, _TELLING_DIGITS = 5, 12
_SUMMARY = re.compile(r"summary|all|combined|merged|overall|totals?|averages?|avg|means?|medians?")
_SUFFIXES = re.compile(r"(\.[a-z][a-z0-9]{0,4})?(\.gz)?$", re.I)
# The readings of a folder's files, by their paths within it.
Files = dict[str, Reading]


def find_copies(files: Files) -> dict[str, str]:
    """The files that add no process of their own, each with the reason."""
    copies, originals = {}, dict[bytes, str]()
    # A copy has the longer name, as `run1 (2).txt` has.
    for name in sorted(files, key=len):
        if (mark := _mark(files[name])) and originals.setdefault(mark, name) != name:
            copies[name] = f"it repeats the values of {originals[mark]}"
    rest = {name: each for name, each in files.items() if each.series and name not in copies}
    if len(rest) < 3:
        return copies
    # Sums of hashes ignore order and names, so they show a file that joins all the others.
    sums = {name: _sum_of_hashes(reading) for name, reading in rest.items()}
    total, stems = sum(sums.values()), _stems(rest)
    for name, reading in rest.items():
        if (total - 2 * sums[name]) % 2**64 == 0 and _mark(reading):
            copies[name] = "it repeats the values of the other files"
        elif _SUMMARY.fullmatch(re.split(r"[\W_]", stems[name].casefold())[-1]):
            others = {stem for other, stem in stems.items() if other != name}
            if len(others) == 1 and stems[name] not in others:
                copies[name] = "its name says that it sums up the other files"
    return copies


def find_failed_runs(files: Files, unread: Iterable[str]) -> dict[str, str]:
    """The files that are named like the other runs, and hold less; each with the reason."""
    stems = _stems([*files, *unread])
    held = {name: [series.name for series in reading.series] for name, reading in files.items()}
    fullest = {stems[name]: held[name] for name in sorted(held, key=lambda name: len(held[name]))}
    suffixes, failed = {PurePath(name).suffix for name in files}, {}
    for name, stem in stems.items():
        own, whole = held.get(name, []), fullest.get(stem, [])
        is_alike = PurePath(name).suffix in suffixes
        if is_alike and len(own) < len(whole) and own == whole[: len(own)]:
            failed[name] = f"ends before {whole[len(own)]}, which the other runs have"
    return failed


def name_by_file(files: Files, notes: list[str]) -> list[Series]:
    """All files' series. Where the files may hold different work, their names tell it apart."""
    stems = _stems(name for name, reading in files.items() if reading.series)
    unnamed = {stems[name] for name in stems if any(map(_is_unnamed, files[name].series))}
    sets = {parameter_set_in(stem) for stem in stems.values()}
    series = []
    for name, stem in stems.items():
        for each in files[name].series:
            renamed = each.name
            if _is_unnamed(each) and len({stem.casefold() for stem in unnamed}) > 1:
                renamed = renamed._replace(operation=stem)
            elif not renamed.scheme and len(sets) > 1 and None not in sets:
                renamed = renamed._replace(scheme=str(parameter_set_in(stem)))
            series.append(replace(_in_file(each, name), name=renamed))
            if renamed != each.name:
                notes.append(
                    "its files are matched by their names. If they are repeated runs of one "
                    "benchmark, name them run1, run2 and so on."
                )
    return series


def _stems(files: Iterable[str]) -> dict[str, str]:
    """Each file's name, less its suffix and whatever counts runs."""
    bare = {name: _without_suffix(name) for name in files}
    counted = without_counters(bare.values())
    return {name: counted[stem] for name, stem in bare.items()}


def _without_suffix(file: str) -> str:
    return _SUFFIXES.sub("", PurePath(file).name, count=1)


def _is_unnamed(series: Series) -> bool:
    return not any(series.name)


def _in_file(series: Series, file: str) -> Series:
    """Labels it with the file's name less one number: `ref_3` may repeat only the other `ref_*`."""
    place, stem = series.place, _without_suffix(file)
    for key, counter in (("file", r"\d+(?=\D*$)"), ("file name", r"\d+")):
        series = with_label(series, key, re.sub(counter, "*", stem, count=1))
    return replace(series, place=lambda index: f"{file}, {place(index)}")


def _sum_of_hashes(reading: Reading) -> int:
    return sum(int(pd.util.hash_array(series.values).sum()) for series in reading.series)


def _mark(reading: Reading) -> bytes | None:
    """A hash that shows a copy, which is no second process; None if the values tell too little."""
    digest, distinct = hashlib.sha256(), set()
    for series in reading.series:
        digest.update(repr(series.name).encode())
        digest.update(np.ascontiguousarray(series.values).data)
        distinct.update(series.values[:100].tolist())
    digits = sum(len(Decimal(f"{value:.12g}").normalize().as_tuple().digits) for value in distinct)
    telling = len(distinct) >= _TELLING_VALUES or digits >= _TELLING_DIGITS
    return digest.digest() if telling else None
