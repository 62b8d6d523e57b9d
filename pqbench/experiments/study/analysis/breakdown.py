"""Where the time of a whole call goes."""

import pandas as pd

from pqbench.analysis.cells import distinct
from pqbench.analysis.results import Row, table
from pqbench.schemes import SCHEMES


def breakdown(centres: pd.DataFrame) -> pd.DataFrame:
    """Only calls with every part measured: else the remainder would hide the missing ones."""
    rows: list[Row] = []
    for scheme in distinct(centres["scheme"]):
        calls = SCHEMES[scheme].parts if scheme in SCHEMES else {}
        of_scheme = centres[centres["scheme"] == scheme]
        for variant in distinct(of_scheme["variant"]):
            own = of_scheme[of_scheme["variant"] == variant]
            times = dict(zip(own["operation"], own["centre"], strict=True))
            for call, counts in calls.items():
                if not {call, *counts} <= times.keys():
                    continue
                parts = [(op, counts[op], counts[op] * times[op]) for op in times if op in counts]
                parts.append(("remainder", 1, times[call] - sum(time for _, _, time in parts)))
                names = {"scheme": scheme, "variant": variant, "call": call}
                rows += [
                    names | {"part": part, "count": n, "time": time, "share": time / times[call]}
                    for part, n, time in parts
                ]
    return table("breakdown", rows)
