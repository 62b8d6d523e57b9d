"""Measures the CPU's own counts of events, such as cycles and cache misses."""

from pqbench.errors import Unavailable
from pqbench.experiments.counters import events
from pqbench.experiments.counters.task import CountEvents
from pqbench.experiments.supplements import as_missing, left_out, main_builds, tabulate
from pqbench.records.provenance import Missing
from pqbench.records.supplements import Supplement
from pqbench.timing.conditions import MAPS
from pqbench.timing.host import choose_cpu, pinned
from pqbench.timing.runner import Runner
from pqbench.timing.toolchain import Toolchain

_WHAT = "hardware counters"
_ROUNDS = 3


def measure(runner: Runner) -> Supplement:
    groups, missing = find_counters(runner.toolchain, runner.setup.plan.cpu)
    if not groups:
        return Supplement(missing=missing)
    if not runner.config.defaults.slow_supplements:
        return left_out(runner, _WHAT)
    found = tabulate(runner, CountEvents(tuple(groups)), main_builds(runner), _ROUNDS)
    table, missing = found.table, missing + found.missing
    if table.empty:
        return Supplement(missing=missing)
    rejected = table.groupby("event", sort=False)["rejected"].sum()
    shared = {f"{n} of the windows of {event}": events.SHARED for event, n in rejected.items() if n}
    encodings = [{e.name: f"{e.kind}:{e.config:#x}" for e in group} for group in groups]
    return Supplement(
        table[table["calls"] > 0], missing + as_missing(shared), {"groups": encodings}
    )


def find_counters(
    toolchain: Toolchain, cpu: int | None = None
) -> tuple[list[events.EventGroup], tuple[Missing, ...]]:
    """The groups of events that this machine counts, and why it does not count the others."""
    if not MAPS.exists():
        return [], (Missing(what=_WHAT, reason="they need Linux's perf_event_open and /proc"),)
    with pinned(choose_cpu(cpu)):
        wanted = events.this_machines_groups("L3" in toolchain.host.caches)
        groups, refused = events.survey(toolchain.harness, wanted)
    if not groups:
        return [], as_missing({_WHAT: next(iter(refused.values()))})
    if all(event.name != "l2_misses" for group in wanted for event in group):
        refused["l2_misses"] = Unavailable("pqbench knows no event for it on this CPU")
    return groups, as_missing(refused)
