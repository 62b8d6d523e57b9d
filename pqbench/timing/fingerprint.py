"""A run's fingerprint: a hash of all that affects what it stores, and of nothing else."""

import ast
import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from pqbench.builds.build import build_key
from pqbench.builds.cache import hash_files
from pqbench.builds.recipe import harness_recipe
from pqbench.errors import InputError, VariantError
from pqbench.files import read_code
from pqbench.records import folder as stored
from pqbench.records.provenance import Plan, Setup
from pqbench.registry import FAMILIES, STANDALONE, STUDY, SUPPLEMENTS
from pqbench.resources import CSRC, PACKAGE
from pqbench.timing.toolchain import Toolchain

# Imports are followed into these. What the rest decides shows in the plan, or in a build's key.
_MEASURING = (
    *("timing", "schemes", "inspection", "experiments"),
    *("system", "builds/layout", "records/migration"),
)


def fingerprint(toolchain: Toolchain, plan: Plan, depends_on: str = "") -> str:
    """Equal for two runs only if their samples may be mixed."""
    parts = [
        plan.model_dump_json(),
        toolchain.host.model_dump_json(include={"cpu", "features"}),
        _measuring_code(),
        depends_on,
        build_key(harness_recipe(toolchain.compiler)),
        *(part for variant in plan.variants for part in _variant_parts(toolchain, variant, plan)),
    ]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def default_name(toolchain: Toolchain, plan: Plan) -> str:
    """The name of a run that was given none, such as intel-xeon-platinum-8268-paper-3fa9c2d1."""
    model = re.sub(r"\((r|tm)\)|\b(cpu|processor|\d+-core)\b|@.*", " ", toolchain.host.cpu.lower())
    words = re.findall(r"[a-z0-9]+", model)[:5]
    return "-".join([*words, plan.profile, fingerprint(toolchain, plan)[:8]])


def begun_setup(folder: Path, plan: Plan, identity: str) -> Setup | None:
    """The setup of the run in a folder, or None if it has no samples to keep.

    Raises InputError if its fingerprint is not `identity`.
    """
    if not stored.is_finished(folder) and not stored.process_files(folder):
        return None
    setup = stored.read_setup(folder)
    if setup.fingerprint != identity:
        changes = _changes(setup.plan, plan) or "other code or libraries, another compiler or CPU"
        raise InputError(
            f"The unfinished run {folder} was begun with {changes}, and samples are never mixed. "
            "Resume it as it was begun, move that folder away, or choose a new name."
        )
    return setup


def _changes(begun: Plan, asked: Plan) -> str:
    """How two plans differ, as in "profile quick, not paper"."""

    def show(value: object) -> str:
        return (",".join(value) or "all") if isinstance(value, tuple | dict) else str(value)

    changes = [
        f"{key} {show(before)}, not {show(now)}"
        for (key, before), (_, now) in zip(begun, asked, strict=True)
        if before != now
    ]
    # Another profile explains all the rest.
    return changes[0] if begun.profile != asked.profile else "; ".join(changes)


def _variant_parts(toolchain: Toolchain, variant: str, plan: Plan) -> Iterator[str]:
    if manifest := toolchain.implementation(variant).manifest:
        yield manifest.model_dump_json()
    for scheme in toolchain.schemes(variant, plan.schemes):
        try:
            yield build_key(toolchain.recipe(variant, scheme))
        except VariantError:
            yield "unbuildable"  # Its verification says why, and the others go on.


@cache
def _measuring_code() -> str:
    """A hash of the code that the worker and the experiments' measuring can reach.

    An experiment's own C counts too: it is in csrc/, under the name of its folder of Python.
    """
    pending = [
        *("timing/worker", "timing/runner"),
        *(f"schemes/{family}/checks" for family in FAMILIES),
        *(f"experiments/{name}/measuring" for name in (STUDY, *SUPPLEMENTS, *STANDALONE)),
    ]
    code: dict[str, str] = {}
    while pending:
        module = pending.pop()
        files = (PACKAGE / f"{module}.py", PACKAGE / module / "__init__.py")
        file = next(filter(Path.is_file, files), None)
        if file and module.startswith(_MEASURING) and module not in code:
            tree = read_code(file)
            code[module] = ast.unparse(_without_prose(tree) if file == files[1] else tree)
            pending += [module.rpartition("/")[0], *_imports(tree)]
    folders = {module.split("/")[1] for module in code if module.startswith("experiments/")}
    sources = (path for name in folders for path in (CSRC / name).rglob("*.[chS]"))
    own_c = hash_files(CSRC, (path.relative_to(CSRC).as_posix() for path in sources))
    return hashlib.sha256(repr((sorted(code.items()), own_c)).encode()).hexdigest()


def _without_prose(package: ast.Module) -> ast.Module:
    """Blanks the titles, descriptions and hints with which a family or experiment is declared."""
    for node in ast.walk(package):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value:
            node.value = ""
    return package


def _imports(tree: ast.Module) -> Iterator[str]:
    """The paths in our package that a module's imports may name."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("pqbench."):
            path = str(node.module).removeprefix("pqbench.").replace(".", "/")
            yield from (path, *(f"{path}/{alias.name}" for alias in node.names))
