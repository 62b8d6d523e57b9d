"""Centres of very many processes at once, from all their samples in one array."""

import math

import numpy as np
from numpy.typing import NDArray

from pqbench.stats.centres import Centre, Replicates
from pqbench.stats.inputs import Floats

Sizes = NDArray[np.intp]


def ragged_replicates(samples: Floats, sizes: Sizes, centre: Centre) -> Replicates | None:
    """As `replicates`, where process i has the next sizes[i] samples. None if one centres on 0."""
    ends, halves = sizes.cumsum(), sizes // 2
    centres = _centres(samples, ends - sizes, sizes, centre)
    if centres.min() <= 0:
        return None
    early, late = (_centres(samples, at, halves, centre) for at in (ends - sizes, ends - halves))
    shifts = np.full(sizes.size, np.nan)
    known = (early > 0) & (late > 0)
    shifts[known] = np.log(late[known] / early[known])
    return Replicates(np.log(centres), shifts)


def _centres(samples: Floats, starts: Sizes, sizes: Sizes, centre: Centre) -> Floats:
    """Zero for an empty slice. Slices of one size are summed up together."""
    centres = np.zeros(sizes.size)
    for size in filter(None, np.unique(sizes).tolist()):
        chosen = sizes == size
        rows = np.lib.stride_tricks.sliding_window_view(samples, size)[starts[chosen]]
        centres[chosen] = rows.mean(axis=1) if centre == "mean" else _middle_means(rows)
    return centres


def _middle_means(rows: Floats) -> Floats:
    start, stop = 3 * rows.shape[1] / 8, 5 * rows.shape[1] / 8
    first, last = math.floor(start), math.ceil(stop)
    rows.sort(axis=1)
    outside = (start - first) * rows[:, first] + (last - stop) * rows[:, last - 1]
    return np.asarray((rows[:, first:last].sum(axis=1) - outside) / (stop - start))
