"""The files that a manifest names. Each comes back as the compiler gets it, in that folder."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

from pqbench.builds.manifests.schema import Manifest
from pqbench.errors import InputError

ASSEMBLY = (".S", ".s")
COMPILED = (".c", *ASSEMBLY)
MACHINE_CODE = (".o", ".a")
_INCLUDED = (".h", ".inc")


def check_files(manifest: Manifest, root: Path) -> None:
    for part in map(manifest.part, manifest.operations):
        if part.library:
            find_file(part.library, root)
        else:
            find_sources(part.sources, root)
            find_folders(part.include, root)


def find_sources(patterns: tuple[str, ...], root: Path) -> tuple[str, ...]:
    """The files that the patterns name. A wildcard may match nothing, if there is some source."""
    found: dict[Path, str] = {}
    for pattern in patterns:
        for name in _matches(pattern, root):
            if name.endswith((*COMPILED, *MACHINE_CODE)):
                found.setdefault((root / name).resolve(), name)
            elif not glob.has_magic(pattern) and not name.endswith(_INCLUDED):
                raise InputError(
                    f"The source {pattern} is no .c, .S, .s, .o or .a file. "
                    "Name a shared library under `library`."
                )
    if not found:
        raise InputError(f"No source matches {', '.join(patterns)}. {_where(root)}")
    return tuple(found.values())


def find_file(place: str, root: Path) -> str:
    name = _argument(place, root)
    if (root / name).is_dir():
        raise InputError(f"{place} is a folder. Name files, as in {place.rstrip('/')}/*.c.")
    if not (root / name).is_file():
        raise InputError(f"There is no file {place}. {_where(root)}")
    return name


def find_folders(places: Iterable[str], root: Path) -> tuple[str, ...]:
    for place in places:
        if not (root / _argument(place, root)).is_dir():
            raise InputError(f"There is no folder {place} to include. {_where(root)}")
    return tuple(dict.fromkeys(_argument(place, root) for place in places))


def _matches(pattern: str, root: Path) -> list[str]:
    if not glob.has_magic(pattern) or (root / pattern).exists():
        return [find_file(pattern, root)]
    names = glob.glob(_argument(pattern, root), root_dir=root, recursive=True)  # noqa: PTH207
    return [_argument(name, root) for name in sorted(names) if (root / name).is_file()]


def _argument(place: str, root: Path) -> str:
    """Relative where it lies under `root`, and never mistaken for a flag."""
    path = Path(os.path.expanduser(place))  # noqa: PTH111
    name = str(path.relative_to(root) if path.is_relative_to(root) else path)
    return f"./{name}" if name.startswith(("-", "@")) else name


def _where(root: Path) -> str:
    return f"Paths are relative to the manifest's folder, {root}."
