"""One manifest at some git revisions, as implementations. The repository is only read."""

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
                f"Revisions need a manifest in a git work tree. Of {folder}, git says: {error}"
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

    def history(self, commit_range: str) -> dict[str, str]:
        """The subject of each commit of a range, oldest first, along the first parents.

        The first is the range's start, which git leaves out. One revision means all its history.
        """
        start, dots, end = commit_range.partition("..")
        if end.startswith(".") or not commit_range:
            raise InputError(f"{commit_range!r} is no range. Give one such as v1.0..HEAD.")
        ends = [self.commit(each or "HEAD") for each in ((start, end) if dots else (start,))]
        log = ("rev-list", "--first-parent", "--reverse", "--no-commit-header", "--format=%H %s")
        lines = _git(self.top, *log, "..".join(ends), "--").splitlines()
        if dots and lines and (parent := self._find(f"{lines[0].split()[0]}^")):
            lines = [_git(self.top, *log, "-1", parent, "--").strip(), *lines]
        if len(lines) < 2:
            is_shallow = _git(self.top, "rev-parse", "--is-shallow-repository").strip() == "true"
            hint = "Run git fetch --unshallow." if is_shallow else "Put the older commit first."
            raise InputError(f"The range {commit_range} holds no change. {hint}")
        return {line.partition(" ")[0]: line.partition(" ")[2] for line in lines}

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
        raise MachineError("Revisions need git. Install it.") from error
    if done.returncode:
        raise GitRefused(done.stderr.decode(errors="replace").strip())
    return os.fsdecode(done.stdout)


def find_manifest(word: str) -> Path:
    """The manifest at a path, or in a folder. Raises InputError if there is none."""
    given = Path(os.path.expanduser(word))  # noqa: PTH111
    given = given / MANIFEST_FILE if given.is_dir() else given
    if not given.is_file():
        raise InputError(f"There is no manifest at {given}. Revisions need a manifest's path.")
    return given.parent.resolve() / given.name


def at_commit(
    path: Path, repository: Repository, commit: str, same_manifest: bool | None = None
) -> Implementation:
    """The implementation at one commit. Raises InputError if its files do not fit the manifest.

    `same_manifest` takes the work tree's manifest; None takes it only if the commit has none.
    """
    export = repository.export(commit)
    if same_manifest is None:
        same_manifest = not (export.folder / path.relative_to(repository.top)).is_file()
    try:
        return _open(path, repository.top, export, same_manifest)
    except InputError as error:
        raise InputError(str(error).replace(str(export.folder), str(repository.top))) from error


def at_revisions(
    word: str, revisions: Sequence[str], *, same_manifest: bool | None = False
) -> tuple[list[Implementation], list[str]]:
    """The implementation at each revision, and warnings. `same_manifest` is as for `at_commit`."""
    path = find_manifest(word)
    repository = Repository.around(path.parent)
    commits = [None if each == WORK_TREE else repository.commit(each) for each in revisions]
    implementations, warnings = [], []
    for revision, commit in zip(revisions, commits, strict=True):
        if commit is None:
            implementation, label = open_implementation(None, "manifest", path), "work tree"
        else:
            export = repository.export(commit)
            label = commit[:12] if revision == commit else revision
            try:
                implementation = at_commit(path, repository, commit, same_manifest)
            except InputError as error:
                raise InputError(f"At {revision}: {error}") from error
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
