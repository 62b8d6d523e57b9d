"""The files that a build reads though no source includes them, so that an edit makes a new build.

They are those that flags name, the members of thin archives, and all that the linker finds itself.
"""

import os
import re
import shlex
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pqbench.builds.binaries.elf import shared_dependencies
from pqbench.builds.cache import file_sha256
from pqbench.builds.compilers import Compiler
from pqbench.errors import VariantError

_THIN, _ARCHIVE, _ELF = b"!<thin>\n", b"!<arch>\n", b"\x7fELF"
_TABLE_HEADER = re.compile(rb"(?=/ |/SYM64/ |// ).{48}(?P<size>\d[\d ]{9})`\n")
# In the words of GNU ld and gold, and of lld.
_OPENED = re.compile(
    r"[Aa]ttempt to open (/.+) succeeded$|^opened script file (/.+)$|^ld\.lld: (/.+)$", re.MULTILINE
)
_PASSED_ON = ("-Wa,", "-Wp,", "-Wl,")
_NAMES_A_FILE = re.compile(
    r"(?:@|--?specs=|--config=|-f(?:pass-)?plugin=|-f[\w-]*(?:profile[\w-]*-use|auto-profile|list)=)"
    r"(.+)"
)


def expand(flags: Iterable[str], root: Path, *, within: tuple[Path, ...] = ()) -> Iterator[str]:
    """The flags, with each response file's words in place of its @name."""
    for flag in flags:
        file = root / flag[1:]
        words = _words(file) if flag.startswith("@") and file not in within else None
        yield from [flag] if words is None else expand(words, root, within=(*within, file))


def named_files(flags: Iterable[str], root: Path) -> set[str]:
    """The response files, specs, plug-ins and profiles that the flags make the compiler read."""
    found: set[str] = set()
    pending = list(flags)
    while pending:
        flag = pending.pop()
        if flag.startswith(_PASSED_ON):
            pending += flag.split(",")[1:]
        elif (match := _NAMES_A_FILE.fullmatch(flag)) and (name := match[1]) not in found:
            if (root / name).is_dir():
                kinds = ("*.gcda", "*.profdata")
                found |= {str(path) for kind in kinds for path in (root / name).rglob(kind)}
            elif (root / name).is_file():
                found.add(name)
                if flag.startswith("@"):
                    pending += _words(root / name) or []
    return found


def _words(response_file: Path) -> list[str] | None:
    """None if it cannot be read: the compiler then says why."""
    try:
        return shlex.split(os.fsdecode(response_file.read_bytes()))
    except (OSError, ValueError):
        return None


def hash_linked(compiler: Compiler, files: Sequence[Path], flags: Sequence[str]) -> list[str]:
    """The hashes of all else that goes into a link of these finished files with these flags."""
    scripts = [str(file) for file in files if not _start(file).startswith((_THIN, _ARCHIVE, _ELF))]
    found = _read_by_linker(compiler, [*scripts, *flags]) if scripts or flags else []
    # The link runs in a new folder, where only an absolute path finds a file.
    found += sorted(map(Path, named_files(flags, Path("/"))))
    for file in files:
        if ".so" in file.suffixes and _start(file).startswith(_ELF):
            with suppress(VariantError):  # The link may yet supply what it lacks.
                found += map(Path, shared_dependencies(file).values())
    found += [member for file in (*files, *found) for member in _members(file)]
    return [file_sha256(file) if file.is_file() else "missing" for file in found]


def _read_by_linker(compiler: Compiler, arguments: Sequence[str]) -> list[Path]:
    """Asks the linker, by a link with no code. That may fail, once it has opened all its files."""
    with tempfile.TemporaryDirectory(prefix="pqbench-") as folder:
        trial = ["-shared", "-nostdlib", "-Wl,--verbose", *arguments, "-o", "trial.so"]
        said = compiler.transcript(trial, Path(folder))
    names = (match[match.lastindex or 0] for match in _OPENED.finditer(said))
    return [Path(name) for name in dict.fromkeys(names)]


def _members(archive: Path) -> Iterator[Path]:
    """The files of a thin archive, which holds only their paths and sizes."""
    if _start(archive) != _THIN:
        return
    content, place = archive.read_bytes(), len(_THIN)
    # Only the tables of symbols and of names have content, and they come first.
    while table := _TABLE_HEADER.match(content, place):
        size, place = int(table["size"]), table.end()
        if table[0].startswith(b"//"):
            for name in content[place : place + size].split(b"/\n")[:-1]:
                member = archive.parent / os.fsdecode(name)
                yield from (member, *(_members(member) if member != archive else ()))
        place += size + size % 2


def _start(file: Path) -> bytes:
    try:
        with file.open("rb") as stream:
            return stream.read(len(_THIN))
    except OSError:
        return b""
