"""The supplements `counters`, `energy` and `conditions`, each from fresh processes and layouts."""

import tempfile
from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from pqbench.measure.bench import Bench
from pqbench.measure.build import Built, build
from pqbench.measure.campaign import derive_seed
from pqbench.measure.host import choose_cpu, pinned
from pqbench.measure.instruments import events, rapl
from pqbench.measure.instruments.conditions import (
    CONDITIONS,
    MAPS,
    NO_MAPS,
    STREAM_BYTES,
    Contrasts,
)
from pqbench.measure.instruments.counting import Counting
from pqbench.measure.instruments.metering import Metering
from pqbench.measure.instruments.station import Experiment, Unavailable
from pqbench.measure.job import Job, Sampling, Target
from pqbench.measure.layout import link_layout
from pqbench.measure.supervisor import run_job
from pqbench.records.provenance import Build, Setup
from pqbench.records.supplements import Missing, Supplement
from pqbench.schemes import DEFAULT_SCHEME, SCHEMES, describe, middle_sets
from pqbench.variants import VARIANTS, platform_of, twin_of

_MOST_PROCESSES = {"paper": 8, "full": 24}
_ENERGY_WINDOW_SECONDS = {"paper": 0.1, "full": 0.25}
_COUNTER_ROUNDS, _CONDITION_ROUNDS, _CONDITION_SAMPLES = 3, 16, 3
# What the published study's explanations are about.
_NTT, _SHAKE = "ntt", ("keccak", "gen_a")
_NO_PERF = Unavailable("they need Linux's perf_event_open and /proc")
_NOT_IN_QUICK = Unavailable("the quick profile leaves it out", "Use the paper or full profile.")

# The operations to measure, for each build.
Entries = list[tuple[Build, tuple[str, ...]]]


def survey_counters(
    bench: Bench, cpu: int | None = None
) -> tuple[list[events.Group], tuple[Missing, ...]]:
    if not MAPS.exists():
        return [], _missing({"hardware counters": _NO_PERF})
    wanted = events.this_machines_groups("L3" in bench.host.caches)
    with pinned(choose_cpu(cpu)):
        groups, refused = events.survey(bench.harness, wanted)
    if all(event.name != "l2_misses" for group in wanted for event in group):
        refused["l2_misses"] = Unavailable("pqbench knows no event for it on this CPU")
    return groups, _missing(refused, "" if groups else "hardware counters")


def survey_energy(cpu: int | None = None) -> tuple[list[rapl.Zone], tuple[Missing, ...]]:
    zones, refused = rapl.find_zones(choose_cpu(cpu), rapl.SYSFS)
    if not zones:
        return [], _missing({"energy": refused[rapl.PACKAGE]})
    return zones, _missing({f"{zone} energy": reason for zone, reason in refused.items()})


def counters(bench: Bench, setup: Setup) -> Supplement:
    groups, missing = survey_counters(bench, setup.plan.cpu)
    if not groups or setup.plan.profile == "quick":
        return _nothing("hardware counters", () if groups else missing)
    table = _replicate(bench, setup, _featured(setup), Counting(tuple(groups)), _COUNTER_ROUNDS)
    if table.empty:
        return Supplement(missing=missing)
    rejected = table.groupby("event", sort=False)["rejected"].sum()
    shared = {f"{n} of the windows of {event}": events.SHARED for event, n in rejected.items() if n}
    encodings = [{e.name: f"{e.kind}:{e.config:#x}" for e in group} for group in groups]
    return Supplement(table[table["calls"] > 0], missing + _missing(shared), {"groups": encodings})


def energy(bench: Bench, setup: Setup) -> Supplement:
    zones, missing = survey_energy(setup.plan.cpu)
    if not zones or setup.plan.profile == "quick":
        return _nothing("energy", () if zones else missing)
    entries = _featured(setup)
    if setup.plan.profile != "full":
        entries = [(b, _whole_calls(b.scheme, had) or had) for b, had in entries]
    seconds = _ENERGY_WINDOW_SECONDS[setup.plan.profile]
    table = _replicate(bench, setup, entries, Metering(tuple(zones), seconds))
    return Supplement(table, missing, {"window_seconds": seconds})


