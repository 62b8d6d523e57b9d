"""Tables of how the run was made: the machine, the timer, the samples and each binary."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from pqbench.analysis.cells import clock_hz
from pqbench.analysis.quiet import quiet_share
from pqbench.analysis.results import Results
from pqbench.records.provenance import Build
from pqbench.report import selection
from pqbench.report.grid import ABSENT
from pqbench.report.table import Cell, Column, Row, Table
from pqbench.report.text import code, listing, literal, percent, significant

# A line of the table: its label, its text, and the raw values behind it.
Fact = tuple[str, str, dict[str, object]]
_CORE = {"maker", "family", "model", "stepping", "microarchitecture"}
_FIELDS = (
    *("variant", "scheme", "origin", "version", "compiler", "flags", "native", "instruction_sets"),
    *("key_checks", "unchecked", "notes", "reused", "layout", "library_sha256", "skipped"),
)
# Relative widths. A column that no variant fills is left out.
_WIDTHS = {
    "Variant": 18,
    "Code": 24,
    "Built with": 28,
    "Instructions": 21,
    "Key checks": 19,
    "Unchecked": 19,
}


def machine(results: Results) -> Table:
    facts = [
        *_host_facts(results),
        *_timer_facts(results),
        *_probe_facts(results),
        *_sample_facts(results),
    ]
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
        ("Core", literal(host.core), host.model_dump(include=_CORE)),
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


def _probe_facts(results: Results) -> list[Fact]:
    if not (probes := results.setup.probes):
        return []
    if probes.note:
        return [("Probes", f"not used: {literal(probes.note)}", {"probes_note": probes.note})]
    share, hertz = quiet_share(results.processes), clock_hz(results.setup, results.processes)
    source = results.setup.cycles_source
    return [
        (
            "Clock",
            f"usually {significant(hertz / 1e9)} GHz; source of cycles: {source}",
            {"clock_hz": hertz, "cycles_source": source},
        ),
        ("Quiet core", f"{percent(share, 0)} of the time of sampling", {"quiet_share": share}),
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
            f"{len(processes)}, {'each' if pinned else 'not'} pinned to one CPU; "
            f"{plan.rounds} rounds in each; "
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


def builds(results: Results) -> Table:
    reasons = {skip.variant: skip.reason for skip in reversed(results.skipped)}
    built = [build for build in results.setup.builds if build.variant not in reasons]
    fields = [_fields(build) for build in built]
    fields += [{"variant": variant, "skipped": reason} for variant, reason in reasons.items()]
    data = selection.require(pd.DataFrame(fields, columns=_FIELDS), "nothing was built")
    compilers = list(dict.fromkeys(build.compiler for build in built))
    lines = [
        {"Variant": code(variant), "Code": f"Skipped: {literal(reasons[variant])}"}
        if variant in reasons
        else _line([build for build in built if build.variant == variant], compilers[0])
        for variant in selection.in_plan_order(results, selection.names(data, "variant"))
    ]
    headings = [heading for heading in _WIDTHS if any(line.get(heading) for line in lines)]
    total = sum(_WIDTHS[heading] for heading in headings)
    columns = [Column(h, width=round(_WIDTHS[h] / total, 3)) for h in headings]
    rows: list[Row] = [[line.get(heading) or ABSENT for heading in headings] for line in lines]
    caption = "What each binary is. The run's record has every command line in full."
    if compilers and compilers[0]:
        unless = "" if len(compilers) == 1 else " where no other is named"
        caption += f" The compiler is {literal(compilers[0])}{unless}."
    legend = {
        "Instructions": "Instruction sets are those present in the machine code, used or not.",
        "Key checks": "Key checks are the calls that were seen to refuse a bad key.",
        "Unchecked": "Unchecked operations ran, but their answers could not be checked.",
    }
    caption += "".join(f" {text}" for heading, text in legend.items() if heading in headings)
    return Table(caption, columns, rows, data)


def _fields(build: Build) -> dict[str, object]:
    notes = [f"{operation}: {note}" for operation, note in build.notes.items()]
    joined = {"flags": " ".join(build.flags), "reused": list(build.reused), "notes": notes}
    return build.model_dump() | joined


def _line(of_variant: Sequence[Build], usual_compiler: str) -> dict[str, Cell | str]:
    """One variant, over its parameter sets."""

    def each(field: str) -> list[str]:
        return list(dict.fromkeys(item for build in of_variant for item in getattr(build, field)))

    about = _distinct(text for build in of_variant for text in (build.description, build.version))
    description = literal(about)
    if reused := each("reused"):
        description += f"; reuses the portable {listing(map(code, reused))}"
    compilers = (
        literal(build.compiler or "an unknown compiler")
        for build in of_variant
        if build.compiler != usual_compiler
    )
    flags = (code(" ".join(build.flags)) for build in of_variant if build.flags)
    return {
        "Variant": code(of_variant[0].variant),
        "Code": Cell(description, _notes(of_variant)),
        "Built with": _distinct([*compilers, *flags]),
        "Instructions": literal(", ".join(each("instruction_sets"))),
        "Key checks": ", ".join(map(code, each("key_checks"))),
        "Unchecked": ", ".join(map(code, each("unchecked"))),
    }


def _notes(of_variant: Sequence[Build]) -> tuple[str, ...]:
    """Each note once, after the operations that it is about."""
    about: dict[str, dict[str, None]] = defaultdict(dict)
    for build in of_variant:
        for operation, note in build.notes.items():
            about[note.strip().rstrip(".")][operation] = None
    return tuple(f"{', '.join(map(code, ops))}: {literal(note)}." for note, ops in about.items())


def _distinct(texts: Iterable[str]) -> str:
    return "; ".join(filter(None, dict.fromkeys(texts)))
