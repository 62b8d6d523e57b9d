"""The one cache, of builds, peers, revisions and counts; and keeping its paths out of records.

An entry is named for the content of all that it depends on, so none is ever out of date. It is a
folder or a JSON record, and has its name only once it is complete.
"""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from pqbench.files import write_atomically
from pqbench.locks import hold_file, share_machine

# At the start of an argument, or after a flag's letters, an equals sign or a comma.
_ABSOLUTE_PATH = re.compile(r"""(^(?:-[A-Za-z]+|@)?|[=,]["']?)/[^,]*/""")


def cache_folder() -> Path:
    """$PQBENCH_CACHE, or else pqbench's folder in the user's cache."""
    if chosen := os.environ.get("PQBENCH_CACHE"):
        return Path(chosen).expanduser().absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "pqbench"


def entry_path(kind: str, *inputs: object) -> Path:
    """The place of the entry that `inputs` decide. Their repr must not vary between processes."""
    return cache_folder() / kind / content_key(*inputs)[:24]


def make_folder(
    entry: Path,
    fill: Callable[[Path], object],
    *,
    is_usable: Callable[[Path], bool] = Path.is_dir,
    waiting: str = "",
) -> Path:
    """Returns `entry`, after making it if it is not usable.

    `fill` gets an empty folder, which replaces `entry` if no error is raised. Other processes
    wait meanwhile, and print `waiting`.
    """
    if is_usable(entry):
        return entry
    with share_machine(), hold_file(entry.with_suffix(".lock"), waiting=waiting):
        if not is_usable(entry):
            partial = entry.with_name(f"partial_{entry.name}")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                fill(partial)
                shutil.rmtree(entry, ignore_errors=True)
                partial.rename(entry)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return entry


def read_record(entry: Path) -> dict[str, Any]:
    """What `write_record` kept there. Empty if it is missing or damaged."""
    try:
        return dict(json.loads(entry.with_suffix(".json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def write_record(entry: Path, record: Mapping[str, Any]) -> None:
    """Keeps a record as JSON."""
    write_atomically(entry.with_suffix(".json"), json.dumps(record))


def content_key(*inputs: object) -> str:
    """A hash of plain values."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def file_sha256(path: Path) -> str:
    """A hash of one file's content."""
    return hashlib.sha256(path.read_bytes()).hexdigest()


def hash_files(root: Path, names: Iterable[str]) -> str:
    """A hash of the names and contents of files under `root`, in any order."""
    digest = hashlib.sha256()
    for name in sorted(set(names)):
        digest.update(name.encode() + b"\0" + hashlib.sha256((root / name).read_bytes()).digest())
    return digest.hexdigest()


def find_files(root: Path, patterns: Iterable[str]) -> tuple[str, ...]:
    """The names, relative to `root`, of the files that match each pattern in turn."""
    paths = (path for pattern in patterns for path in sorted(root.glob(pattern)))
    return tuple(path.relative_to(root).as_posix() for path in paths)


def mask_text(text: str, root: Path | None) -> str:
    """The text, with names in place of the build's folder, `root`, the cache and home."""
    cache = cache_folder()
    text = re.sub(re.escape(f"{cache}/builds/") + r"\w+", "$BUILD", text)
    places = {Path.home(): "~", cache: "$CACHE", cache.resolve(): "$CACHE", root: "$MANIFEST"}
    for place in sorted(filter(None, places), key=lambda path: -len(path.parts)):
        if place.name:
            text = re.sub(rf"(?<![\w.]{{2}}){re.escape(str(place))}(?![\w.-])", places[place], text)
    return text


def mask_argument(argument: str, root: Path) -> str:
    """A compiler's argument, masked as text is. Any other path keeps only its last part."""
    return _ABSOLUTE_PATH.sub(r"\1$ELSEWHERE/", mask_text(argument, root))
