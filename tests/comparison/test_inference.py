"""What meets what, and what may be said of it."""

import json
import math
import runpy
import shutil

import numpy as np
import pytest
from commands import ROOT
from timing_files import CRITERION, google, hyperfine, processes, repetition, save, table

import pqbench
from pqbench import stats
from pqbench.errors import InputError
from pqbench.records import folder
from pqbench.stats.centres import replicates
from pqbench.stats.ragged import ragged_replicates

RUN = ROOT / "tests/fixtures/format-1"


def only(found):
    (row,) = found.comparisons.itertuples()
    return row


def says(row, words):
    return any(words in warning for warning in row.warnings)


def tables(tmp_path, old, new, **options):
    return table(tmp_path / "old", old, **options), table(tmp_path / "new", new, seed=1, **options)


def test_rows_are_welchs_test_on_processes_and_the_rest_is_listed(tmp_path):
    old, new = {"a": 200, "b": 100, "c": 100, "gone": 1}, {"A": 100, "b": 100, "c": 125, "fresh": 1}
    found = pqbench.compare(*tables(tmp_path, old, new))
    assert list(found.comparisons.verdict) == ["faster", "same", "slower"]
    assert found.geomean == pytest.approx((2 * 1 * 0.8) ** (1 / 3), rel=0.005)
    assert [(s.name, s.side) for s in found.skipped] == [
        ("gone", "baseline"),
        ("fresh", "candidate"),
    ]
    sides = processes(100, [0, 1]), processes(100, [1, 1])
    expected, row = stats.speedup(*sides, paired=False), found.comparisons.iloc[1]
    assert [row.speedup, row.low, row.p] == pytest.approx(
        [expected.estimate, expected.low, expected.p]
    )
    assert row.cliffs_delta == pytest.approx(stats.cliffs_delta(*sides))
    assert says(row, "not interleaved")


@pytest.mark.parametrize("centre", ["middle", "mean"])
def test_ragged_centres_are_the_usual_ones(centre):
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 20, 60)
    each = [rng.lognormal(size=size) for size in sizes]
    found, usual = (
        ragged_replicates(np.concatenate(each), sizes, centre),
        replicates(each, centre, ""),
    )
    assert np.allclose([found.logs, found.shifts], [usual.logs, usual.shifts], equal_nan=True)


def test_samples_of_one_process_decide_nothing(tmp_path):
    sides = [google(*(repetition("f", time + n / 99) for n in range(30))) for time in (10, 20)]
    found = pqbench.compare(*map(save, (tmp_path / "a", tmp_path / "b"), sides), fail_if_slower=1)
    assert only(found).speedup == pytest.approx(0.5, abs=0.01)
    assert only(found).verdict == "untestable" and says(only(found), "--benchmark_out")
    assert not found.gate.passed and not found.gate.regressions


def test_times_are_converted_and_counters_are_not(tmp_path):
    def compare(first, second):
        old = table(tmp_path / "old", {"f": 2}, unit=first)
        return only(pqbench.compare(old, table(tmp_path / "new", {"f": 1000}, unit=second)))

    assert compare("ms", "us").speedup == pytest.approx(2)
    assert says(compare("value", "us"), "baseline does not say its unit")
    for units in (("cycles", "ticks"), ("s", "cycles"), ("ticks", "ns"), ("cycles/ticks", "ns")):
        with pytest.raises(InputError, match="one unit"):
            compare(*units)


def test_zeros_and_failed_commands_get_no_verdict(tmp_path):
    times = [1.0, 1.1, 1.2, 1.3, 1.4]
    old = save(tmp_path / "old", hyperfine(a=times, b=times, c=times, d=times))
    new = hyperfine(a=[0.0, *times[1:]], b=[0.0] * 5, c=times, d=times)
    gate = pqbench.compare(old, save(tmp_path / "new", new), fail_if_slower=5).gate
    assert gate.failures == ("b",)
    new["results"][2]["exit_codes"][1] = None
    found = pqbench.compare(old, save(tmp_path / "new", new), fail_if_slower=5)
    assert list(found.comparisons.verdict) == [*["untestable"] * 3, "inconclusive"]
    assert list(found.comparisons.speedup) == pytest.approx([1.2, math.nan, 1, 1], nan_ok=True)
    assert not found.gate.passed
    assert (set(found.gate.failures), found.gate.undecided) == ({"b", "c"}, 1)


def test_a_benchmark_that_broke_fails_the_gate(tmp_path):
    for run in range(5):
        fine = repetition("f", 10 + run / 100)
        save(tmp_path / f"old/{run}", google(fine, repetition("g", 5)))
        save(tmp_path / f"new/{run}", google(fine, repetition("g", 0, error_occurred=True)))
    assert pqbench.compare(tmp_path / "old", tmp_path / "new", fail_if_slower=5).gate.failures == (
        "g",
    )
    assert pqbench.compare(tmp_path / "new", tmp_path / "old", fail_if_slower=5).gate.passed


def test_lone_commands_meet_but_lone_operations_do_not(tmp_path):
    both = save(tmp_path / "both", hyperfine(old=[2.0], new=[1.0]))
    old, new = (save(tmp_path / n, hyperfine(**{n: [t]})) for n, t in (("old", 2.0), ("new", 1.0)))
    chosen = pqbench.compare(both, both, baseline_variant="old", candidate_variant="2")
    for row in (only(pqbench.compare(old, new)), only(chosen)):
        assert row.speedup == 2 and says(row, "The names differ")
    assert says(pqbench.compare(both, both), "the very same values")
    with pytest.raises(InputError, match=r"no operation in common.*keygen.*encaps"):
        pqbench.compare(*tables(tmp_path, {"keygen": 1}, {"encaps": 1}))


