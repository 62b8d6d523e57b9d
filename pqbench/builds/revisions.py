"""One manifest at two git revisions, as two implementations. The repository is only read."""

import glob
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from pqbench.builds.cache import entry_path, make_folder
from pqbench.builds.implementations import Implementation, open_implementation
from pqbench.builds.manifests.features import needed_features
from pqbench.builds.manifests.files import check_files, find_sources
from pqbench.builds.manifests.schema import MANIFEST_FILE, read_manifest
from pqbench.errors import InputError, MachineError

# A hook that runs pqbench sets these, and they would steer git to the user's own index.
_STEERING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
# Each of these would write into .git, run the user's hooks, or leave files out.
_SETTINGS = (
    *("core.splitIndex=false", "core.fsmonitor=false", f"core.hooksPath={os.devnull}"),
    *("core.sparseCheckout=false", "index.sparse=false", "submodule.recurse=false"),
)
_SUBMODULE = "160000 commit "
# No branch or tag can have this name.
WORK_TREE = "."


class GitRefused(InputError):
    """A git command failed. The message is git's own."""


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
        hint = "Check it with git log, or git fetch it. In CI, main may be called origin/main."
        if _git(self.top, "rev-parse", "--is-shallow-repository").strip() == "true":
            hint = "This clone is shallow: run git fetch --unshallow, or set fetch-depth: 0 in CI."
        raise InputError(f"The repository {self.top} has no commit {revision!r}. {hint}")

    def export(self, commit: str) -> Export:
        """All the files of a commit, in the cache."""
        parts, missing = self._parts(commit, Path())

        def check_out(folder: Path) -> None:
            for place, repository, each in parts:
                repository._check_out(each, folder / place)

        entry = entry_path("revisions", [(place, each) for place, _, each in parts])
        folder = make_folder(entry, check_out)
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

    def _check_out(self, commit: str, folder: Path) -> None:
        """Writes a commit's files, through its own index. git archive would obey export-ignore."""
        try:
            with tempfile.TemporaryDirectory(prefix="pqbench-") as scratch:
                index = Path(scratch, "index")
                _git(self.top, "read-tree", commit, index=index)
                _git(self.top, "checkout-index", "--all", f"--prefix={folder}/", index=index)
        except GitRefused as error:
            raise InputError(f"git cannot export {commit[:12]} of {self.top}: {error}") from error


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


def at_revisions(
    word: str, revisions: Sequence[str], *, same_manifest: bool = False
) -> tuple[list[Implementation], list[str]]:
    """The implementation at each revision, and warnings.

    With `same_manifest`, the work tree's manifest describes the files of both.
    """
    given = Path(os.path.expanduser(word))  # noqa: PTH111
    given = given / MANIFEST_FILE if given.is_dir() else given
    if not given.is_file():
        raise InputError(f"There is no manifest at {given}. --revisions takes a manifest's path.")
    path = given.parent.resolve() / given.name
    repository = Repository.around(path.parent)
    commits = [None if each == WORK_TREE else repository.commit(each) for each in revisions]
    implementations, warnings = [], []
    for revision, commit in zip(revisions, commits, strict=True):
        if commit is None:
            implementation, label = open_implementation(None, "manifest", given), "work tree"
        else:
            export = repository.export(commit)
            label = commit[:12] if revision == commit else revision
            try:
                implementation = _open(path, repository.top, export, same_manifest)
            except InputError as error:
                text = str(error).replace(str(export.folder), str(repository.top))
                raise InputError(f"At {revision}: {text}") from error
            warnings += [
                f"At {revision}, the submodule {m} is not at hand." for m in export.missing
            ]
        implementations.append(replace(implementation, name=f"{implementation.name} ({label})"))
    if implementations[0].name == implementations[1].name:
        implementations[1] = implementations[1].twin
    return implementations, warnings


def _open(path: Path, top: Path, export: Export, same_manifest: bool) -> Implementation:
    exported = export.folder / path.relative_to(top)
    if not same_manifest and not exported.is_file():
        raise InputError(
            f"there is no {path.relative_to(top)}. Choose a revision that has it, or add "
            "--same-manifest to build both revisions with the work tree's."
        )
    manifest = read_manifest(path if same_manifest else exported)
    if manifest.name == export.folder.name:
        # It is named after its folder, which is the repository's.
        manifest = manifest.model_copy(update={"name": top.name})
    # Paths start there, even at a revision that had no such folder.
    (root := exported.parent).mkdir(parents=True, exist_ok=True)
    parts = [manifest.part(scheme) for scheme in manifest.operations]
    for part in parts:
        for place in filter(None, [*part.sources, *part.include, part.library]):
            _require_from_revision(place, root, top, export)
    flags = [flag for part in parts for flag in (*part.cflags, *part.define_flags)]
    for flag in (*manifest.ldflags, *flags):
        if f"{top}/" in f"{flag}/":
            raise _in_work_tree(flag)
    try:
        check_files(manifest, root)
    except InputError as error:
        raise InputError(
            f"{error} A revision holds only what was committed, and nothing that was built."
        ) from error
    needed_features(manifest)
    for part in parts:
        # A wildcard may take in a link to the work tree.
        for source in find_sources(part.sources, root) if part.sources else ():
            _require_from_revision(source, root, top, export)
    return Implementation(manifest.name, "manifest", exported, manifest)


def _require_from_revision(place: str, root: Path, top: Path, export: Export) -> None:
    """Refuses a path that both sides would share or lack, since that would hide a change."""
    pattern = Path(os.path.expanduser(place))  # noqa: PTH111
    fixed = Path(*takewhile(lambda part: not glob.has_magic(part), pattern.parts))
    as_written, target = Path(os.path.normpath(root / fixed)), (root / fixed).resolve()
    if target.is_relative_to(export.folder):
        for submodule in export.missing:
            inside = target.is_relative_to(export.folder / submodule)
            if inside or ("**" in place and (export.folder / submodule).is_relative_to(target)):
                raise InputError(
                    f"{place} needs the submodule {submodule}, whose commit is not at hand. Run "
                    "git submodule update --init --recursive, and git fetch in the submodule."
                )
    elif target.is_relative_to(top):
        raise _in_work_tree(place)
    elif not (pattern.is_absolute() or as_written.is_relative_to(export.folder)):
        raise InputError(
            f"{place} lies outside the repository, so it has no revisions. Commit it, or give "
            "its absolute path to use it as it is on both sides."
        )


def _in_work_tree(place: str) -> InputError:
    return InputError(
        f"{place} leads into the work tree, so both revisions would build the same files. "
        "Make the path relative to the manifest."
    )
