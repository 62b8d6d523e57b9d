"""Asks which loops each compiler vectorised, and why not the others."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pandas as pd

from pqbench.builds.cache import mask_text
from pqbench.builds.recipe import Recipe
from pqbench.errors import VariantError
from pqbench.experiments.supplements import examined_builds, left_out
from pqbench.inspection.vectoriser import find_loops, has_c_sources
from pqbench.records.provenance import Missing
from pqbench.records.supplements import Supplement
from pqbench.timing.runner import Runner
from pqbench.variants import KNOWN

_EXPLAINED = [name for name, variant in KNOWN.items() if variant.loops_explained]
_SUBJECT = "the vectoriser's decisions"


def measure(runner: Runner) -> Supplement:
    plan, toolchain = runner.setup.plan, runner.toolchain
    if not runner.config.defaults.slow_supplements:
        return left_out(runner, _SUBJECT, "Use another profile, or pqbench check --loops.")
    recipes = [
        toolchain.recipe(build.variant, build.scheme)
        for build in examined_builds(runner)
        if build.origin == "manifest"
        or toolchain.implementation(build.variant).base.name in _EXPLAINED
    ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        # The context says that the machine is ours; without it, a thread would wait for our lock.
        asked = [pool.submit(copy_context().run, _ask, r) for r in recipes if has_c_sources(r)]
        found = [answer.result() for answer in asked]
    tables = [table for table in found if isinstance(table, pd.DataFrame)]
    table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()
    if tables and plan.operations:
        table = table[table["operation"].isin(plan.operations)]
    return Supplement(table, tuple(gap for gap in found if isinstance(gap, Missing)))


def _ask(recipe: Recipe) -> pd.DataFrame | Missing:
    try:
        return find_loops(recipe)
    except VariantError as error:
        what = f"{_SUBJECT} for {recipe.variant} ({recipe.scheme})"
        return Missing(what=what, reason=mask_text(str(error), recipe.root))
