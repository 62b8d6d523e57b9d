"""How the runs differ apart from their CPUs, and what each lacks that another has."""

from collections.abc import Iterator, Sequence

import pandas as pd

from pqbench.analysis.cells import distinct
from pqbench.analysis.machines.machine import Machine, frame
from pqbench.analysis.results import Row
from pqbench.records.provenance import Build
from pqbench.variants import KNOWN, wrong_architecture

SOURCE = "source"
_UNMEASURED = "not measured in this run"


def differences(machines: Sequence[Machine]) -> pd.DataFrame:
    """Against the first machine. A property of the whole run has no scheme and no variant."""
    first, *others = machines
    ours = _properties(first)
    rows = (
        {"machine": other.label, "baseline_value": ours[key], "value": value}
        | dict(zip(("property", "scheme", "variant"), key, strict=True))
        for other in others
        for key, value in _properties(other).items()
        if ours.get(key, value) != value
    )
    return frame("machine property scheme variant baseline_value value", rows)


def _properties(machine: Machine) -> dict[tuple[str, str, str], str]:
    setup, host = machine.setup, machine.setup.host
    states = {None: "unknown", True: "yes", False: "no"}
    of_the_run = {
        "architecture": host.architecture,
        "system": host.system,
        "virtual machine": states[host.virtual],
        "SMT": states[host.smt],
        "frequency boost": states[host.boost],
        "governor": host.governor or "unknown",
        "timer's unit": setup.timer.unit,
        "pqbench": setup.pqbench_version,
        "profile": setup.plan.profile,
        "processes": len(machine.processes),
        "rounds": setup.plan.rounds,
        "samples in a round": setup.plan.samples_per_round,
        "seed": setup.plan.seed,
    }
    return {(name, "", ""): str(value) for name, value in of_the_run.items()} | {
        (name, build.scheme, build.variant): value
        for build in setup.builds
        if build.variant in machine.roster.entrants
        for name, value in _of_build(build).items()
    }


def _of_build(build: Build) -> dict[str, str]:
    return {
        "compiler": build.compiler,
        "flags": " ".join(build.flags),
        SOURCE: build.source_sha256,
        "version": build.version,
    }


def gaps(machines: Sequence[Machine]) -> pd.DataFrame:
    rows = ({"machine": m.label, **gap} for m in machines for gap in _gaps(m, machines))
    return frame("machine kind name reason", rows)


def _gaps(machine: Machine, machines: Sequence[Machine]) -> Iterator[Row]:
    tasks = set(machine.tasks)
    schemes = {scheme for scheme, _ in tasks}
    lacking = [task for other in machines for task in other.tasks if task not in tasks]
    for scheme in distinct(scheme for scheme, _ in lacking if scheme not in schemes):
        yield {"kind": "scheme", "name": scheme, "reason": _UNMEASURED}
    for operation in distinct(operation for scheme, operation in lacking if scheme in schemes):
        yield {"kind": "operation", "name": operation, "reason": _UNMEASURED}
    reasons = {skip.variant: skip.reason for skip in machine.skipped}
    for variant in distinct([*(v for other in machines for v in other.roster.entrants), *reasons]):
        if variant not in machine.roster.variants:
            architecture = machine.setup.host.architecture
            foreign = variant in KNOWN and wrong_architecture(variant, architecture)
            reason = reasons.get(variant) or foreign or _UNMEASURED
            yield {"kind": "variant", "name": variant, "reason": reason}
