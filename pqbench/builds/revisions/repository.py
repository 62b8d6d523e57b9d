"""Reading a user's git repository, and writing nothing to it."""

import hashlib
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from pqbench.builds.cache import cache_folder
from pqbench.errors import InputError, MachineError
from pqbench.locks import hold_file

# A hook that runs pqbench sets these, and they would steer git to the user's own index.
_STEERING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
# Each of these would write into .git, run the user's hooks, or leave files out.
_SETTINGS = (
    *("core.splitIndex=false", "core.fsmonitor=false", f"core.hooksPath={os.devnull}"),
    *("core.sparseCheckout=false", "index.sparse=false", "submodule.recurse=false"),
)
_SUBMODULE = "160000 commit "


class GitRefused(InputError):
    """With git's own words."""


@dataclass(frozen=True)
class Export:
    folder: Path
    # Submodules whose commit is not at hand, relative to the folder. They are left empty.
    missing: tuple[Path, ...]


@dataclass(frozen=True)
class Repository:
    top: Path

    @classmethod
    def around(cls, folder: Path) -> "Repository":
        try:
            return cls(Path(_git(folder, "rev-parse", "--show-toplevel").removesuffix("\n")))
        except GitRefused as error:
            raise InputError(
                f"--revisions needs a manifest in a git work tree. Of {folder}, git says: {error}"
            ) from error

    def commit(self, revision: str) -> str:
        if not revision or revision.startswith(("-", "^")):
            raise InputError(
                f"{revision!r} is no revision. Give two, as in: --revisions main HEAD. "
                "A dot stands for the work tree."
            )
        if found := self._find(revision):
            return found
        cure = "Check it with git log, or git fetch it. In CI, main may be called origin/main."
        if _git(self.top, "rev-parse", "--is-shallow-repository").strip() == "true":
            cure = "This clone is shallow: run git fetch --unshallow, or set fetch-depth: 0 in CI."
        raise InputError(f"The repository {self.top} has no commit {revision!r}. {cure}")

    def export(self, commit: str) -> Export:
        """All the files of a commit, in the cache."""
        parts, missing = self._parts(commit, Path())
        state = repr([(place, each) for place, _, each in parts])
        folder = cache_folder() / "revisions" / hashlib.sha256(state.encode()).hexdigest()[:24]
        folder.parent.mkdir(parents=True, exist_ok=True)
        with hold_file(folder.with_suffix(".lock")):
            if not folder.is_dir():
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    (files := Path(scratch, "files")).mkdir()
                    for place, repository, each in parts:
                        repository._check_out(each, files / place, Path(scratch, "index"))
                    files.rename(folder)
        return Export(folder.resolve(), tuple(missing))

    def _find(self, revision: str) -> str | None:
        try:
            # In two steps, since a suffix would become part of a pattern such as :/fix.
            found = _git(self.top, "rev-parse", "--verify", "--quiet", revision).strip()
            return _git(self.top, "rev-parse", "--verify", "--quiet", f"{found}^{{commit}}").strip()
        except GitRefused:
            return None

    def _parts(
        self, commit: str, place: Path
    ) -> tuple[list[tuple[Path, "Repository", str]], list[Path]]:
        """This commit and those of its submodules, each with its place; and the missing ones."""
        parts = [(place, self, commit)]
        missing: list[Path] = []
        for entry in _git(self.top, "ls-tree", "-r", "-z", commit).split("\0"):
            if not entry.startswith(_SUBMODULE):
                continue
            pinned, _, name = entry.removeprefix(_SUBMODULE).partition("\t")
            inner = Repository(self.top / name)
            if (inner.top / ".git").exists() and inner._find(pinned):
                found, lacking = inner._parts(pinned, place / name)
                parts, missing = parts + found, missing + lacking
            else:
                missing.append(place / name)
        return parts, missing

    def _check_out(self, commit: str, folder: Path, index: Path) -> None:
        """Through an index of its own. git archive would obey export-ignore."""
        try:
            _git(self.top, "read-tree", commit, index=index)
            _git(self.top, "checkout-index", "--all", f"--prefix={folder}/", index=index)
        except GitRefused as error:
            raise InputError(f"git cannot export {commit[:12]} of {self.top}: {error}") from error
        finally:
            index.unlink(missing_ok=True)


def _git(folder: Path, *arguments: str, index: Path | None = None) -> str:
    environment = {name: value for name, value in os.environ.items() if name not in _STEERING}
    environment |= {"GIT_INDEX_FILE": str(index)} if index else {}
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *settings, *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except FileNotFoundError as error:
        raise MachineError("--revisions needs git. Install it.") from error
    if done.returncode:
        raise GitRefused(done.stderr.decode(errors="replace").strip())
    return os.fsdecode(done.stdout)
