"""A run's fingerprint: all that affects its samples, and nothing that only presents them."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from pqbench.builds.builder import RANDOMBYTES
from pqbench.builds.cache import file_sha256, hash_files
from pqbench.builds.recipe import harness_recipe
from pqbench.errors import VariantError
from pqbench.experiments.migration import bridge
from pqbench.records.provenance import Plan
from pqbench.timing.toolchain import Toolchain

_MEASURE = Path(__file__).parent


def fingerprint(toolchain: Toolchain, plan: Plan) -> str:
    method = (path.relative_to(_MEASURE).as_posix() for path in _MEASURE.rglob("*.py"))
    parts = [
        plan.model_dump_json(),
        toolchain.host.model_dump_json(include={"cpu", "features"}),
        hash_files(_MEASURE, method),
        file_sha256(RANDOMBYTES),
        bridge.sources_sha256(),
        harness_recipe(toolchain.compiler).key,
        *(part for variant in plan.variants for part in _variant_parts(toolchain, variant, plan)),
    ]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


def _variant_parts(toolchain: Toolchain, variant: str, plan: Plan) -> Iterator[str]:
    if manifest := toolchain.implementation(variant).manifest:
        yield manifest.model_dump_json()
    for scheme in toolchain.schemes(variant, plan.schemes):
        try:
            yield toolchain.recipe(variant, scheme).key
        except VariantError:
            yield "unbuildable"  # The gate says why, and the others go on.


def default_name(toolchain: Toolchain, plan: Plan) -> str:
    """Such as intel-xeon-platinum-8268-paper-3fa9c2d1."""
    model = re.sub(r"\((r|tm)\)|\b(cpu|processor|\d+-core)\b|@.*", " ", toolchain.host.cpu.lower())
    words = re.findall(r"[a-z0-9]+", model)[:5]
    return "-".join([*words, plan.profile, fingerprint(toolchain, plan)[:8]])
