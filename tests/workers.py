"""Stand-ins around the runner: one that has begun, and a worker in the test's own process."""

import gc
import os
from pathlib import Path

from pqbench.config import Config
from pqbench.records.provenance import Plan
from pqbench.timing.host import pinned
from pqbench.timing.runner import Runner, make_setup
from pqbench.timing.worker import Worker


def runner_of(toolchain, setup, profile="paper"):
    """A runner that has begun a run with this setup, and stored nothing."""
    runner = Runner(Path(os.devnull, "run"), Config(profile=profile), toolchain)
    runner.setup = setup
    return runner


def begun(toolchain, variant, schemes, operations=(), processes=2, profile="paper"):
    """Likewise, for one variant that is really built and checked."""
    counts = {"processes": processes, "rounds": 1, "samples_per_round": 1, "seed": 0}
    plan = Plan(
        profile=profile, schemes=schemes, variants=(variant,), operations=operations, **counts
    )
    setup = make_setup(toolchain, plan, [toolchain.verify(variant, schemes)])
    return runner_of(toolchain, setup, profile)


def in_this_process(job):
    """Does a job where fakes can reach it."""
    with pinned(min(os.sched_getaffinity(0))):
        try:
            return Worker(job, lambda *_: None).work()
        finally:
            gc.enable()
