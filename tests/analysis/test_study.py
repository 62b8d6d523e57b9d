from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest
from synthetic import TIMER, make_run, plausible_cost

from pqbench import stats
from pqbench.analysis.comparisons import between, compare
from pqbench.analysis.ratios import direction
from pqbench.analysis.results import Results, table
from pqbench.errors import DataError
from pqbench.experiments.study.analysis import analyse
from pqbench.records.provenance import Skipped

ONE = ("ML-KEM-768",)
PAIR = ("o3", "avx2")
TABLES = [field.name for field in fields(Results) if field.type is pd.DataFrame]


@pytest.fixture(scope="module")
def run():
    return make_run(schemes=("ML-KEM-1024", "ML-KEM-768"), variants=(*PAIR, "o3-twin"))


@pytest.fixture(scope="module")
def results(run):
    return analyse(run)


def assert_same(left, right):
    for name in TABLES:
        pd.testing.assert_frame_equal(getattr(left, name), getattr(right, name), check_exact=True)


def test_speedups_find_the_truth(results):
    for row in results.comparisons.itertuples():
        base, cand = (plausible_cost(row.scheme, row.operation, v) for v in row[3:5])
        assert row.speedup == pytest.approx(base / cand, rel=0.015)
    assert set(between(results.comparisons, PAIR)["verdict"]) == {"faster"}


def test_a_row_agrees_with_the_public_functions(run, results):
    cell = run.samples.query("scheme == 'ML-KEM-768' and operation == 'ntt'")
    sides = [
        cell[cell["variant"] == v]["value"].to_numpy().reshape(8, -1) for v in ("o3", "o3-twin")
    ]
    row = results.comparisons.set_index(["scheme", "operation", "candidate"]).loc[
        ("ML-KEM-768", "ntt", "o3-twin")
    ]
    found = stats.speedup(*sides)
    assert list(row[["speedup", "low", "high", "p"]]) == [
        found.estimate,
        found.low,
        found.high,
        found.p,
    ]
    assert row["cliffs_delta"] == stats.cliffs_delta(*sides)
    assert row["u"] == stats.mann_whitney(*sides).u
    assert row["baseline_median"] == np.median(sides[0])


def test_centres(results):
    row = results.centres.iloc[0]
    assert row["p05"] < row["low"] < row["centre"] < row["high"] < row["p95"]
    assert (row["samples"], row["processes"], row["unit"]) == (160, 8, "ticks")
    assert row["seconds"] == row["centre"] / TIMER.rate_hz == pytest.approx(1 / row["per_second"])


def test_order_follows_the_plan_and_not_the_samples(run, results):
    backwards = run.raw.sort_values(
        ["process", "variant", "scheme"], ascending=False, kind="stable"
    )
    assert_same(analyse(replace(run, raw=backwards)), results)
    assert list(results.centres["scheme"].unique()) == ["ML-KEM-1024", "ML-KEM-768"]
    assert list(results.centres["operation"].unique()[:3]) == ["ntt", "invntt", "basemul"]


def test_pairs_of_a_study():
    variants = ("o0", "o3-novec", "o3", "lto", "avx2", "mine", "avx2-twin")
    rows = analyse(make_run(schemes=ONE, variants=variants, operations=("ntt",))).comparisons
    assert list(zip(rows["baseline"], rows["candidate"], strict=True)) == [
        *[("o0", name) for name in ("o3-novec", "o3", "lto", "avx2")],
        ("o3-novec", "o3"),
        *[("o3", name) for name in ("o3-novec", "lto", "avx2", "mine")],
        ("lto", "avx2"),
        ("avx2", "avx2-twin"),
    ]


def test_compare_takes_any_pair_and_only_what_both_have():
    run = make_run(schemes=ONE, variants=("o3", "a_b&c<i>"), operations=("ntt", "gen_a"))
    gone = run.raw.query("variant != 'o3' and (operation == 'gen_a' or process == 2)").index
    pairs = [("a_b&c<i>", "o3"), ("o3", "absent")]
    (row,) = compare(replace(run, raw=run.raw.drop(gone)), pairs).itertuples()
    assert (row.operation, row.verdict, row.processes) == ("ntt", "slower", 7)
    assert (row.low, row.high) == pytest.approx((1 / 40, 1 / 40), rel=0.02)


def test_holm_counts_the_rows_of_each_pair_and_withdraws_verdicts():
    def cost(scheme, operation, variant):
        return 8000 / (1.06 if variant == "avx2" else 1)

    run = make_run(schemes=ONE, variants=("o0", *PAIR), cost=cost, spread=0.04)
    rows = between(compare(run, [("o0", "o3"), PAIR]), PAIR)
    assert rows["p_holm"].min() == pytest.approx(rows["p"].min() * len(rows))
    withdrawn = rows[(rows["p"] < 0.05) & (rows["low"] > 1.01) & (rows["p_holm"] > 0.05)]
    assert set(withdrawn["verdict"]) == {"inconclusive"}
    assert all("Holm" in warnings[-1] for warnings in withdrawn["warnings"])


