"""Traces the lanes of each hand-written variant. Nothing is timed."""

import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd

from pqbench.builds.recipe import Recipe
from pqbench.experiments.supplements import examined_builds
from pqbench.records.supplements import Supplement
from pqbench.schemes.mlkem import PARAMETERS
from pqbench.timing.runner import Runner
from pqbench.variants import VARIANTS

# The program includes these itself.
_TRACED = ("fips202/schedule.c", "fips202/sponge.c")
# By a sponge's rate and suffix, which tell the four uses of Keccak in encapsulation apart.
_WORK = {
    (136, 0x06): "key hash",
    (72, 0x06): "seed hash",
    (168, 0x1F): "matrix",
    (136, 0x1F): "noise",
}


def measure(runner: Runner) -> Supplement:
    written = [name for name, variant in VARIANTS.items() if variant.hand_written]
    builds = (b for b in examined_builds(runner) if b.variant in written and b.scheme in PARAMETERS)
    recipes = (runner.toolchain.recipe(build.variant, build.scheme) for build in builds)
    with ThreadPoolExecutor() as pool:
        traces = pool.map(trace, recipes)
    return Supplement(pd.DataFrame([row for rows in traces for row in rows]))


def trace(recipe: Recipe) -> list[dict[str, object]]:
    """A row for each lane that is busy in each permutation. `stream` is −1 for a hash."""
    sources = ["timeline/main.c", *(name for name in recipe.sources if name not in _TRACED)]
    with tempfile.TemporaryDirectory(prefix="pqbench-") as folder:
        program = str(Path(folder, "timeline"))
        flags = [*recipe.common_flags, *recipe.flags, "-O1"]
        recipe.compiler.run([*flags, *sources, "-o", program], recipe.root)
        printed = subprocess.run([program], capture_output=True, text=True, check=True).stdout
    rows = []
    for line in printed.splitlines():
        step, lane, rate, suffix, stream = map(int, line.split())
        place = {"step": step, "lane": lane, "work": _WORK[rate, suffix], "stream": stream}
        rows.append({"scheme": recipe.scheme, "variant": recipe.variant, **place})
    return rows
