"""Results from quiet samples: the real sampler and analysis, on a simulated core."""

from dataclasses import replace

import numpy as np
import pytest
from simulated_core import ATTEMPTS, CODE, QUIET_READING, SLOWEST_QUIET, Core, measure

from pqbench.analysis import quiet
from pqbench.analysis.cells import in_common, split_cells
from pqbench.analysis.comparisons import compare
from pqbench.analysis.sharing import sharing
from pqbench.records.probes import Readings, agreed_quiet_reading, learn_quiet_reading
from pqbench.records.provenance import Probes

TRUE_SPEEDUP = CODE["o3"][0] / CODE["avx2"][0]


def row_of(run):
    (row,) = compare(run, [("o3", "avx2")]).to_dict("records")
    return row


@pytest.fixture(scope="module")
def half_shared():
    return measure(Core(spell=0.004), processes=10, rounds=100)


def test_a_core_that_is_shared_half_the_time_gives_the_quiet_cycles(half_shared):
    row = row_of(half_shared)
    assert (row["quiet"], row["cycles_source"], row["unit"]) == (True, "calibrated", "ticks")
    assert row["baseline_cycles"] == pytest.approx(CODE["o3"][0], rel=0.002)
    assert row["speedup"] == pytest.approx(TRUE_SPEEDUP, rel=0.002)
    for kind in ("centre", "cycles"):
        assert row[f"baseline_{kind}"] / row[f"candidate_{kind}"] == pytest.approx(row["speedup"])
    assert 0.1 < quiet.quiet_share(half_shared.processes) < 0.7


def test_disturbed_samples_are_kept_beside_the_planned_ones(half_shared):
    assert len(half_shared.samples) == 10 * 100 * 3 * 2
    assert half_shared.samples["quiet"].all()
    assert len(half_shared.raw) > 1.02 * len(half_shared.samples)


def test_a_slow_sample_between_quiet_probes_counts(half_shared):
    raw = half_shared.raw
    slowed = raw.assign(elapsed=raw["elapsed"] * np.where(raw["variant"] == "avx2", 3, 1))
    row = row_of(replace(half_shared, raw=slowed))
    assert row["quiet"]
    assert row["speedup"] == pytest.approx(TRUE_SPEEDUP / 3, rel=0.002)


def test_the_slowdown_on_a_shared_core_is_a_result(half_shared):
    found = sharing(half_shared, split_cells(half_shared)).set_index("variant")["slowdown"]
    assert dict(found) == pytest.approx({name: slow for name, (_, slow) in CODE.items()}, rel=0.01)


def test_a_core_that_is_always_shared_is_not_taken_for_quiet():
    run = measure(Core(quiet=0), patience=0.05)
    row = row_of(run)
    assert (run.quiet_reading, row["quiet"]) == (None, False)
    assert quiet.SHARED in row["warnings"]
    assert row["speedup"] == pytest.approx(TRUE_SPEEDUP * 1.5 / 1.1, rel=0.01)


def test_waiting_ends_with_the_patience():
    core = Core(quiet=0)
    measure(core, processes=1, patience=0.5)
    assert 0.5 < core.now < 0.7


def test_four_processes_are_too_few():
    row = row_of(measure(Core(quiet=1), processes=4))
    assert not row["quiet"]
    assert quiet.TOO_FEW in row["warnings"]


def test_calls_that_are_nearly_always_preempted_say_so():
    row = row_of(measure(Core(quiet=1, spell=100, preemptions=300), work=[50], patience=0.2))
    assert not row["quiet"]
    assert quiet.PREEMPTED in row["warnings"]


def test_without_probes_all_samples_count_and_the_row_says_why(half_shared):
    probes = Probes(slowest_quiet=None, notices_preemption=True, note="the moon is full")
    unlearnt = [
        p.model_copy(update={"quiet_reading": None, "clock": None}) for p in half_shared.processes
    ]
    setup = half_shared.setup.model_copy(update={"probes": probes})
    row = row_of(replace(half_shared, setup=setup, processes=tuple(unlearnt)))
    assert (row["quiet"], row["cycles_source"]) == (False, "")
    assert np.isnan(row["baseline_cycles"])
    assert any("the moon is full" in warning for warning in row["warnings"])


@pytest.mark.parametrize(("preemptions", "patience"), [(150, 5.0), (150, 0.05), (0, 0.05)])
def test_selection_does_not_bias_the_mean_of_signing(preemptions, patience):
    core = Core(spell=0.02, preemptions=preemptions)
    run = measure(core, "sign", processes=24, rounds=100, patience=patience)
    planned = run.samples[run.samples["variant"] == "o3"]
    # By attempts, since the luck of the messages drawn is no bias.
    chosen = planned.loc[planned["quiet"], "stratum"]
    if patience > 1:
        assert row_of(run)["quiet"]
        assert chosen.mean() == pytest.approx(planned["stratum"].mean(), rel=0.005)
        first_tries = run.raw[run.marked("extra") & run.marked("preempted")]
        assert first_tries["stratum"].mean() > 1.05 * ATTEMPTS.mean()
    baseline, candidate = in_common(*split_cells(run).values())
    assert baseline.quiet
    assert baseline.pooled / candidate.pooled == pytest.approx(TRUE_SPEEDUP, rel=0.02)


def readings(front_end):
    clock = np.full(front_end.size, 9000.0)
    return Readings(clock, clock, front_end * 0.75, front_end * 0.75, np.zeros(front_end.size))


def test_the_quiet_reading_is_the_lowest_sharp_value():
    rng = np.random.default_rng(0)
    flukes, shared = rng.uniform(3000, 6000, 5), rng.uniform(7000, 12_000, 930)
    seen = np.concatenate([flukes, shared, rng.normal(QUIET_READING, 15, 70)])
    assert learn_quiet_reading(readings(seen), SLOWEST_QUIET) == pytest.approx(
        QUIET_READING, rel=0.005
    )
    assert learn_quiet_reading(readings(np.full(500, 11_500.0)), SLOWEST_QUIET) is None


def test_one_process_cannot_spoil_the_quiet_reading():
    assert agreed_quiet_reading([5000, None, 6400, 6400, 6400, 7500, 7600]) == 6400
