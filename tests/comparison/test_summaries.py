"""Folders of files that hold medians or means in place of samples."""

import numpy as np
import pytest
from timing_files import aggregate, google, repetition, save

import pqbench


def runs(folder, kinds, scale=1.0):
    """Skewed times, whose mean is 7% above their median."""
    rng = np.random.default_rng(list(folder.name.encode()))
    for run, kind in enumerate(kinds):
        times = scale * rng.lognormal(0, 0.002) * (1 + np.linspace(0, 1, 21) ** 2)
        if kind == "samples":
            rows = [repetition("f", time) for time in times.tolist()]
        else:
            rows = [aggregate("f", kind, float(getattr(np, kind)(times)))]
        save(folder / f"{run}.json", google(*rows))
    return folder


def compare(tmp_path, old, new, scale=1.0):
    sides = runs(tmp_path / "old", old), runs(tmp_path / "new", new, scale)
    found = pqbench.compare(*sides, fail_if_slower=1)
    (row,) = found.comparisons.itertuples()
    return row, found.gate


@pytest.mark.parametrize("kind", ["median", "mean"])
@pytest.mark.parametrize(
    ("files", "scale", "verdict"), [(5, 1.1, "slower"), (5, 1, "same"), (4, 1.1, "untestable")]
)
def test_like_summaries_are_each_a_process(tmp_path, kind, files, scale, verdict):
    row, gate = compare(tmp_path, [kind] * 5, [kind] * files, scale)
    assert (row.verdict, gate.passed) == (verdict, verdict == "same")
    assert np.isnan(row.cliffs_delta) and f"The files hold {kind}s, not samples." in row.warnings


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["median"] * 6, ["mean"] * 6),
        (["samples"] * 6, ["mean"] * 6),
        (["samples", "mean"] * 3, ["samples", "mean"] * 3),
    ],
)
def test_unlike_summaries_get_no_verdict(tmp_path, old, new):
    row, gate = compare(tmp_path, old, new)
    assert row.verdict == "untestable" and "Record every file in one way" in row.warnings[0]
    assert not any("would narrow" in warning for warning in row.warnings)
    assert not (gate.passed or gate.regressions)


def test_samples_that_meet_means_are_averaged(tmp_path):
    row, _ = compare(tmp_path, ["samples"], ["mean"])
    assert row.speedup == pytest.approx(1, abs=0.01)