def test_histograms_hold_every_call_in_bins_of_whole_steps():
    run = make_run(schemes=ONE, variants=PAIR, operations=("frommsg", "keygen"))
    raw = run.raw.assign(elapsed=run.raw["elapsed"] // 100 * 100)
    setup = run.setup.model_copy(update={"timer": TIMER.model_copy(update={"step": 100})})
    run = replace(run, raw=raw, setup=setup)
    bins = analyse(run).distributions
    assert run.single_calls["value"].min() == 0 < bins["left"].min()
    assert set((bins["right"] - bins["left"]) % 100) == {0}
    assert list(bins.groupby(["operation", "variant"])["share"].sum()) == pytest.approx([1] * 4)
    calls = run.single_calls.query("operation == 'keygen' and variant == 'o3'")["value"]
    for row in bins.query("operation == 'keygen' and variant == 'o3'").itertuples():
        assert row.share == calls.between(row.left, row.right).mean() > 0


def test_the_breakdown_adds_up_and_states_the_remainder(results):
    calls = results.breakdown.groupby(["scheme", "variant", "call"])["share"].sum()
    assert list(calls) == pytest.approx([1] * 18)
    remainders = results.breakdown.query("part == 'remainder' and variant != 'avx2'")["share"]
    assert list(remainders) == pytest.approx([1 / 11] * 12, abs=0.01)


def test_no_breakdown_without_every_part():
    assert analyse(
        make_run(schemes=ONE, variants=PAIR, operations=("ntt", "keygen"))
    ).breakdown.empty


def test_twins_count_false_alarms():
    def cost(scheme, operation, variant):
        return 8800 if (operation, variant) == ("ntt", "o3-twin") else 8000

    variants = (*PAIR, "o3-twin", "avx2-twin")
    twins = analyse(make_run(schemes=ONE, variants=variants, cost=cost)).twins
    assert list(twins["twin"]) == ["o3-twin", "avx2-twin", "all"]
    assert list(twins["false_alarms"]) == [1, 0, 1]
    assert twins["false_alarm_rate"].iloc[-1] == 1 / twins["cells"].iloc[-1]
    assert twins["median_half_width"].between(0.003, 0.01).all()


def test_consistency_flags_only_the_operation_that_differs():
    def cost(*cell):
        return plausible_cost(*cell) * (1.1 if cell == ("ML-KEM-768", "ntt", "o3") else 1)

    run = make_run(variants=PAIR, operations=("ntt", "invntt", "basemul"), cost=cost)
    rows = analyse(run).consistency.set_index("operation")
    assert rows["differs"].to_dict() == {"ntt": True, "invntt": False}
    assert rows.loc["ntt", "spread"] == pytest.approx(0.1, abs=0.015)


def test_overview_and_replication(results):
    kem = between(results.overview, PAIR).set_index("group").loc["kem"]
    cells = results.replication.query("operation in ['keygen', 'encaps', 'decaps']")
    assert (kem["cells"], kem["faster"], kem["direction"]) == (6, 6, "faster")
    assert (kem["lowest"], kem["highest"]) == (cells["speedup"].min(), cells["speedup"].max())
    assert kem["geomean"] == pytest.approx(cells["speedup"].prod() ** (1 / 6))
    assert kem["low"] < kem["geomean"] < kem["high"] < 1.02 * kem["low"]
    first = results.replication.iloc[0]
    assert list(first[["scheme", "operation", "published"]]) == ["ML-KEM-1024", "ntt", 34.6]
    assert first["ratio"] == first["speedup"] / 34.6


@pytest.mark.parametrize(
    ("verdicts", "word"),
    [
        ("slower slower untestable", "slower"),
        ("faster slower", "mixed"),
        ("faster inconclusive", "mixed"),
        ("same inconclusive", "inconclusive"),
        ("same", "same"),
        ("untestable", "untestable"),
    ],
)
def test_direction(verdicts, word):
    assert direction(verdicts.split()) == word


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {"variants": ("o3",)},
        {"processes": 1},
        {"processes": 4},
        {"rounds": 1, "samples_per_round": 1},
        {"variants": ("o3-twin", "a_b&c<i>")},
        {"variants": ("o0", "o3"), "skipped": (Skipped(variant="avx2", reason="no AVX2"),)},
        {"variants": ("o3",), "skipped": (Skipped(variant="o3", reason="crashed"),)},
    ],
)
def test_any_subset_is_analysed_and_survives_saving(options, tmp_path):
    results = analyse(make_run(schemes=ONE, operations=("ntt",), **options))
    for name in TABLES:
        assert getattr(results, name).dtypes.equals(table(name).dtypes)
    assert "nan" not in " ".join(results.claims["evidence"])
    if options.get("processes", 8) < 5:
        assert set(results.comparisons["verdict"]) == {"untestable"}
        assert results.twins["false_alarm_rate"].isna().all()
    results.save(tmp_path)
    loaded = Results.load(tmp_path)
    assert_same(loaded, results)
    assert (loaded.setup, loaded.skipped) == (results.setup, results.skipped)
    assert all(isinstance(warnings, list) for warnings in loaded.comparisons["warnings"])


def test_files_are_reproducible_and_damage_is_named(run, results, tmp_path):
    results.save(tmp_path / "a")
    analyse(run).save(tmp_path / "b")
    first, second = ([f.read_bytes() for f in sorted((tmp_path / d).iterdir())] for d in "ab")
    assert first == second != []
    (tmp_path / "a" / "twins.parquet").write_bytes(b"PAR1")
    for folder in ("a", "absent"):
        with pytest.raises(DataError, match="missing or damaged"):
            Results.load(tmp_path / folder)


def test_each_process_converts_its_counts_to_seconds_at_its_own_rate():
    run = make_run(variants=("o3",), operations=("ntt",), processes=6)
    rate = run.setup.timer.rate_hz
    # Every other process ran on a clock four times as fast.
    faster = run.setup.timer.model_copy(update={"rate_hz": 4 * rate})
    processes = [
        p.model_copy(update={"timer": faster}) if p.index % 2 else p for p in run.processes
    ]
    centres = analyse(replace(run, processes=tuple(processes))).centres
    assert list(centres["seconds"]) == pytest.approx(list(centres["centre"] / (2 * rate)))
