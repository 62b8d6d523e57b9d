"""What the tables share: named rows, groups of columns, and the cells of a speedup."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from pqbench.analysis.quiet import NOT_QUIET
from pqbench.report.selection import DIFFERENT, Record, keyed, names, shorten
from pqbench.report.table import Cell, Column
from pqbench.report.text import code, interval, literal, percent, times

ABSENT = "–"
# For each heading in a group of columns: its cell, from the group's row of results.
CellMakers = Mapping[str, Callable[[Record], Cell | str]]


def name_cell(name: str) -> str:
    return code(shorten(name))


def scheme_cell(scheme: str) -> str:
    return literal(shorten(scheme))


def warnings(*rows: Record) -> tuple[str, ...]:
    return tuple(literal(warning) for row in rows for warning in row["warnings"])


def sample_warnings(row: Record) -> tuple[str, ...]:
    """Those of a row's warnings that say why it is not from quiet samples."""
    return tuple(each for each in warnings(row) if each.startswith(NOT_QUIET))


def ratio(row: Record) -> str:
    text = times(row["speedup"])
    return text if row["verdict"] in DIFFERENT else f"({text})"


def noted_ratio(row: Record) -> Cell:
    return Cell(ratio(row), warnings(row))


def bounds(row: Record) -> str:
    return interval(row["low"], row["high"])


def half_width(estimate: float, low: float, high: float) -> str:
    """As a percentage, without its sign."""
    return percent((high - low) / 2 / estimate).removesuffix("%")


def grouped_columns(
    groups: Sequence[str], headings: Sequence[str], first: str = "Operation"
) -> list[Column]:
    grouped = (Column(heading, group=group) for group in groups for heading in headings)
    return [Column(first, left=True), *grouped]


def named_rows(
    data: pd.DataFrame,
    down: str,
    across: str,
    groups: Sequence[str],
    cells: CellMakers,
    label: Callable[[str], str] = name_cell,
) -> list[list[Cell | str]]:
    """A row for each value in the column `down`, and cells for each of `groups` in `across`."""
    found = keyed(data, down, across)

    def group_cells(row: Record | None) -> list[Cell | str]:
        return [cell(row) if row else ABSENT for cell in cells.values()]

    return [
        [label(name), *(c for group in groups for c in group_cells(found.get((name, group))))]
        for name in names(data, down)
    ]


def operation_rows(
    data: pd.DataFrame, across: str, groups: Sequence[str], cells: CellMakers
) -> list[list[Cell | str]]:
    return named_rows(data, "operation", across, groups, cells)


def by_scheme(data: pd.DataFrame, cells: CellMakers) -> tuple[list[Column], list[list[Cell | str]]]:
    schemes = names(data, "scheme")
    columns = grouped_columns(list(map(scheme_cell, schemes)), list(cells))
    return columns, operation_rows(data, "scheme", schemes, cells)
