"""How many processes a wanted precision needs."""

import math
from collections.abc import Callable

from scipy import special

FIRST_STAGE = 10
# The variance is taken to be as high as its one-sided 90% confidence limit.
_CONFIDENCE = 0.9
# An estimate from a few processes may be far too high, so no stage more than triples them.
_FASTEST_GROWTH = 3


def processes_wanted(done: int, half_width: Callable[[int], float], precision: float) -> int:
    """Returns how many processes to have in all. It is `done` or less when they are enough.

    `half_width(n)` is that of the widest 95% interval from the first n processes, as a fraction
    like `precision`; NaN if there is none yet.

    Stopping at the first narrow interval would favour runs whose variance is low by luck, and
    cover too little. So it looks only at the end of a stage, and sizes the next from the variance.
    """
    stage = FIRST_STAGE
    while stage <= done:
        width = half_width(stage)
        if math.isnan(width):
            stage += FIRST_STAGE
            continue
        caution = (stage - 1) / special.chdtri(stage - 1, _CONFIDENCE)
        needed = math.ceil(min(caution * (width / precision) ** 2, _FASTEST_GROWTH) * stage)
        if needed <= stage or (stage > FIRST_STAGE and width <= precision):
            break
        stage = needed
    return stage
