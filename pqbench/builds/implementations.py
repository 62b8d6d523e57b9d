"""From the words that name variants (ours, peers, manifests, rebuilds, twins) to code."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from pqbench.builds import peers
from pqbench.builds.manifests.features import features_of, needed_features
from pqbench.builds.manifests.files import check_files
from pqbench.builds.manifests.schema import MANIFEST_FILE, Manifest, read_manifest
from pqbench.builds.rebuilds import Change, Changes, Rebuild, splits
from pqbench.builds.recipe import Origin
from pqbench.config import read_config
from pqbench.errors import InputError, unknown_name
from pqbench.schemes import CUSTOM, SCHEMES, family_of
from pqbench.schemes.other_kem import KemSizes
from pqbench.schemes.other_signature import SignatureSizes
from pqbench.variants import KNOWN, TWIN_SUFFIX, find_variant, twin_of

_OUR_NAMES = (*KNOWN, *peers.PEER_NAMES)


@dataclass(frozen=True)
class Implementation:
    """The code that a name stands for: a variant of ours, a peer or a manifest."""

    name: str
    origin: Origin = "own"
    # Absolute. Neither is set for a variant of our own.
    path: Path | None = None
    manifest: Manifest | None = None
    rebuild: Rebuild | None = None

    @property
    def operations(self) -> dict[str, tuple[str, ...]]:
        """The operations that it has, by scheme."""
        if self.rebuild and self.rebuild.schemes:
            return {s: had for s, had in self.base.operations.items() if s in self.rebuild.schemes}
        if self.manifest:
            return self.manifest.operations
        backend = KNOWN[self.base.original.name].backend
        return {
            name: tuple(scheme.operations)
            for name, scheme in SCHEMES.items()
            if backend in family_of(name).backends
        }

    @property
    def other_schemes(self) -> tuple[str, ...]:
        """Its schemes that only the manifest describes."""
        return tuple(name for name in self.operations if name not in (*SCHEMES, CUSTOM))

    def sizes(self, scheme: str) -> KemSizes | SignatureSizes | None:
        """Those of a scheme that only the manifest describes."""
        given = self.manifest.part(scheme).sizes if self.manifest else None
        return given.stated() if given else None

    @property
    def features(self) -> tuple[str, ...]:
        if self.rebuild:
            return features_of(self.rebuild.change.flags, self.base.features)
        return needed_features(self.manifest) if self.manifest else find_variant(self.name).features

    @property
    def base(self) -> "Implementation":
        """The same code, as it is built without a change."""
        return replace(self, name=self.rebuild.base, rebuild=None) if self.rebuild else self

    def rebuilt(self, change: Change, schemes: tuple[str, ...] = ()) -> "Implementation":
        rebuild = Rebuild(self.name, change, schemes)
        return replace(self, name=self.name + change.suffix, rebuild=rebuild)

    @property
    def original(self) -> "Implementation":
        return replace(self, name=twin_of(self.name) or self.name)

    @property
    def twin(self) -> "Implementation":
        return replace(self, name=self.original.name + TWIN_SUFFIX)


def resolve(
    words: Iterable[str], folder: Path = Path(), changes: Changes | None = None
) -> list[Implementation]:
    """One implementation for each word. Different code never shares a name."""
    words = list(words)
    changes = changes or Changes(folder, lambda: read_config(folder, {}).flag_sets)
    originals = {word: _without_twin(word, folder) for word in words}
    parts = {word: _base_and_change(originals[word], folder) for word in words}
    found = {base: _find(base, folder) for base, _ in parts.values()}
    manifests = {e.path: e for e in found.values() if e and e.path and e.origin == "manifest"}
    names = _distinct_names({path: each.name for path, each in manifests.items()})
    by_name = {name: replace(manifests[path], name=name) for path, name in names.items()}
    implementations = []
    for word in words:
        base, change = parts[word]
        if not found[base] and base not in by_name:
            base, change = next((s for s in splits(base) if s[0] in by_name), (base, change))
        implementation = found.get(base) or by_name.get(base)
        if implementation is None:
            error = unknown_name("variant", re.split("[@+]", base)[0], [*_OUR_NAMES, *by_name])
            raise InputError(
                f"{error} A manifest's path will do too, and any of them with @COMPILER, +FLAGS "
                "or -twin."
            )
        if implementation.origin == "manifest" and implementation.path:
            implementation = by_name[names[implementation.path]]
        if change:
            implementation = implementation.rebuilt(changes.read(change))
        implementations.append(implementation if word == originals[word] else implementation.twin)
    if clash := [each.name for each in implementations if each.rebuild and each.name in by_name]:
        raise InputError(
            f"A manifest and a rebuild are both named {clash[0]}. Rename the manifest."
        )
    return implementations


def open_implementation(name: str | None, origin: Origin, path: Path) -> Implementation:
    """Reads and checks a manifest. Without a `name`, it goes by the manifest's own."""
    manifest = read_manifest(path)
    # The folder is resolved, not the file: a linked manifest's paths start beside the link.
    absolute = path.parent.resolve() / path.name
    try:
        check_files(manifest, absolute.parent)
        needed_features(manifest)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return Implementation(name or manifest.name, origin, absolute, manifest)


def _without_twin(word: str, folder: Path) -> str:
    return word if _manifest_at(word, folder) else twin_of(word) or word


def _base_and_change(word: str, folder: Path) -> tuple[str, str]:
    """Parts o3@clang into o3 and @clang. The change is empty where there is none."""
    for base, change in [(word, ""), *splits(word)]:
        if base in _OUR_NAMES or _manifest_at(base, folder):
            return base, change
    return word, ""


def _find(word: str, folder: Path) -> Implementation | None:
    if word in KNOWN:
        return Implementation(word)
    if word in peers.PEER_NAMES:
        return open_implementation(word, "peer", peers.peer_manifest(word))
    if path := _manifest_at(word, folder):
        return open_implementation(None, "manifest", path)
    if "/" in word or word.lower().endswith((".yaml", ".yml")):
        raise InputError(
            f"There is no manifest at {folder / word}. `pqbench init DIR` drafts one for a folder."
        )
    return None


def _manifest_at(word: str, folder: Path) -> Path | None:
    """The manifest that a word names, as a file or by its folder. Our own names are never paths."""
    if not word or (twin_of(word) or word) in _OUR_NAMES:
        return None
    path = folder / os.path.expanduser(word)  # noqa: PTH111
    return next((place for place in (path, path / MANIFEST_FILE) if os.path.isfile(place)), None)  # noqa: PTH113


def _distinct_names(names: Mapping[Path, str]) -> dict[Path, str]:
    """old/m.yaml and new/m.yaml, both named mine, become `mine (old)` and `mine (new)`."""
    distinct: dict[Path, str] = {}
    for path, name in names.items():
        namesakes = [other for other in names if names[other] == name]
        label = ""
        if len(namesakes) > 1:
            label = _telling_part(path, namesakes)
        elif name in _OUR_NAMES or twin_of(name) is not None:
            label = "manifest"
        chosen = f"{name} ({label})" if label else name
        while chosen in distinct.values() or (label and chosen in names.values()):
            chosen += "'"
        distinct[path] = chosen
    return distinct


def _telling_part(path: Path, paths: list[Path]) -> str:
    """The last part of a path that tells all of `paths` apart; else its number among them."""
    backwards = ([other.stem, *reversed(other.parent.parts)] for other in paths)
    for parts in zip(*backwards, strict=False):
        if len(set(parts)) == len(paths) and "".join(parts).isprintable():
            return str(parts[paths.index(path)])
    return str(paths.index(path) + 1)
