"""The `counters` supplement: the CPU's own counts of events."""

from pqbench.errors import Unavailable
from pqbench.experiments.counters import events
from pqbench.experiments.counters.counting import Counting
from pqbench.experiments.gaps import as_missing, nothing
from pqbench.experiments.replicas import featured, replicate
from pqbench.records.provenance import Setup
from pqbench.records.supplements import Missing, Supplement
from pqbench.timing.conditions import (
    MAPS,
)
from pqbench.timing.host import choose_cpu, pinned
from pqbench.timing.toolchain import Toolchain

_ROUNDS = 3
_NO_PERF = Unavailable("they need Linux's perf_event_open and /proc")


def survey_counters(
    toolchain: Toolchain, cpu: int | None = None
) -> tuple[list[events.Group], tuple[Missing, ...]]:
    if not MAPS.exists():
        return [], as_missing({"hardware counters": _NO_PERF})
    wanted = events.this_machines_groups("L3" in toolchain.host.caches)
    with pinned(choose_cpu(cpu)):
        groups, refused = events.survey(toolchain.harness, wanted)
    if all(event.name != "l2_misses" for group in wanted for event in group):
        refused["l2_misses"] = Unavailable("pqbench knows no event for it on this CPU")
    return groups, as_missing(refused, "" if groups else "hardware counters")


def counters(toolchain: Toolchain, setup: Setup) -> Supplement:
    groups, missing = survey_counters(toolchain, setup.plan.cpu)
    if not groups or setup.plan.profile == "quick":
        return nothing("hardware counters", () if groups else missing)
    table = replicate(toolchain, setup, featured(setup), Counting(tuple(groups)), _ROUNDS)
    if table.empty:
        return Supplement(missing=missing)
    rejected = table.groupby("event", sort=False)["rejected"].sum()
    shared = {f"{n} of the windows of {event}": events.SHARED for event, n in rejected.items() if n}
    encodings = [{e.name: f"{e.kind}:{e.config:#x}" for e in group} for group in groups]
    return Supplement(
        table[table["calls"] > 0], missing + as_missing(shared), {"groups": encodings}
    )
