"""From samples to times in seconds and their intervals, for the experiments on migration."""

from collections.abc import Iterable

import numpy as np

from pqbench.records.run import Run
from pqbench.stats.centres import Replicates
from pqbench.stats.inputs import Floats
from pqbench.stats.ratios import location
from pqbench.stats.verdicts import MIN_PROCESSES

# Scheme, variant and operation.
Key = tuple[str, str, str]


def seconds_by_process(run: Run) -> dict[Key, list[Floats]]:
    """Each cell's samples, in the order of measuring."""
    cells: dict[Key, list[Floats]] = {}
    groups = run.samples.groupby(["scheme", "variant", "operation", "process"], observed=True)
    # A cycle counter's rate follows the clock, so each process measures its own.
    rates: dict[object, float] = {each.index: each.timer.rate_hz for each in run.processes}
    for (scheme, variant, operation, process), rows in groups:
        values = rows["value"].to_numpy() / rates[process]
        cells.setdefault((str(scheme), str(variant), str(operation)), []).append(values)
    return cells


def one_each(values: Iterable[float]) -> Replicates:
    """From one figure for each process."""
    logs = np.log(np.fromiter(values, float))
    return Replicates(logs, np.full(logs.size, np.nan))


def located(name: str, values: Replicates) -> dict[str, float]:
    """The columns NAME, NAME_low and NAME_high. Too few processes give no interval."""
    columns = dict.fromkeys((name, f"{name}_low", f"{name}_high"), np.nan)
    if len(values) < MIN_PROCESSES:
        return columns | ({name: float(np.exp(values.logs.mean()))} if len(values) else {})
    found = location(values)
    return dict(zip(columns, (found.estimate, found.low, found.high), strict=True))
