"""Tables of ratios: between machines, and up each machine's ladder."""

import pandas as pd

from pqbench.analysis.families import FAMILIES
from pqbench.analysis.machines import Survey
from pqbench.report import grid
from pqbench.report.paper.phrases import count, duration
from pqbench.report.selection import (
    Record,
    keyed,
    names,
    records,
    require,
    where,
)
from pqbench.report.table import Cell, Column, Row, Section, Table
from pqbench.report.text import code, span, times

_VERDICTS = ("faster", "slower", "same", "inconclusive", "untestable")
_NO_VARIANT = "no other machine measures an operation in the same variant as the first"
_NO_STEPS = "no run measures two neighbours on the ladder of variants"
_IN_CSV = "The CSV file has every operation."


def best(survey: Survey) -> Table:
    data = require(survey.best, "no other machine measures an operation that the first does")
    first = survey.machines[0].label
    rows: list[Row] = []
    for label in names(data, "machine"):
        rows.append(Section(f"{label} against {first}"))
        rows += [
            [
                *_task(row),
                *(grid.name_cell(row["baseline_variant"]), duration(row["baseline_seconds"])),
                *(grid.name_cell(row["variant"]), duration(row["seconds"])),
                *_ratio(row),
            ]
            for row in records(where(data[data["headline"]], machine=label))
        ]
    headings = ("Scheme", "Operation", f"Best on {first}", "Time", "Other's best", "Time")
    columns = [Column(heading, left=heading != "Time") for heading in headings]
    caption = (
        f"The cross-platform ratio, with each machine at its best. {_meaning(first)} {_IN_CSV}"
    )
    return Table(caption, [*columns, *_RATIO_COLUMNS], rows, data)


def same_cells(survey: Survey) -> Table:
    data = require(survey.same, _NO_VARIANT)
    first = survey.machines[0]
    shown = data[data["headline"]]
    ours = shown[~shown["variant"].isin(first.roster.peers)]
    rows: list[Row] = []
    for (label, variant), part in (shown if ours.empty else ours).groupby(
        ["machine", "variant"], sort=False
    ):
        rows.append(Section(f"{grid.name_cell(str(variant))}: {label} against {first.label}"))
        rows += [
            [*_task(row), duration(row["baseline_seconds"]), duration(row["seconds"]), *_ratio(row)]
            for row in records(part)
        ]
    columns = [Column("Scheme", left=True), Column("Operation", left=True)]
    columns += [Column(f"Time on {first.label}"), Column("Other's time"), *_RATIO_COLUMNS]
    caption = (
        f"The same variant on two machines. {_meaning(first.label)} The CSV file has every "
        "operation of every variant and peer that both runs have."
    )
    return Table(caption, columns, rows, data, long=True)


def same_means(survey: Survey) -> Table:
    data = require(survey.same_means, _NO_VARIANT)
    first = survey.machines[0].label
    verdicts = [verdict for verdict in _VERDICTS if data[verdict].any()]
    rows: list[Row] = []
    for (label, family), part in data.groupby(["machine", "family"], sort=False):
        rows.append(Section(f"{FAMILIES[str(family)].title}: {label} against {first}"))
        rows += [
            [
                *(grid.name_cell(row["variant"]), str(row["cells"]), *_mean(row)),
                span(row["lowest"], row["highest"]),
                *(str(row[verdict]) for verdict in verdicts),
            ]
            for row in records(part)
        ]
    columns = [Column("Variant", left=True), *map(Column, ("Cells", "Mean", "95% CI", "Range"))]
    columns += [Column(verdict, group="Verdicts") for verdict in verdicts]
    caption = f"The same variant on two machines: geometric means over cells. {_meaning(first)}"
    return Table(caption, columns, rows, data)


def steps(survey: Survey) -> Table:
    parts = [part for part in (survey.steps, survey.gains) if not part.empty]
    data = require(pd.concat(parts) if parts else survey.steps, _NO_STEPS)
    data = data.drop_duplicates(["machine", "family", "baseline", "candidate"])
    labels = [m.label for m in survey.machines if m.label in names(data, "machine")]
    rows: list[Row] = []
    for family in names(data, "family"):
        part = where(data, family=family)
        found = keyed(part, "baseline", "candidate", "machine")
        sizes = " or ".join(count(int(size), "cell") for size in sorted(set(part["cells"])))
        rows.append(Section(f"{FAMILIES[family].title}, over {sizes}"))
        for pair in dict.fromkeys(key[:2] for key in found):
            means = (found.get((*pair, label)) for label in labels)
            cells = [_mean(row) if row else [grid.ABSENT] * 2 for row in means]
            rows.append([" to ".join(map(code, pair)), *(text for two in cells for text in two)])
    caption = (
        "Each machine's ladder: the speedup of each step, and then of the top rung over `o3`. The "
        "means are geometric, with 95% intervals over processes (CI)."
    )
    if any(grid.ABSENT in row for row in rows if not isinstance(row, Section)):
        caption += " A dash marks a step that the run lacks."
    if (data.groupby("family")["cells"].nunique() > 1).any():
        caption += " The runs have too little in common for these means to be over the same cells."
    return Table(caption, grid.grouped_columns(labels, ("Speedup", "95% CI"), "Step"), rows, data)


_RATIO_COLUMNS = (Column("Ratio"), Column("95% CI"), Column("Verdict", left=True))


def _meaning(first: str) -> str:
    return (
        f"A ratio is the time on {first} over the time on the other machine, so above 1× the "
        "other is the faster. Its 95% interval (CI) is unpaired."
    )


def _task(row: Record) -> list[str]:
    return [grid.scheme_cell(row["scheme"]), grid.name_cell(row["operation"])]


def _ratio(row: Record) -> list[Cell | str]:
    return [times(row["speedup"]), grid.bounds(row), Cell(row["verdict"], grid.warnings(row))]


def _mean(row: Record) -> list[str]:
    return [times(row["geomean"]), grid.bounds(row)]
