"""How much each cell slows while another thread is busy on its core."""

import numpy as np
import pandas as pd

from pqbench.analysis.cells import Cells, at_usual_clock, by_process, has_mean, rows_by_cell
from pqbench.analysis.results import Row, table
from pqbench.records.run import Run
from pqbench.stats.centres import replicates
from pqbench.stats.ratios import location
from pqbench.stats.verdicts import MIN_PROCESSES


def sharing(run: Run, cells: Cells) -> pd.DataFrame:
    """Returns each quiet cell's time on a shared core over its time on a quiet one.

    It leaves out means, whose shared samples had other inputs; and cells that fewer than 5
    processes saw on a shared core.
    """
    if not run.quiet_reading:
        return table("sharing")
    rows: list[Row] = []
    usual = run.trusted & ~run.marked("single") & ~run.marked("planted")
    for key, every in rows_by_cell(run, usual).items():
        shared = every[run.readings(every).is_shared(run.quiet_reading)]
        processes = np.unique(run.raw["process"].to_numpy()[shared]).size
        if processes >= MIN_PROCESSES and key in cells and cells[key].quiet and not has_mean(key):
            times = by_process(run, shared, at_usual_clock(run, shared) / cells[key].centre)
            found = location(replicates(list(times.values()), "middle", key.operation))
            figures = {"slowdown": found.estimate, "low": found.low, "high": found.high}
            rows.append(key._asdict() | figures | {"samples": shared.size, "processes": processes})
    return table("sharing", rows)
