"""What the tables of several machines share."""

from collections.abc import Iterable

import pandas as pd

from pqbench.analysis.results import Row

RATIO = "speedup low high verdict p p_holm processes warnings"
SUMMARY = (
    "cells lowest highest geomean low high faster slower same inconclusive untestable direction"
)


def frame(columns: str, rows: Iterable[Row]) -> pd.DataFrame:
    """It has its columns even when it has no rows."""
    return pd.DataFrame(list(rows), columns=columns.split())
