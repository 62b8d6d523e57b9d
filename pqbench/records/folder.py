"""A run's folder: which files it has, and their JSON. docs/data.md describes the format."""

import hashlib
import json
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from pqbench.errors import DataError
from pqbench.files import write_atomically
from pqbench.records.provenance import Setup
from pqbench.registry import STANDALONE

FORMAT = 2
SETUP = "setup.json"
# Written last: a run is finished when it has this file.
INDEX = "run.json"
_RESTORE = "Restore it from a copy, or measure again under a new name."


def damaged(path: Path, detail: str) -> DataError:
    return DataError(f"{path} is damaged or cut short: {detail}. {_RESTORE}")


def require_known_format(path: Path, format_: object) -> None:
    if not isinstance(format_, int) or format_ < 1:
        raise damaged(path, "it names no format version")
    if format_ > FORMAT:
        raise DataError(
            f"{path} has the newer format {format_}, and this pqbench reads up to {FORMAT}. "
            "Upgrade pqbench to open it."
        )


def process_file(folder: Path, index: int) -> Path:
    return folder / f"process-{index:03}.parquet"


def process_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("process-*.parquet"), key=lambda path: (len(path.name), path.name))


def supplement_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.parquet"


def supplement_files(folder: Path) -> list[Path]:
    """Of a finished run, only those that it lists."""
    found = sorted(set(folder.glob("*.parquet")) - set(process_files(folder)))
    return [path for path in found if not is_finished(folder) or path.name in _hashes(folder)]


def is_finished(folder: Path) -> bool:
    return (folder / INDEX).exists()


def finished_experiments(folder: Path) -> list[str]:
    return [name for name in STANDALONE if is_finished(folder / name)]


def write_setup(folder: Path, setup: Setup) -> None:
    _write(folder / SETUP, setup.model_dump(mode="json"))


def discard_beginning(folder: Path) -> None:
    """Lets a run that stopped before its first samples begin afresh. Any other is left alone."""
    if (folder / SETUP).exists() and not is_finished(folder) and not process_files(folder):
        for path in (*supplement_files(folder), folder / SETUP):
            path.unlink(missing_ok=True)


def read_setup(folder: Path) -> Setup:
    if not (folder / SETUP).is_file():
        if parts := finished_experiments(folder):
            raise DataError(
                f"{folder} holds only experiments. Give one, as in {folder / parts[0]}."
            )
        raise DataError(
            f"{folder} is not a stored run: it has no {SETUP}. Give a folder like data/reference."
        )
    try:
        return Setup.model_validate(_read(folder / SETUP))
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise damaged(folder / SETUP, f"{place}: {problem['msg']}") from error


def finish(folder: Path) -> None:
    files = [folder / SETUP, *process_files(folder), *supplement_files(folder)]
    _write(folder / INDEX, {"sha256": {path.name: _sha256(path) for path in files}})


def check_whole(folder: Path) -> None:
    """That a finished run has all its files, as they were written."""
    hashes = _hashes(folder)
    for name, expected in hashes.items():
        if not (folder / name).is_file():
            raise DataError(f"{folder / name} is missing. {_RESTORE}")
        if _sha256(folder / name) != expected:
            raise damaged(folder / name, f"its checksum is not the one in {INDEX}")
    for path in process_files(folder):
        if path.name not in hashes:
            raise DataError(f"{path} is no part of this run. Move it out of the folder.")


def _hashes(folder: Path) -> dict[str, str]:
    hashes = _read(folder / INDEX).get("sha256")
    if not isinstance(hashes, dict):
        raise damaged(folder / INDEX, "it lists no files")
    return hashes


def _sha256(path: Path) -> str:
    content = path.read_bytes()
    # Git may check text out with Windows line ends.
    text_as_written = content.replace(b"\r\n", b"\n") if path.suffix == ".json" else content
    return hashlib.sha256(text_as_written).hexdigest()


def _write(path: Path, content: dict[str, Any]) -> None:
    write_atomically(path, json.dumps({"format": FORMAT} | content) + "\n", replace=False)


def _read(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise damaged(path, "it is not JSON") from error
    require_known_format(path, content.get("format") if isinstance(content, dict) else None)
    return dict(content)
