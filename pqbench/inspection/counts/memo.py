"""Counts are kept in the cache, under the content of all that they depend on."""

import hashlib
import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from pqbench.builds.build import Built
from pqbench.builds.cache import cache_folder, file_sha256
from pqbench.builds.recipe import hash_files
from pqbench.files import write_atomically
from pqbench.inspection.probe import ProbeFailed

Figures = dict[str, float]
_PACKAGE = Path(__file__).parents[2]
_METHOD = ("inspection/**/*.py", "schemes/**/*.py")
# Libraries choose their code by the CPU, and by these.
_VARIABLES = ("GLIBC_TUNABLES", "OPENSSL_ia32cap", "LD_LIBRARY_PATH", "LD_PRELOAD")


@cache
def _method() -> str:
    files = (path for pattern in _METHOD for path in _PACKAGE.glob(pattern))
    names = [path.relative_to(_PACKAGE).as_posix() for path in files]
    return hash_files(_PACKAGE, names)


class Memo:
    """The figures of one build. `setting` is all else that they depend on."""

    def __init__(self, built: Built, *setting: object) -> None:
        self._key = (
            *(built.recipe.scheme, dict(built.recipe.symbols), _method(), setting),
            [file_sha256(built.library), built.hashes[built.code_file]],
            [file_sha256(Path(path)) for path in built.dependencies.values()],
            [*map(os.environ.get, _VARIABLES)],
        )

    def recall(
        self, tool: str, operations: Sequence[str], find: Callable[[Sequence[str]], list[Figures]]
    ) -> tuple[Mapping[str, Figures], Mapping[str, str]]:
        """By operation: the figures, and else the reason. `find` is asked for those not kept."""
        found: dict[str, Figures] = {}
        failures: dict[str, str] = {}
        for operation in operations:
            with suppress(OSError, ValueError, TypeError):
                found[operation] = dict(json.loads(self._file(tool, operation).read_bytes()))
        wanted = [operation for operation in operations if operation not in found]
        batches = [wanted] if wanted else []
        while batches:
            batch = batches.pop(0)
            try:
                for operation, figures in zip(batch, find(batch), strict=True):
                    write_atomically(self._file(tool, operation), json.dumps(figures))
                    found[operation] = figures
            except ProbeFailed as error:
                if len(batch) == 1:
                    failures[batch[0]] = str(error)
                else:
                    batches += ([operation] for operation in batch)
        return found, failures

    def _file(self, tool: str, operation: str) -> Path:
        name = hashlib.sha256(repr((self._key, tool, operation)).encode()).hexdigest()[:24]
        return cache_folder() / "counts" / f"{name}.json"
