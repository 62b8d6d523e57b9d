from collections import Counter

import pytest

from pqbench.experiments.timeline.measuring import trace
from pqbench.variants import platform_of


def test_scheduling_does_the_same_permutations_in_fewer_steps(toolchain):
    simd = platform_of().simd
    if reason := toolchain.cannot_run(simd):
        pytest.skip(reason)
    names = (f"{simd}-unscheduled", simd)
    plain, scheduled = (list(trace(toolchain.recipe(name, "ML-KEM-768"))) for name in names)
    for rows in (plain, scheduled):
        # ek has 1,184 bytes; each of 9 entries takes 3 blocks, and each of 7 noise polynomials 1.
        work = Counter(row["work"] for row in rows)
        assert work == {"key hash": 9, "seed hash": 1, "matrix": 27, "noise": 7}
        assert len({(row["step"], row["lane"]) for row in rows}) == len(rows)
    assert scheduled[-1]["step"] < plain[-1]["step"]
