"""Every file that a compilation reads, so that an edit to any of them makes a new build."""

import os
import re
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from pqbench.builds.builder import source_flags
from pqbench.builds.cache import entry_path, file_sha256, read_record, write_record
from pqbench.builds.compilers import Compiler
from pqbench.builds.hidden_inputs import expand, named_files

# In a C string too, where the quotes are escaped.
_ASSEMBLER_INCLUDE = re.compile(r'\.(?:include|incbin)\s*\\?"([^"\\\n]+)', re.IGNORECASE)
_MAKE_WORD = re.compile(r"(?:\\[ #]|\S)+")
_SEARCH_FLAG = re.compile(r"(?:-Wa,)?(?:-I|-iquote|-isystem|-idirafter),?(.+)")


def hash_inputs(
    compiler: Compiler, root: Path, sources: Sequence[str], flags: Sequence[str]
) -> dict[str, str]:
    """Each file's hash. The compiler is asked again only when a file or a folder has changed."""
    named = sorted(named_files(flags, root))
    entry = entry_path("includes", compiler.identity, str(root), sources, flags, named)
    folders = _search_path(root, sources, list(expand(flags, root)))
    known = read_record(entry)
    with suppress(OSError, KeyError, TypeError):
        if (state := _state(root, known["files"], folders)) == known:
            return state["files"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        read = pool.map(lambda source: _scan(compiler, root, source, flags, folders), sources)
        names = {name for found in read for name in found}
    state = _state(root, names.union(named), folders)
    write_record(entry, state)
    return state["files"]


def _search_path(root: Path, sources: Sequence[str], flags: Sequence[str]) -> list[str]:
    named = (match[1] for flag in flags if (match := _SEARCH_FLAG.fullmatch(flag)))
    # A folder may also follow its flag as a word of its own.
    candidates = {".", *named, *flags, *(str(Path(source).parent) for source in sources)}
    return sorted(name for name in candidates if os.path.isdir(root / name))  # noqa: PTH112


def _state(root: Path, names: Iterable[str], folders: list[str]) -> dict[str, dict[str, str]]:
    """The folders' listings are there because a new file can hide an old one of its name."""
    files = {name: file_sha256(root / name) for name in sorted(names)}
    watched = {root / folder for folder in folders}
    inner = {Path(name).parent.name for name in files}
    watched |= {path / name for path in watched for name in inner if (path / name).is_dir()}
    watched |= {(root / name).parent for name in files if not Path(name).is_absolute()}
    listings = {str(path): "/".join(sorted(p.name for p in path.iterdir())) for path in watched}
    return {"files": files, "folders": listings}


def _scan(
    compiler: Compiler, root: Path, source: str, flags: Sequence[str], folders: list[str]
) -> set[str]:
    names, arguments = {source}, [*source_flags(source), *flags, source]
    if not source.endswith(".s"):
        rule = compiler.run([*arguments, "-M", "-MT", "x", "-MF", "-"], root).replace("\\\n", " ")
        words = _MAKE_WORD.findall(rule.partition(":")[2].partition("\n")[0])
        names |= {re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words}
    texts = [(root / name).read_text(errors="replace") for name in names]
    if source.endswith(".S"):
        texts.append(compiler.run([*arguments, "-E"], root))  # A macro may hold a file's name.
    while texts:
        for included in _ASSEMBLER_INCLUDE.findall(texts.pop()):
            for name in {str(Path(folder, included)) for folder in folders} - names:
                if (root / name).is_file():
                    names.add(name)
                    texts.append((root / name).read_text(errors="replace"))
    return names