def test_criterions_base_is_no_second_process(tmp_path):
    for name, scale in (("base", 2), ("new", 1)):
        times = {"times": [scale * time for time in CRITERION["times"]]}
        save(tmp_path / f"group/f/{name}/sample.json", CRITERION | times)
        save(tmp_path / f"group/f/{name}/benchmark.json", {"full_id": "group/f 1"})
        save(tmp_path / f"group/f/{name}/estimates.json", {"mean": {}})
    row = only(pqbench.compare(tmp_path, tmp_path))
    assert (row.operation, row.processes, row.baseline_median) == ("group/f 1", 1, 11)
    assert only(
        pqbench.compare(tmp_path, tmp_path, baseline_variant="base")
    ).speedup == pytest.approx(2)


def test_two_variants_of_one_run_are_paired():
    chosen = {"baseline_variant": "o3", "candidate_variant": "AVX2", "operations": "ntt"}
    row = only(pqbench.compare(RUN, RUN, **chosen))
    samples = pqbench.load(RUN).samples.query("operation == 'ntt'")
    sides = (samples[samples.variant == name].groupby("process") for name in ("o3", "avx2"))
    expected = stats.speedup(*([own.value for _, own in side] for side in sides))
    assert [row.speedup, row.low] == pytest.approx([expected.estimate, expected.low])
    assert not says(row, "not interleaved")


def test_runs_of_two_machines_meet_variant_by_variant_in_time(tmp_path):
    other = shutil.copytree(RUN, tmp_path / "other")
    setup = json.loads((other / "setup.json").read_text())
    setup["timer"]["rate_hz"] *= 2
    setup["host"]["cpu"] = "Abacus"
    save(other / "setup.json", setup)
    save(other / "threads/stray.csv", "1\n")
    (other / "run.json").unlink()
    folder.finish(other)
    found = pqbench.compare(RUN, other)
    rows = found.comparisons
    assert list(rows.baseline) == list(rows.candidate) and len(set(rows.baseline)) == 3
    assert np.allclose(rows.speedup, 2) and set(rows.unit) == {"ns"} and not found.skipped
    assert says(rows.iloc[0], "converted") and says(found, "different machines")


def test_the_experiments_of_a_run_are_not_repeats_of_each_other():
    parts = ROOT / "tests/fixtures/format-1-experiments"
    with pytest.raises(InputError, match="holds only experiments"):
        pqbench.compare(parts, parts)
    found = pqbench.compare(parts / "threads", parts / "threads")
    assert set(found.comparisons.processes) == {5}


def test_what_the_candidate_lacks_is_named(tmp_path):
    sides = tables(tmp_path, {"a": 100, "b": 100}, {"a": 100})
    found = pqbench.compare(*sides, fail_if_slower=5)
    assert found.gate.passed and "lacks 1 that the baseline has" in " ".join(found.render().split())
    with pytest.raises(InputError, match=r"new has no b\. It has a\."):
        pqbench.compare(*sides, operations="b")


def test_a_table_meets_a_run_once_a_variant_is_chosen(tmp_path):
    mine = table(tmp_path / "mine", {"NTT": 50}, unit="ticks")
    with pytest.raises(InputError, match=r"o3, avx2.*--baseline-variant"):
        pqbench.compare(RUN, mine)
    row = only(pqbench.compare(RUN, mine, baseline_variant="avx2"))
    assert (row.scheme, row.baseline, row.verdict) == ("ML-KEM-768", "avx2", "faster")


def test_the_gate_needs_the_whole_interval_past_its_limit(tmp_path):
    sides = tables(tmp_path, {"a": 100, "b": 100}, {"a": 104, "b": 50})
    passed = [pqbench.compare(*sides, fail_if_slower=limit).gate.passed for limit in (0, 3, 4, 5)]
    assert passed == [False, False, True, True]
    for limit in (-1, math.nan, math.inf):
        with pytest.raises(InputError, match="0 or more"):
            pqbench.compare(*sides, fail_if_slower=limit)


def test_many_unchanged_rows_do_not_fail_the_gate(tmp_path):
    same = {f"f{n}": 100 for n in range(100)}
    found = pqbench.compare(*tables(tmp_path, same, same, spread=0.05), fail_if_slower=0)
    assert (found.comparisons.high < 1).any()
    assert found.gate.passed and found.gate.tested == 100


def test_the_gates_error_rates():
    firing_rate = runpy.run_path(str(ROOT / "scripts/check_compare.py"))["firing_rate"]
    assert firing_rate(0, 40) <= 0.05
    assert firing_rate(0.05, 40) >= 0.95


def test_unlike_work_is_compared_only_when_named(tmp_path):
    rows = [f"ML-KEM-768,{op},{v},5" for op in ("ntt", "keccak_batch") for v in ("o3", "avx2")]
    path = save(tmp_path / "t", "\n".join(["scheme,operation,variant,ticks", *rows]))
    chosen = {"baseline_variant": "o3", "candidate_variant": "avx2"}
    found = pqbench.compare(path, path, **chosen)
    assert (only(found).operation, found.skipped[0].operation) == ("ntt", "keccak_batch")
    assert says(only(pqbench.compare(path, path, operations="keccak_batch", **chosen)), "differs")