def conditions(bench: Bench, setup: Setup) -> Supplement:
    what = "cold caches and fixed inputs"
    if setup.plan.profile == "quick":
        return _nothing(what)
    if not MAPS.exists():
        return Supplement(missing=(Missing(what=what, reason=NO_MAPS),))
    simd = platform_of(setup.host.architecture).simd
    ours = [b for b in setup.builds if b.variant in ("o3", simd) and b.origin == "own"]
    wanted = {b.scheme: _contrasted(setup, b) for b in ours}
    if not any(wanted.values()):
        reason = f"the run has neither o3 nor {simd} on ntt, keccak, gen_a or a whole call"
        return Supplement(missing=(Missing(what=what, reason=reason),))
    preceding = {s: _user_of_ntt(s) for s, names in wanted.items() if _NTT in names}
    preceding = {scheme: call for scheme, call in preceding.items() if call}
    contrasts = {
        (scheme, name): tuple(
            c for c in CONDITIONS if c != "after_call" or (name == _NTT and scheme in preceding)
        )
        for scheme, names in wanted.items()
        for name in names
    }
    entries = [(b, (*wanted[b.scheme], preceding.get(b.scheme, ""))) for b in ours]
    entries = [(record, names) for record, names in entries if wanted[record.scheme]]
    experiment = Contrasts(contrasts, preceding)
    table = _replicate(bench, setup, entries, experiment, _CONDITION_ROUNDS, timed=True)
    return Supplement(table, (), {"stream_bytes": STREAM_BYTES, "preceding": preceding})


def _contrasted(setup: Setup, record: Build) -> tuple[str, ...]:
    """The NTT in every parameter set that the study measured; the rest in the middle ones."""
    scheme, timed = record.scheme, _timed(setup, record)
    if scheme in _schemes(setup):
        names = (_NTT, *_SHAKE, *_whole_calls(scheme, timed))
    else:
        names = (_NTT,) * (SCHEMES[scheme].family == SCHEMES[DEFAULT_SCHEME].family)
    # One fixed input cannot stand for a call whose time depends on its input.
    return tuple(n for n in names if n in timed and describe(scheme, n).centre == "middle")


def _user_of_ntt(scheme: str) -> str:
    return next((call for call, parts in SCHEMES[scheme].parts.items() if _NTT in parts), "")


def _schemes(setup: Setup) -> list[str]:
    """All in the full profile; else the middle one of each family."""
    return (
        list(setup.plan.schemes)
        if setup.plan.profile == "full"
        else middle_sets(setup.plan.schemes)
    )


def _featured(setup: Setup) -> Entries:
    """`o3`, our fastest code and users' own; in the full profile, all but the twins."""
    schemes = _schemes(setup)
    builds = [b for b in setup.builds if b.scheme in schemes and not twin_of(b.variant)]
    ours = ["o3", *(name for name, variant in VARIANTS.items() if variant.scheduled)]
    chosen = [b for b in builds if b.variant in ours or b.origin == "manifest"]
    chosen = builds if setup.plan.profile == "full" or not chosen else chosen
    return [(record, _timed(setup, record)) for record in chosen]


def _timed(setup: Setup, record: Build) -> tuple[str, ...]:
    asked = setup.plan.operations or record.operations
    return tuple(
        name
        for name in record.operations
        if name in asked and describe(record.scheme, name).comparable
    )


def _whole_calls(scheme: str, operations: Sequence[str]) -> tuple[str, ...]:
    whole = (name for name in operations if describe(scheme, name).group == "whole")
    return tuple(name for name in whole if not name.endswith("_checked"))


def _replicate(
    bench: Bench,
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
    sampling = Sampling(rounds, _CONDITION_SAMPLES, unit, choose_cpu(plan.cpu))
    builds = [(build(bench.recipe(b.variant, b.scheme)), b, names) for b, names in entries]
    operations = tuple(dict.fromkeys(name for _, names in entries for name in names if name))
    for process in range(min(plan.processes, _MOST_PROCESSES[plan.profile]) if operations else 0):
        seed = derive_seed(plan.seed, type(experiment).__name__, process)
        with tempfile.TemporaryDirectory(prefix="pqbench-") as folder:
            with ThreadPoolExecutor() as pool:
                targets = tuple(pool.map(partial(_link, seed, Path(folder)), builds))
            job = Job(bench.harness.path, targets, seed, operations, sampling, experiment)
            rows += [{"process": process} | row for row in run_job(job).rows]
    return pd.DataFrame(rows)


def _link(process_seed: int, folder: Path, entry: tuple[Built, Build, tuple[str, ...]]) -> Target:
    built, record, names = entry
    seed = derive_seed(process_seed, record.variant, record.scheme)
    target = built.target(link_layout(built, record.layout, seed, folder / f"{seed}.so"))
    if record.origin != "own":  # Its table of functions, and its gate, need every symbol.
        return target
    return replace(target, symbols={k: v for k, v in target.symbols.items() if k in names})


def _nothing(what: str, missing: tuple[Missing, ...] = ()) -> Supplement:
    return Supplement(missing=missing or _missing({what: _NOT_IN_QUICK}))


def _missing(refused: Mapping[str, Unavailable], all_of: str = "") -> tuple[Missing, ...]:
    """One entry for each reason; or the first alone, under the name `all_of`."""
    names = defaultdict(list)
    for name, why in refused.items():
        names[why.reason, why.cure].append(name)
    found = [
        Missing(what=all_of or ", ".join(what), reason=reason, cure=cure)
        for (reason, cure), what in names.items()
    ]
    return tuple(found[:1] if all_of else found)
