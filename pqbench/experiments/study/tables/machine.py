"""The table of the machine, the timer and the size of the run."""

import pandas as pd

from pqbench.analysis.results import Results
from pqbench.report.table import Column, Row, Table
from pqbench.report.text import code, literal, significant

# A line of the table: its label, its text, and the raw values behind it.
Fact = tuple[str, str, dict[str, object]]


def machine(results: Results) -> Table:
    facts = [*_host_facts(results), *_timer_facts(results), *_sample_facts(results)]
    rows: list[Row] = [[label, text] for label, text, _ in facts]
    values = [item for _, _, raw in facts for item in raw.items()]
    data = pd.DataFrame(values, columns=["property", "value"], dtype=object)
    columns = [Column("Property", width=0.2), Column("Value", width=0.8)]
    return Table("The machine, the timer and the size of the run.", columns, rows, data)


def _host_facts(results: Results) -> list[Fact]:
    host = results.setup.host
    switches = {"virtual machine": host.virtual, "SMT": host.smt, "frequency boost": host.boost}
    states = {None: "unknown", True: "yes", False: "no"}
    settings = [f"{name}: {states[state]}" for name, state in switches.items()]
    settings.append(f"governor: {host.governor or 'unknown'}")
    cpu = f"{host.cpu} ({host.architecture}); logical CPUs: {host.logical_cpus}"
    caches = ", ".join(f"{level} {size}" for level, size in host.caches.items())
    features = " ".join(host.features)
    fields = host.model_dump(include={"cpu", "architecture", "logical_cpus"})
    facts: list[Fact] = [
        ("CPU", literal(cpu), fields),
        ("Features", features and code(features), {"features": features}),
        ("Caches", literal(caches), {"caches": caches}),
        (
            "System",
            literal("; ".join([host.system, *settings])),
            host.model_dump(include={"system", "virtual", "smt", "boost", "governor"}),
        ),
    ]
    return [fact for fact in facts if fact[1]]


def _timer_facts(results: Results) -> list[Fact]:
    timer = results.setup.timer
    note = f" ({literal(timer.note.rstrip('.'))})" if timer.note else ""
    rate = f"{significant(timer.rate_hz / 1e6, 4)} MHz"
    raw = {f"timer_{name}": value for name, value in timer.model_dump().items()}
    return [
        ("Timer", f"{code(timer.source)}, in {timer.unit} at {rate}{note}", raw),
        ("Timer step", f"{significant(timer.step)} {timer.unit}", {}),
        ("Timer overhead", f"{significant(timer.overhead)} {timer.unit}", {}),
    ]


def _sample_facts(results: Results) -> list[Fact]:
    if results.centres.empty:
        return []
    plan, processes, samples = results.setup.plan, results.processes, results.centres["samples"]
    loads = [process.load for process in processes]
    pinned = sum(process.cpu is not None for process in processes)
    fewest, most = int(samples.min()), int(samples.max())
    a_cell = f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"
    return [
        (
            "Processes",
            f"{len(processes)}, with {pinned} pinned to one CPU; {plan.rounds} rounds in each; "
            f"profile {code(plan.profile)}, seed {plan.seed}",
            {"processes": len(processes), "pinned": pinned}
            | plan.model_dump(include={"rounds", "profile", "seed"}),
        ),
        (
            "Samples",
            f"{a_cell} for each of {len(samples):,} combinations of scheme, operation and variant",
            {"fewest_samples": fewest, "most_samples": most, "cells": len(samples)},
        ),
        (
            "Load",
            f"{min(loads):.2f} to {max(loads):.2f} (one-minute average, as each process began)",
            {"lowest_load": min(loads), "highest_load": max(loads)},
        ),
    ]
