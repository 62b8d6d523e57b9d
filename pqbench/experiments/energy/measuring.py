"""Measures the joules of each call, from RAPL."""

from pqbench.experiments.energy import rapl
from pqbench.experiments.energy.task import MeterEnergy
from pqbench.experiments.supplements import (
    as_missing,
    left_out,
    main_builds,
    tabulate,
    whole_calls,
)
from pqbench.records.provenance import Missing
from pqbench.records.supplements import Supplement
from pqbench.timing.host import choose_cpu
from pqbench.timing.runner import Runner


def measure(runner: Runner) -> Supplement:
    profile = runner.config.defaults
    zones, missing = find_zones(runner.setup.plan.cpu)
    if not zones:
        return Supplement(missing=missing)
    if not profile.slow_supplements:
        return left_out(runner, "energy")
    operations = main_builds(runner)
    if not profile.exhaustive:
        operations = [(b, whole_calls(b.scheme, names) or names) for b, names in operations]
    seconds = profile.energy_window_seconds
    found = tabulate(runner, MeterEnergy(tuple(zones), seconds), operations)
    return Supplement(found.table, missing + found.missing, {"window_seconds": seconds})


def find_zones(cpu: int | None = None) -> tuple[list[rapl.Zone], tuple[Missing, ...]]:
    """The RAPL zones that can be read here, and why the others cannot."""
    zones, refused = rapl.find_zones(choose_cpu(cpu), rapl.SYSFS)
    if not zones:
        return [], as_missing({"energy": refused[rapl.PACKAGE]})
    return zones, as_missing({f"{zone} energy": reason for zone, reason in refused.items()})
