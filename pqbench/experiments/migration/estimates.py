"""From samples to times in seconds and their intervals, for the experiments on migration."""

from collections.abc import Iterable

import numpy as np

from pqbench.analysis.cells import mean_rate, split_cells
from pqbench.analysis.quiet import SHARED
from pqbench.records.migration import SLOW_SECONDS
from pqbench.records.run import Run
from pqbench.stats.centres import Replicates
from pqbench.stats.inputs import Floats
from pqbench.stats.ratios import location
from pqbench.stats.verdicts import MIN_PROCESSES

# Scheme, variant and operation.
Key = tuple[str, str, str]


class Seconds(dict[Key, list[Floats]]):
    """Each cell's samples in seconds, an array for each process; all have the same processes."""

    def __init__(self, run: Run, by_mean: bool = False) -> None:
        """They are the quiet ones where there are enough. `by_mean`: means sum up every cell."""
        cells = split_cells(run, by_mean=lambda _: by_mean)
        # A cycle counter's rate follows the clock, so each process measures its own.
        rates = {each.index: each.timer.rate_hz for each in run.processes}
        # A slow search for a key is disturbed the more often the longer it takes, so all count.
        searches = {
            key
            for key, cell in cells.items()
            if key.operation == "keygen" and cell.median > SLOW_SECONDS * mean_rate(run.processes)
        }
        quiet = [
            set(cell.processes) for key, cell in cells.items() if cell.quiet and key not in searches
        ]
        shared = set.intersection(*quiet) if quiet else set()
        has_enough = len(shared) >= MIN_PROCESSES
        # For each cell that is not from quiet samples: why, unless the run has no probes at all.
        self.warnings: dict[Key, list[str]] = {}
        self.quiet: set[Key] = set()
        for found, cell in cells.items():
            key = (found.scheme, found.variant, found.operation)
            if found in searches:
                cell = cell.whole or cell
            elif cell.quiet and has_enough:
                self.quiet.add(key)
            elif cell.quiet or cell.warning:
                cell, self.warnings[key] = cell.whole or cell, [cell.warning or SHARED]
            indices = [index for index in cell.processes if index in shared or not has_enough]
            self[key] = [cell.processes[index] / rates[index] for index in indices]

    def warnings_of(self, *keys: Key) -> list[str]:
        """Returns the warnings that a result from these cells needs, each once."""
        return list(dict.fromkeys(each for key in keys for each in self.warnings.get(key, ())))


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


def without_baseline(warnings: list[str]) -> dict[str, object]:
    """The columns of a ratio, for a row that has nothing to be compared with."""
    unknown = dict.fromkeys(("speedup", "low", "high", "p", "p_holm"), np.nan)
    return {**unknown, "baseline": "", "verdict": "", "warnings": warnings}
