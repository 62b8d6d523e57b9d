"""Putting an instrument to some of a study's builds, in fresh processes and layouts."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from pqbench.builds.build import Built, build
from pqbench.builds.target import Target
from pqbench.experiments.scope import examined_builds, timed_operations
from pqbench.records.provenance import Build, Plan, Setup
from pqbench.schemes import describe
from pqbench.timing.context import Experiment
from pqbench.timing.host import choose_cpu
from pqbench.timing.job import Job, Sampling
from pqbench.timing.runner import derive_seed, link_target
from pqbench.timing.supervisor import run_job
from pqbench.timing.toolchain import Toolchain
from pqbench.variants import VARIANTS

_MOST_PROCESSES = {"paper": 8, "full": 24}
_SAMPLES_PER_ROUND = 3

# The operations to measure, for each build.
Entries = list[tuple[Build, tuple[str, ...]]]


def featured(setup: Setup) -> Entries:
    """`o3`, our fastest code and users' own; in the full profile, all but the twins."""
    builds = examined_builds(setup)
    ours = ["o3", *(name for name, variant in VARIANTS.items() if variant.scheduled)]
    chosen = [b for b in builds if b.variant in ours or b.origin == "manifest"]
    chosen = builds if setup.plan.profile == "full" or not chosen else chosen
    return [(record, comparable_operations(setup.plan, record)) for record in chosen]


def comparable_operations(plan: Plan, record: Build) -> tuple[str, ...]:
    timed = timed_operations(plan, record)
    return tuple(name for name in timed if describe(record.scheme, name).comparable)


def whole_calls(scheme: str, operations: Sequence[str]) -> tuple[str, ...]:
    whole = (name for name in operations if describe(scheme, name).group == "whole")
    return tuple(name for name in whole if not name.endswith("_checked"))


def replicate(
    toolchain: Toolchain,
    setup: Setup,
    entries: Entries,
    experiment: Experiment,
    rounds: int = 1,
    *,
    timed: bool = False,
) -> pd.DataFrame:
    """Unless its times matter, an experiment leaves the cycle counter free for its own use."""
    plan, rows = setup.plan, []
    unit = setup.timer.unit if timed else "ticks"
    sampling = Sampling(rounds, _SAMPLES_PER_ROUND, unit, choose_cpu(plan.cpu))
    builds = [(build(toolchain.recipe(b.variant, b.scheme)), b, names) for b, names in entries]
    operations = tuple(dict.fromkeys(name for _, names in entries for name in names if name))
    for process in range(min(plan.processes, _MOST_PROCESSES[plan.profile]) if operations else 0):
        seed = derive_seed(plan.seed, type(experiment).__name__, process)
        with tempfile.TemporaryDirectory(prefix="pqbench-") as folder:
            with ThreadPoolExecutor() as pool:
                targets = tuple(pool.map(partial(_link, seed, Path(folder)), builds))
            job = Job(toolchain.harness.path, targets, seed, operations, sampling, experiment)
            rows += [{"process": process} | row for row in run_job(job).rows]
    return pd.DataFrame(rows)


def _link(process_seed: int, folder: Path, entry: tuple[Built, Build, tuple[str, ...]]) -> Target:
    built, record, names = entry
    target, _ = link_target(process_seed, folder, built, record)
    if record.origin != "own":  # Its table of functions, and its gate, need every symbol.
        return target
    return replace(target, symbols={k: v for k, v in target.symbols.items() if k in names})
