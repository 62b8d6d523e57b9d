"""One manifest at two git revisions, as two entrants."""

import glob
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from pqbench.builds.implementations import Implementation, open_implementation
from pqbench.builds.manifests.features import needed_features
from pqbench.builds.manifests.files import check_files, find_sources
from pqbench.builds.manifests.schema import MANIFEST_FILE, Manifest, read_manifest
from pqbench.builds.revisions.repository import Export, Repository
from pqbench.errors import InputError

# No branch or tag can have this name.
WORK_TREE = "."


def at_revisions(
    word: str, revisions: Sequence[str], *, same_manifest: bool = False
) -> tuple[list[Implementation], list[str]]:
    """With remarks. `same_manifest`: the work tree's manifest describes the files of both."""
    given = Path(os.path.expanduser(word))  # noqa: PTH111
    given = given / MANIFEST_FILE if given.is_dir() else given
    if not given.is_file():
        raise InputError(f"There is no manifest at {given}. --revisions takes a manifest's path.")
    path = given.parent.resolve() / given.name
    repository = Repository.around(path.parent)
    commits = [None if each == WORK_TREE else repository.commit(each) for each in revisions]
    implementations, remarks = [], []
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
            remarks += [f"At {revision}, the submodule {m} is not at hand." for m in export.missing]
        implementations.append(replace(implementation, name=f"{implementation.name} ({label})"))
    if implementations[0].name == implementations[1].name:
        implementations[1] = implementations[1].twin
    return implementations, remarks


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
    for place in _places(manifest):
        _require_from_revision(place, root, top, export)
    for flag in _flags(manifest):
        if f"{top}/" in f"{flag}/":
            raise _in_work_tree(flag)
    try:
        check_files(manifest, root)
    except InputError as error:
        raise InputError(
            f"{error} A revision holds only what was committed, and nothing that was built."
        ) from error
    needed_features(manifest)
    for part in map(manifest.part, manifest.operations):
        # A wildcard may take in a link to the work tree.
        for source in find_sources(part.sources, root) if part.sources else ():
            _require_from_revision(source, root, top, export)
    return Implementation(manifest.name, "manifest", exported, manifest)


def _places(manifest: Manifest) -> Iterator[str]:
    for part in map(manifest.part, manifest.operations):
        yield from (*part.sources, *part.include, *filter(None, [part.library]))


def _flags(manifest: Manifest) -> Iterator[str]:
    yield from manifest.ldflags
    for part in map(manifest.part, manifest.operations):
        yield from (*part.cflags, *part.define_flags)


def _require_from_revision(place: str, root: Path, top: Path, export: Export) -> None:
    """Otherwise both sides would build the same file, or lack it, and hide a change."""
    pattern = Path(os.path.expanduser(place))  # noqa: PTH111
    fixed = Path(*takewhile(lambda part: not glob.has_magic(part), pattern.parts))
    target = (root / fixed).resolve()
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
    elif not Path(os.path.normpath(root / fixed)).is_relative_to(export.folder) and (
        not pattern.is_absolute()
    ):
        raise InputError(
            f"{place} lies outside the repository, so it has no revisions. Commit it, or give "
            "its absolute path to use it as it is on both sides."
        )


def _in_work_tree(place: str) -> InputError:
    return InputError(
        f"{place} leads into the work tree, so both revisions would build the same files. "
        "Make the path relative to the manifest."
    )
