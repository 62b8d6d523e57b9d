"""Counts the instructions of the builds that the study timed, as far as the profile asks."""

from pqbench.config import Profile
from pqbench.experiments.supplements import examined_builds, timed_operations
from pqbench.inspection.counts import CountRequest, count
from pqbench.records.provenance import Build, Plan
from pqbench.records.supplements import Supplement
from pqbench.schemes import describe
from pqbench.timing.runner import Runner

_CALLS = ("whole", "custom")


def measure(runner: Runner) -> Supplement:
    plan, profile = runner.setup.plan, runner.config.defaults
    requests = (_request(record, plan, profile) for record in examined_builds(runner))
    return count(runner.toolchain, [request for request in requests if request.operations])


def _request(record: Build, plan: Plan, profile: Profile) -> CountRequest:
    timed = timed_operations(plan, record)
    groups = {name: describe(record.scheme, name).group for name in timed}
    if profile.exhaustive:
        return CountRequest(record, timed, timed)
    if not profile.slow_supplements or record.rebuilt:
        return CountRequest(record, [name for name in timed if groups[name] in _CALLS], ())
    # The claim that sampling is bound by memory needs the samplers' cache misses.
    simulated = (*_CALLS, "sampling") if record.origin == "own" else _CALLS
    return CountRequest(record, timed, [name for name in timed if groups[name] in simulated])
