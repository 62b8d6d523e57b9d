"""The `energy` supplement: joules for each call, from RAPL."""

from pqbench.experiments.energy import rapl
from pqbench.experiments.energy.metering import Metering
from pqbench.experiments.gaps import as_missing, nothing
from pqbench.experiments.replicas import featured, replicate, whole_calls
from pqbench.records.provenance import Setup
from pqbench.records.supplements import Missing, Supplement
from pqbench.timing.host import choose_cpu
from pqbench.timing.toolchain import Toolchain

_WINDOW_SECONDS = {"paper": 0.1, "full": 0.25}


def survey_energy(cpu: int | None = None) -> tuple[list[rapl.Zone], tuple[Missing, ...]]:
    zones, refused = rapl.find_zones(choose_cpu(cpu), rapl.SYSFS)
    if not zones:
        return [], as_missing({"energy": refused[rapl.PACKAGE]})
    return zones, as_missing({f"{zone} energy": reason for zone, reason in refused.items()})


def energy(toolchain: Toolchain, setup: Setup) -> Supplement:
    zones, missing = survey_energy(setup.plan.cpu)
    if not zones or setup.plan.profile == "quick":
        return nothing("energy", () if zones else missing)
    entries = featured(setup)
    if setup.plan.profile != "full":
        entries = [(b, whole_calls(b.scheme, had) or had) for b, had in entries]
    seconds = _WINDOW_SECONDS[setup.plan.profile]
    table = replicate(toolchain, setup, entries, Metering(tuple(zones), seconds))
    return Supplement(table, missing, {"window_seconds": seconds})
