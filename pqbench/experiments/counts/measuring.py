"""How much each profile counts."""

from pqbench.experiments.scope import examined_builds, timed_operations
from pqbench.inspection.counts import CountRequest, count
from pqbench.records.provenance import Build, Plan, Setup
from pqbench.records.supplements import Supplement
from pqbench.schemes import describe
from pqbench.timing.toolchain import Toolchain

_CALLS = ("whole", "custom")


def count_study(toolchain: Toolchain, setup: Setup) -> Supplement:
    orders = (_order(record, setup.plan) for record in examined_builds(setup))
    return count(toolchain, [order for order in orders if order.operations])


def _order(record: Build, plan: Plan) -> CountRequest:
    timed = timed_operations(plan, record)
    groups = {name: describe(record.scheme, name).group for name in timed}
    if plan.profile == "full":
        return CountRequest(record, timed, timed)
    if plan.profile == "quick" or record.rebuilt:
        return CountRequest(record, [name for name in timed if groups[name] in _CALLS], ())
    # The claim that sampling is bound by memory needs the samplers' cache misses.
    simulated = (*_CALLS, "sampling") if record.origin == "own" else _CALLS
    return CountRequest(record, timed, [name for name in timed if groups[name] in simulated])
