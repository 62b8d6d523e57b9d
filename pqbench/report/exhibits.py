"""Figures and tables, each usable alone. A new one is a function, and an entry in catalogue.py."""

from pathlib import Path
from typing import TYPE_CHECKING

from pqbench.report.index import Exhibit, read_exhibits

if TYPE_CHECKING:
    from pqbench.analysis.results import Results

__all__ = ["Exhibit", "read_exhibits", "write_exhibits"]


def write_exhibits(results: "Results", folder: Path, *, pgf: bool = False) -> list[Exhibit]:
    """Writes every figure and table that the run can have, and their index."""
    # Imported late, so that reading the index does not pay for matplotlib.
    from pqbench.experiments.study.figures import write_catalogue

    return write_catalogue(results, folder, pgf=pgf)
