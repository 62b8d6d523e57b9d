"""Tables of the runs themselves: where they ran, how they differ, and how noisy each was."""

from itertools import groupby

import pandas as pd

from pqbench.analysis.machines import Survey
from pqbench.analysis.machines.likeness import SOURCE
from pqbench.report import grid
from pqbench.report.selection import names, records, require, where
from pqbench.report.table import Column, Row, Table
from pqbench.report.text import code, literal, percent, significant

_HASH_DIGITS = 10
_MOST_REASON = 200


def machines(survey: Survey) -> Table:
    rows: list[Row] = []
    data = []
    for machine in survey.machines:
        host, timer, plan = machine.setup.host, machine.setup.timer, machine.setup.plan
        own = [b for b in machine.setup.builds if b.origin == "own"] or machine.setup.builds
        done, load = len(machine.processes), max(process.load for process in machine.processes)
        rows.append(
            [
                machine.label,
                f"{code(machine.name)}, {machine.date}",
                literal(f"{host.cpu} ({host.architecture}{', virtual' * bool(host.virtual)})"),
                literal(own[0].compiler),
                f"{timer.unit} at {significant(timer.rate_hz / 1e6, 4)} MHz",
                f"{done}{f' of {plan.processes}' * (not machine.is_whole)}, {code(plan.profile)}",
                f"{load:.1f}",
            ]
        )
        data.append(
            {"machine": machine.label, "run": machine.name, "date": machine.date}
            | host.model_dump(exclude={"caches"})
            | timer.model_dump(include={"unit", "rate_hz"})
            | {"compiler": own[0].compiler, "profile": plan.profile, "processes": done}
            | {"highest_load": load}
        )
    widths = {"": 0.04, "Run": 0.18, "CPU": 0.22, "Compiler": 0.22, "Timer": 0.14}
    widths |= {"Processes": 0.12, "Load": 0.08}
    caption = (
        "The machines, and the run of each. The load is the highest one-minute average at which a "
        "process began; measuring alone makes it about one."
    )
    return Table(caption, _columns(widths), rows, pd.DataFrame(data))


def differences(survey: Survey) -> Table:
    data = require(survey.differences, "the records show no difference but the CPU")
    rows: list[Row] = []
    for (machine, name), found in data.groupby(["machine", "property"], sort=False):
        values = ["baseline_value", "value"]
        # Every build has a hash of its own: one stands for the rest.
        parts = [found] if name == SOURCE else [p for _, p in found.groupby(values, sort=False)]
        for part in parts:
            builds = ", ".join(grid.name_cell(v) for v in names(part, "variant") if v)
            shown = (_value(str(name), part[column].iloc[0]) for column in values)
            rows.append([str(machine), f"{name} of {builds}" if builds else str(name), *shown])
    first = survey.machines[0].label
    widths = {"": 0.04, "Property": 0.4, f"On {first}": 0.28, "On that machine": 0.28}
    caption = (
        f"How each run differs from that of {first}, apart from the CPU. Builds are compared where "
        "both runs have them. A source is shown by the start of its first build's hash."
    )
    return Table(caption, _columns(widths), rows, data, long=True)


def _value(name: str, value: str) -> str:
    if not value:
        return grid.ABSENT
    if name == SOURCE:
        return code(value[:_HASH_DIGITS])
    return code(value) if name == "flags" else literal(value)


def gaps(survey: Survey) -> Table:
    data = require(survey.gaps, "all the runs have the same schemes, operations and variants")
    rows: list[Row] = []
    alike = groupby(records(data), lambda row: (row["machine"], row["kind"], row["reason"]))
    for (machine, kind, reason), members in alike:
        lacking = [grid.name_cell(row["name"]) for row in members]
        # A compiler's message can fill pages.
        brief = reason if len(reason) <= _MOST_REASON else f"{reason[:_MOST_REASON]}..."
        rows.append([machine, kind + "s" * (len(lacking) > 1), ", ".join(lacking), literal(brief)])
    widths = {"": 0.04, "Lacks": 0.13, "Names": 0.48, "Reason": 0.35}
    caption = "What a run lacks that another has, or that it was asked for."
    return Table(caption, _columns(widths), rows, data, long=True)


def noise(survey: Survey) -> Table:
    data = require(survey.twins, "no run measures a twin beside its original")
    rows: list[Row] = []
    for machine in survey.machines:
        found = [
            [
                str(row["cells"]),
                grid.ABSENT if pd.isna(row["false_alarm_rate"]) else str(row["false_alarms"]),
                percent(row["median_half_width"], 2),
                percent(row["noise_floor"], 2),
            ]
            for row in records(where(data, machine=machine.label, twin="all"))
        ]
        rows.append([machine.label, *(found[0] if found else [grid.ABSENT] * 4)])
    headings = ("Cells", "False alarms", "Median half-width", "Noise floor")
    caption = (
        "The control on each machine: all its twins against their originals. A false alarm is a "
        "verdict of faster or slower. The half-width is that of the speedup's 95% interval, and "
        "the noise floor is the 95th percentile of the speedup's distance from 1×."
    )
    return Table(caption, [Column("Machine", left=True), *map(Column, headings)], rows, data)


def _columns(widths: dict[str, float]) -> list[Column]:
    return [Column(heading, width=width) for heading, width in widths.items()]
