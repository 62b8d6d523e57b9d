"""The files that each exhibit becomes."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from pqbench.errors import Unavailable
from pqbench.files import write_atomically
from pqbench.registry import STUDY
from pqbench.report.chart import (
    PAGE_WIDTH,
    Chart,
    NoPgf,
    fit_text,
    house_style,
    to_pdf,
    to_pgf,
    to_svg,
)
from pqbench.report.index import Exhibit, write_index
from pqbench.report.latex import figure_float, longtable, table_float
from pqbench.report.table import Table, to_csv

_SUFFIXES = ("pdf", "svg", "pgf", "csv", "tex")

# The content of each file, by suffix.
Files = dict[str, bytes | str]
Source = TypeVar("Source")


def write_files(
    figures: Mapping[str, Callable[[Source], Chart]],
    tables: Mapping[str, Callable[[Source], Table]],
    source: Source,
    folder: Path,
    *,
    pgf: bool = False,
    experiment: str = STUDY,
    width: float = PAGE_WIDTH,
) -> list[Exhibit]:
    """Makes each figure and table from `source`, writes it into `folder`, and returns the index."""
    made = [_figure(name, partial(make, source), pgf, width) for name, make in figures.items()]
    made += [_table(name, partial(make, source)) for name, make in tables.items()]
    for exhibit, files in made:
        for suffix in _SUFFIXES:
            path = folder / f"{exhibit.name}.{suffix}"
            if suffix in files:
                write_atomically(path, files[suffix])
            else:
                # An earlier run's file would pass for this one's.
                path.unlink(missing_ok=True)
    exhibits = [exhibit for exhibit, _ in made]
    write_index(exhibits, folder, experiment)
    return exhibits


def _figure(name: str, make: Callable[[], Chart], pgf: bool, width: float) -> tuple[Exhibit, Files]:
    with house_style(name, width):
        try:
            chart = make()
        except Unavailable as reason:
            return Exhibit(name, "figure", "", missing=str(reason)), {}
        fit_text(chart.figure)
        exhibit = Exhibit(name, "figure", chart.caption)
        files: Files = {"pdf": to_pdf(chart.figure), "svg": to_svg(chart.figure)}
        if pgf:
            try:
                files["pgf"] = to_pgf(chart.figure)
            except NoPgf as reason:
                logging.getLogger(__name__).warning("%s.pgf was not written: %s", name, reason)
    return exhibit, files | {"csv": to_csv(chart.data), "tex": figure_float(exhibit)}


def _table(name: str, make: Callable[[], Table]) -> tuple[Exhibit, Files]:
    try:
        table = make()
    except Unavailable as reason:
        return Exhibit(name, "table", "", missing=str(reason)), {}
    exhibit = Exhibit(name, "table", table.full_caption, html=table.html())
    exhibit = replace(exhibit, longtable=longtable(exhibit, table))
    return exhibit, {"csv": to_csv(table.data), "tex": table_float(exhibit, table)}
