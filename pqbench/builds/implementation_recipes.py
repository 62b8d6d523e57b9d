"""The recipes of implementations that are not simply ours: manifests, and rebuilds."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pqbench.builds.binaries.elf import shared_dependencies
from pqbench.builds.cache import content_key, file_sha256
from pqbench.builds.compilers import Compiler, find_compiler
from pqbench.builds.hidden_inputs import expand, hash_linked, named_files
from pqbench.builds.implementations import Implementation
from pqbench.builds.includes import hash_inputs
from pqbench.builds.manifests.files import COMPILED, find_file, find_folders, find_sources
from pqbench.builds.manifests.schema import Part
from pqbench.builds.rebuilds import Change
from pqbench.builds.recipe import LAYOUT_FLAGS, Recipe
from pqbench.errors import MachineError, VariantError
from pqbench.records.provenance import Host
from pqbench.variants import NO_VECTORISER, twin_of

# As for our own variants: code then calls and inlines as it would in a program.
_ADDED_FLAGS = (*LAYOUT_FLAGS, "-fvisibility=hidden")


def manifest_recipe(
    implementation: Implementation, scheme: str, default: Compiler, host: Host
) -> Recipe:
    """The recipe of a manifest's scheme. Raises VariantError if its sources cannot be read."""
    manifest = implementation.manifest
    assert manifest and implementation.path
    root, part = implementation.path.parent, manifest.part(scheme)
    change = implementation.rebuild.change if implementation.rebuild else Change()
    if manifest.compiler and not change.compiler:
        compiler = _compiler(manifest.compiler, root)
    else:
        compiler = change.find_compiler(default)
    sources: tuple[str, ...] = ()
    flags = common_flags = link_flags = sources
    library = root / find_file(part.library, root) if part.library else None
    if library:
        loaded = shared_dependencies(library)
        inputs = {name: file_sha256(Path(name)) for name in [str(library), *loaded.values()]}
        bound_to = repr(loaded)
    else:
        archives, shared, link_flags = _link_inputs(list(expand(manifest.ldflags, root)), root)
        sources, flags = (*find_sources(part.sources, root), *archives), part.cflags + change.flags
        includes = (f"-I{folder}" for folder in find_folders(part.include, root))
        common_flags = (*_ADDED_FLAGS, *includes, *part.define_flags)
        compiled = [name for name in sources if name.endswith(COMPILED)]
        inputs = hash_inputs(compiler, root, compiled, [*flags, *common_flags])
        inputs |= {name: file_sha256(root / name) for name in [*sources, *shared]}
        finished = [root / name for name in [*sources, *shared] if name not in compiled]
        # In order, since two files of one name may trade their contents.
        contents = [inputs[name] for name in sorted(inputs)]
        linked = hash_linked(compiler, finished, link_flags)
        bound_to = content_key(cpu_of_native_flags(expand(flags, root), host), contents, linked)
    native = "-march=native" in flags if manifest.native is None else manifest.native
    original = twin_of(implementation.name)
    described = manifest.description or f"a manifest's {'library' if library else 'sources'}"
    if implementation.rebuild:
        native = native or "-march=native" in change.flags
        described = describe_rebuild(implementation, compiler)
        described += _not_rebuilt(implementation, part, sources)
    return Recipe(
        variant=implementation.name,
        scheme=scheme,
        description=f"{original} again, in layouts of its own" if original else described,
        compiler=compiler,
        root=root,
        sources=sources,
        source_sha256=_digest(inputs),
        flags=flags,
        common_flags=common_flags,
        symbols=part.symbols,
        origin=implementation.origin,
        version=manifest.version,
        native=native,
        wipes=part.wipes,
        notes=part.notes,
        link_flags=link_flags,
        library=library,
        bound_to=bound_to,
        sizes=implementation.sizes(scheme),
    )


