"""Public files, as their tools wrote them, give the answers that their README lists."""

import numpy as np
import pytest
from commands import SHARED
from timing_files import read

import pqbench

FILES = SHARED / "timing-files"
pytestmark = pytest.mark.skipif(not FILES.is_dir(), reason="there is no ../shared/timing-files")


def rows(baseline, candidate=None):
    found = pqbench.compare(FILES / baseline, FILES / (candidate or baseline))
    return found.comparisons.set_index("operation")


def test_google_benchmark():
    row = rows("google-benchmark/repetitions.json").loc["BM_fib/10"]
    assert (row.baseline_samples, round(row.baseline_mean, 1), row.unit) == (3, 26.4, "ns")
    summaries = rows("google-benchmark/aggregates-only.json")
    assert list(summaries.verdict) == ["untestable"] * 9
    assert summaries.cliffs_delta.isna().all()


def test_hyperfine():
    found = rows("hyperfine/two-commands.json")
    assert list(found.baseline_samples) == list(found.processes) == [3, 3]


def test_criterion():
    current, old = rows("criterion/current"), rows("criterion/old")
    assert current.baseline_median["fib 20"] == pytest.approx(18_204, abs=1)
    assert old.baseline_median["Fibonacci/Iterative"] == pytest.approx(4.67, abs=0.005)


def test_pyperf():
    row = rows("pyperf/telco.json").loc["telco"]
    assert (row.baseline_samples, row.processes) == (120, 40)
    with pytest.raises(ValueError, match="not a timing"):
        rows("pyperf/memory.json")


def test_supercop():
    (deltas,) = read(FILES / "supercop/deltas.data").values()
    assert (deltas.values.size, deltas.values[0], deltas.unit) == (8, 34_000, "cycles")
    medians = rows("supercop/medians-ref.data", "supercop/medians-avx2.data")
    assert list(medians.index) == ["keypair", "enc", "dec"]
    assert np.allclose(medians.speedup, [4.0, 3.64, 4.43], atol=0.01)
    assert set(medians.verdict) == {"untestable"}


def test_pq_crystals():
    found = rows("pq-crystals/speed768-ref.txt", "pq-crystals/speed768-avx2.txt")
    assert found.speedup["NTT"] == pytest.approx(6246 / 150)
    assert list(found.verdict) == ["untestable"] * 24


def test_liboqs():
    row = rows("liboqs/ml-kem-768.log").loc["keygen"]
    assert (row.baseline_median, row.unit, row.verdict) == (24_654, "ticks", "untestable")
