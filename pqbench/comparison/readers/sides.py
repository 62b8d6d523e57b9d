"""One side of a comparison: a file, a stored run, or a folder of repeated runs."""

import re
from collections.abc import Iterator
from pathlib import Path

from pqbench.comparison.readers import criterion, stored_run
from pqbench.comparison.readers.formats import read_file
from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.repeats import find_copies, find_failed_runs, name_by_file
from pqbench.comparison.readers.series import Name, NoRows, NotTimings, Omission, Reading, merged
from pqbench.errors import InputError

MOST_FOLDER_LEVELS = 8
_PROSE = re.compile(r"readme|licen[cs]e|makefile", re.I)


def read_side(path: Path, hints: Hints) -> Reading:
    """Reads a file or a folder. Raises InputError unless it has at least one series."""
    if not path.exists():
        raise InputError(f"There is no file or folder {path}. Check the path.")
    is_collection = path.is_dir() and not stored_run.is_run(path)
    reading = _read_folder(path, hints) if is_collection else _read_one(path, hints)
    if not reading.series:
        reasons = "".join(f" {o.name} {o.reason.rstrip('.')}." for o in reading.omitted[:3])
        raise InputError(f"{path} holds no timings.{reasons} docs/compare.md lists the formats.")
    return reading


def _read_one(path: Path, hints: Hints) -> Reading:
    if path.is_dir():
        return stored_run.read(path)
    try:
        return read_file(path, hints)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from error
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check your rights to it.") from error


def _read_folder(folder: Path, hints: Hints) -> Reading:
    entries = _entries(folder)
    in_criterion = any(path.name in criterion.SAMPLE_FILES for path in entries)
    files = [] if in_criterion else [path for path in entries if not path.is_dir()]
    reading = _read_all(files, folder, hints)
    if reading.series:
        reason = "was not read: it is a folder beside files of timings"
        reading.omitted += [Omission(Name(variant=p.name), reason) for p in entries if p.is_dir()]
        return reading
    nested = _read_all(list(_nested(folder, MOST_FOLDER_LEVELS)), folder, hints)
    nested.omitted += reading.omitted
    return nested


def _read_all(paths: list[Path], folder: Path, hints: Hints) -> Reading:
    whole, files = Reading([]), {}
    for path in paths:
        name = str(path.relative_to(folder))
        try:
            if _PROSE.match(path.name) or not (path.is_file() or path.is_dir()):
                raise NotTimings("it is no file of timings.")
            files[name] = _read_one(path, hints)
        except NotTimings as error:
            reason = f"was not read: {str(error).removeprefix(f'{path}: ').partition('. ')[0]}"
            damaged = isinstance(error, NoRows)
            whole.omitted.append(Omission(Name(variant=name), reason, damaged=damaged))
    unread = [omission.name.variant for omission in whole.omitted]
    for name, reason in find_failed_runs(files, unread).items():
        whole.omitted.append(Omission(Name(variant=name), reason, damaged=True))
    for name, reason in find_copies(files).items():
        whole.omitted.append(Omission(Name(variant=name), f"was not counted: {reason}"))
        del files[name]
    for name, reading in files.items():
        whole.omitted += reading.omitted
        if not (reading.series or reading.omitted):
            whole.omitted.append(Omission(Name(variant=name), "holds no timings"))
        whole.notes += reading.notes
    whole.series = name_by_file(files, whole.notes)
    try:
        series = merged(whole.series)
    except InputError as error:
        raise InputError(f"{folder}: {error}") from error
    return Reading(series, list(dict.fromkeys(whole.omitted)), list(dict.fromkeys(whole.notes)))


def _nested(folder: Path, levels: int) -> Iterator[Path]:
    """Stored runs and criterion's samples. Other files down there may be of any other code."""
    for path in _entries(folder):
        if path.name in criterion.SAMPLE_FILES or (path.is_dir() and stored_run.is_run(path)):
            yield path
        elif path.is_dir() and not path.is_symlink():
            if not levels:
                raise InputError(
                    f"{path} is nested past the limit of {MOST_FOLDER_LEVELS} folders. "
                    "Give the folder that holds the timings."
                )
            yield from _nested(path, levels - 1)


def _entries(folder: Path) -> list[Path]:
    """What a folder shows, with run-2 before run-10, which is likely the order of measuring."""

    def order(path: Path) -> str:
        return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), path.name)

    shown = (path for path in folder.iterdir() if not path.name.startswith((".", "~$")))
    return sorted(sorted(shown), key=order)