def _not_rebuilt(implementation: Implementation, part: Part, sources: Sequence[str]) -> str:
    """A clause on the files that came built: a name must not credit a compiler with them."""
    finished = [Path(name).name for name in sources if not name.endswith(COMPILED)]
    is_all_built = part.library or len(finished) == len(sources)
    if is_all_built or (finished and implementation.origin == "peer"):
        raise VariantError(
            f"{implementation.base.name} came built, so no compiler or flag can change it. "
            "Give it a manifest that lists its C files under `sources`"
        )
    return f"; {', '.join(finished)} came built" if finished else ""


def _compiler(name: str, root: Path) -> Compiler:
    try:
        return find_compiler(str(root / name) if "/" in name else name)
    except MachineError as error:
        raise VariantError(
            f"its compiler {name} is missing or does not work. Install it, or change `compiler`"
        ) from error


def _digest(inputs: Mapping[str, str]) -> str:
    """One hash of the files' hashes, which is the same wherever the files are."""
    named = sorted((Path(name).name, sha256) for name, sha256 in inputs.items())
    return hashlib.sha256(repr(named).encode()).hexdigest()


def _link_inputs(
    ldflags: Sequence[str], root: Path
) -> tuple[list[str], list[str], tuple[str, ...]]:
    """The archives and shared libraries that the flags name, and the flags for any folder."""
    words = re.sub(r"(^|\0)(-[Ll])\0", r"\1\2", "\0".join(ldflags)).split("\0") if ldflags else []
    folders = [root / word[2:] for word in words if word.startswith("-L")]
    archives: list[str] = []
    shared: list[str] = []
    flags: list[str] = []
    for word in words:
        if word.startswith("-L"):
            flags.append(f"-L{root / word[2:]}")
        elif (file := _linked_file(word, folders, root)) is None:
            flags.append(word)
        elif file.suffix in (".a", ".o"):
            archives.append(find_file(str(file), root))
        else:
            shared.append(str(file))
            flags += [str(file), "-Xlinker", f"-rpath={file.parent}"]
    return archives, shared, tuple(flags)


def _linked_file(word: str, folders: Sequence[Path], root: Path) -> Path | None:
    if word.startswith("-l"):
        name = word[2:]
        names = [name[1:]] if name.startswith(":") else [f"lib{name}.so", f"lib{name}.a"]
        files = (folder / name for folder in folders for name in names)
        return next((file for file in files if file.is_file()), None)
    if word.startswith("-") or not re.search(r"\.(a|o|so[.\d]*)$", word):
        return None
    if not (root / word).is_file():
        raise VariantError(f"there is no file {word}, which its ldflags name")
    return root / word


def rebuilt_recipe(own: Recipe, implementation: Implementation, host: Host) -> Recipe:
    """The recipe of a rebuild of ours, from `own`, the recipe of its base."""
    if implementation.rebuild is None:
        return own
    change = implementation.rebuild.change
    compiler, flags = change.find_compiler(own.compiler), own.flags + change.flags
    # In Clang, a later -O2 turns the vectoriser on again.
    if any(f.startswith("-O") for f in change.flags) and "vectorize" not in "".join(change.flags):
        flags += tuple(flag for flag in own.flags if flag in NO_VECTORISER)
    return replace(
        own,
        variant=implementation.name,
        description=describe_rebuild(implementation, compiler),
        compiler=compiler,
        flags=flags,
        native="-march=native" in flags,
        bound_to=cpu_of_native_flags(expand(flags, own.root), host) + _hash_named(flags, own.root),
    )


def _hash_named(flags: Sequence[str], root: Path) -> str:
    return "".join(file_sha256(root / name) for name in sorted(named_files(flags, root)))


def describe_rebuild(implementation: Implementation, compiler: Compiler) -> str:
    assert implementation.rebuild
    if original := twin_of(implementation.name):
        return f"{original} again, in layouts of its own"
    change = implementation.rebuild.change
    by = f" by {Path(compiler.path).name}" if change.compiler else ""
    return f"{implementation.base.name}, built{by}{' with more flags' if change.flags else ''}"


def cpu_of_native_flags(flags: Iterable[str], host: Host) -> str:
    """The CPU, if the flags are for it alone: another CPU may share the cache."""
    for_this_cpu = any(flag.endswith("=native") for flag in flags)
    return host.model_dump_json(include={"cpu", "features"}) if for_this_cpu else ""
