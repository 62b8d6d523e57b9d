"""The table of a call whose input decides its work, such as signing."""

import math
from collections.abc import Callable

from pqbench.analysis.cells import mean_rate
from pqbench.analysis.results import Results
from pqbench.report import grid, selection
from pqbench.report.selection import keyed, names, where
from pqbench.report.table import Column, Row, Section, Table
from pqbench.report.text import significant
from pqbench.schemes import describe

_LINE = {"fixed": "Fixed", "each": "Each"}
_SPREAD = {"mean": "Mean", "median": "Median", "p99": "99th pct.", "longest": "Longest"}


def tails(results: Results) -> Table:
    data = selection.require(results.tails, "the run has no call whose work depends on its input")
    operation = describe(data["scheme"].iloc[0], data["operation"].iloc[0])
    microseconds = 1e6 / mean_rate(results.processes)
    rows: list[Row] = []
    for scheme in names(data, "scheme"):
        block = where(data, scheme=scheme, operation=operation.name)
        found = keyed(block, "variant")
        rows.append(Section(f"{grid.scheme_cell(scheme)}, {block['samples'].min():,} calls each"))
        for variant in selection.contenders(results, block):
            row = found[variant,]
            counts = [_known(row["mean_stratum"]), _known(row["highest_stratum"], "{:.0f}".format)]
            times = (_known(row[column] * microseconds) for column in _LINE | _SPREAD)
            rows.append([grid.name_cell(variant), *counts, *times])
    groups = {
        operation.stratum.capitalize(): ("Mean", "Most"),
        "Cost in µs": tuple(_LINE.values()),
        "Time of a call in µs": tuple(_SPREAD.values()),
    }
    columns = [Column(heading, group=group) for group in groups for heading in groups[group]]
    caption = (
        f"The cost of {operation.description}, pooled over processes. A line through the median "
        f"times gives the fixed cost, and that of each of the {operation.stratum}. These are point "
        "estimates, and the longest call may include an interrupt. A dash stands where the "
        f"{operation.stratum} are unknown. The CSV file has every variant, in {results.unit}."
    )
    return Table(caption, [Column("Variant", left=True), *columns], rows, data)


def _known(value: float, write: Callable[[float], str] = significant) -> str:
    return grid.ABSENT if math.isnan(value) else write(value)
