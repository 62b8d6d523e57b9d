"""Chooses each cell's quiet samples: by the probes and by pre-emption, never by a sample's time."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

import numpy as np

from pqbench.records.provenance import Process
from pqbench.records.run import Rows, Run
from pqbench.stats.verdicts import MIN_PROCESSES

Key = TypeVar("Key")

NOT_QUIET = "Not from quiet samples: "
SHARED = (
    f"{NOT_QUIET}another thread shared the core in too many processes. That slows portable code "
    "more than SIMD, so ratios change too. Measure again later, or with more processes."
)
PREEMPTED = (
    f"{NOT_QUIET}pre-emption took the CPU away during too many samples, and makes long calls look "
    "longer still. Stop other work, and measure again."
)
TOO_FEW = f"{NOT_QUIET}choosing them needs at least {MIN_PROCESSES} processes."

# A process has enough quiet samples of a cell if this share of them is quiet.
_ENOUGH = 0.25
# A process is used if it has enough of this share of the cells that can be quiet at all.
_MOST_CELLS = 0.9
# Long calls are pre-empted most. Leaving out more than this share of them would bias a mean.
_MOST_LOST_FROM_MEAN = 0.002
# Above this share of pre-empted samples, a warning names pre-emption.
_OFTEN = 0.25


class Choice(NamedTuple):
    """The rows of `raw` that a cell's results come from."""

    rows: Rows
    quiet: bool
    # Why they are all the cell's rows, and not the quiet ones. Empty for a run of format 1.
    warning: str = ""


def choose(
    run: Run, cells: Mapping[Key, Rows], by_mean: Callable[[Key], bool]
) -> dict[Key, Choice]:
    """Returns the choice for each cell. `by_mean` tells the cells that a mean sums up."""
    if run.setup.probes is None:
        return {key: Choice(rows, quiet=False) for key, rows in cells.items()}
    process, preempted = run.raw["process"].to_numpy(), run.marked("preempted")
    quiet_rows, has_enough = {}, {}
    for key, rows in cells.items():
        quiet = rows[run.is_quiet(rows)]
        if by_mean(key) and preempted[rows].mean() > _MOST_LOST_FROM_MEAN:
            continue
        planned = np.bincount(process[rows])
        found = np.bincount(process[quiet], minlength=planned.size)
        enough = np.flatnonzero((found > 0) & (found >= _ENOUGH * planned))
        if enough.size >= MIN_PROCESSES:
            quiet_rows[key], has_enough[key] = quiet, set(enough.tolist())
    # Cells that use the same processes give times that divide to their speedups.
    votes = Counter(index for indices in has_enough.values() for index in indices)
    used = {index for index, count in votes.items() if count >= _MOST_CELLS * len(has_enough)}
    choices = {}
    for key, rows in cells.items():
        own = has_enough.get(key, set())
        if indices := own & used if len(own & used) >= MIN_PROCESSES else own:
            quiet = quiet_rows[key]
            choices[key] = Choice(quiet[np.isin(process[quiet], list(indices))], quiet=True)
        else:
            often = _MOST_LOST_FROM_MEAN if by_mean(key) else _OFTEN
            choices[key] = Choice(rows, False, _why_not(run, bool(preempted[rows].mean() > often)))
    return choices


def quiet_share(processes: Iterable[Process]) -> float:
    """Returns the share of the time for which the core was quiet, or NaN without probes."""
    known = [(p.quiet_share, p.seconds) for p in processes if p.quiet_share is not None]
    if not known:
        return math.nan
    shares, seconds = zip(*known, strict=True)
    return float(np.average(shares, weights=seconds))


def _why_not(run: Run, is_preempted: bool) -> str:
    if is_preempted:
        return PREEMPTED
    if run.setup.probes and run.setup.probes.note:
        return f"{NOT_QUIET}{run.setup.probes.note}, so a shared core would go unnoticed."
    return TOO_FEW if len(run.processes) < MIN_PROCESSES else SHARED
