"""Tables that sum up: the ladder's steps, the control, and the published study."""

import pandas as pd

from pqbench.analysis import published
from pqbench.analysis.results import Results
from pqbench.errors import Unavailable
from pqbench.report import grid, selection
from pqbench.report.selection import Record, names, records, where
from pqbench.report.table import Column, Row, Section, Table
from pqbench.report.text import code, percent, significant, span, times, to_plain
from pqbench.variants import BASELINE, X86_64

_VERDICTS = ("faster", "slower", "same", "inconclusive", "untestable")
_GROUPS = {
    "inner": "inner scheme",
    "whole": "whole calls",
    "prepared": "with prepared keys",
    "kem": ", ".join(map(code, published.WHOLE_CALLS)),
    "all": "all operations",
}


def steps(results: Results) -> Table:
    blocks = {
        step: where(results.overview, baseline=step.baseline, candidate=step.candidate)
        for step in selection.measured_steps(results)
    }
    data = pd.concat(blocks.values()) if blocks else pd.DataFrame()
    selection.require(data, selection.NO_STEPS)
    verdicts = [verdict for verdict in _VERDICTS if data[verdict].any()]
    rows: list[Row] = []
    for step, block in blocks.items():
        rows.append(Section(f"{code(step.baseline)} to {code(step.candidate)}: {step.isolates}"))
        rows += [_group_row(row, verdicts) for row in records(block)]
    columns = [Column("Group", left=True), *map(Column, ("Cells", "Mean", "95% CI", "Range"))]
    columns += [Column(verdict, group="Verdicts") for verdict in verdicts]
    caption = (
        "Speedup of each step of the ladder, by group of operations. A cell is one operation in "
        "one parameter set; the mean is geometric, with its interval (CI), and the range is over "
        "cells. A verdict is a group's direction only if every tested cell has it."
    )
    return Table(caption, [*columns, Column("Direction", left=True)], rows, data)


def ladder(results: Results) -> Table:
    """The ladder in a line for each variant."""
    family = selection.family(results)
    data = where(results.overview, group=family.calls_group)
    means = selection.keyed(data, "baseline", "candidate")
    calls = ", ".join(
        map(code, names(where(results.centres, operation=family.whole_calls), "operation"))
    )
    steps = [s for s in results.roster.steps if (s.baseline, s.candidate) in means]
    if not steps:
        raise Unavailable("the run has whole calls of no two neighbours on the ladder")

    def mean_cells(row: Record | None) -> list[str]:
        return [times(row["geomean"]), grid.bounds(row)] if row else [grid.ABSENT] * 2

    rows: list[Row] = [
        [
            f"{code(step.baseline)} to {code(step.candidate)}",
            step.isolates,
            *mean_cells(means[step.baseline, step.candidate]),
            *mean_cells(means.get((BASELINE, step.candidate))),
        ]
        for step in steps
    ]
    columns = [Column("Step", left=True), Column("What it adds", left=True)]
    groups = ("This step", f"Over {code(BASELINE)}")
    columns += [Column(heading, group=g) for g in groups for heading in ("Speedup", "95% CI")]
    caption = (
        f"The ladder on whole calls: geometric means over {calls} and the parameter "
        "sets, with 95% intervals over processes (CI)."
    )
    return Table(caption, columns, rows, data)


def _group_row(row: Record, verdicts: list[str]) -> Row:
    return [
        _GROUPS.get(row["group"]) or row["group"],
        str(row["cells"]),
        times(row["geomean"]),
        grid.bounds(row),
        span(row["lowest"], row["highest"]),
        *(str(row[verdict]) for verdict in verdicts),
        row["direction"],
    ]


def twins(results: Results) -> Table:
    data = selection.require(results.twins, selection.NO_TWINS)
    columns = [Column("Twin", left=True), Column("Cells")]
    columns += [Column(h, group="Corrected") for h in ("Verdicts", "Pooled test")]
    columns += [Column(h, group="Uncorrected") for h in ("Our test", "Pooled test")]
    columns += [Column("Half-width"), Column("Noise floor"), Column("Largest")]
    counts = (
        "cells",
        "false_alarms",
        "corrected_pooled_false_alarms",
        "uncorrected_false_alarms",
        "pooled_false_alarms",
    )
    rows: list[Row] = [
        [
            "all twins" if row["twin"] == "all" else grid.name_cell(row["twin"]),
            *(str(row[name]) for name in counts),
            *(
                percent(row[name], 2)
                for name in ("median_half_width", "noise_floor", "largest_gap")
            ),
        ]
        for row in records(data)
    ]
    caption = (
        "False alarms between each twin and its original, with Holm's correction and without, by "
        "our test over processes and by the Mann-Whitney test on pooled samples. A verdict also "
        "needs a difference of 1%. The half-width is the median over 95% intervals. The noise "
        "floor is the 95th percentile of the speedup's distance from 1×, and the last column its "
        "largest."
    )
    return Table(caption, columns, rows, data)


def replication(results: Results) -> Table:
    baseline, candidate = results.roster.as_published
    if (baseline, candidate) in selection.pairs(results.overview):
        reason = "the run measures none of the published study's operations"
    else:
        reason = selection.why_not_compared(results, baseline, candidate)
    data = selection.require(results.replication, reason)
    columns, rows = grid.by_scheme(
        data,
        {
            "Study": lambda row: f"{row['published']}×",
            "Here": lambda row: times(row["speedup"]),
            "95% CI": grid.bounds,
            "Ratio": lambda row: significant(row["ratio"]),
        },
    )
    caption = (
        f"Speedup of {code(candidate)} over {code(baseline)}, and its counterpart in the study, "
        "with our 95% bootstrap interval (CI) and the ratio of ours to theirs. The study timed "
        "other code, with another method, so the ratio is no test of either result."
    )
    if results.roster.platform.architecture != X86_64:
        caption += " Its figures are also another platform's: x86."
    return Table(caption, columns, rows, data)


def claims(results: Results) -> Table:
    data = selection.require(results.claims, "no claim was assessed")
    widths = {"Claim": 0.22, "Rule": 0.31, "Outcome": 0.14, "Evidence": 0.33}
    columns = [Column(heading, width=width) for heading, width in widths.items()]
    rows: list[Row] = [
        [row["claim"], row["rule"], row["finding"], row["evidence"]] for row in records(data)
    ]
    caption = "The published study's claims, each with the rule applied to this run's data."
    return Table(caption, columns, rows, data.map(_plain))


def main_claims(results: Results) -> Table:
    data = selection.require(results.claims[results.claims["is_main"]], "no claim was assessed")
    widths = {"The study's claim": 0.33, "Outcome": 0.2, "On this machine": 0.47}
    columns = [Column(heading, width=width) for heading, width in widths.items()]
    rows: list[Row] = [[row["claim"], row["finding"], row["evidence"]] for row in records(data)]
    caption = "The published study's main claims."
    if len(results.close_replication):
        caption += " Speedups are judged on PQClean's code, and explanations on ours."
    caption += " The supplement has each rule, and the other claims."
    return Table(caption, columns, rows, data.map(_plain))


def _plain(value: object) -> object:
    return to_plain(value) if isinstance(value, str) else value
