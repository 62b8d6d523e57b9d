"""Counters, energy and conditions: known answers, and the two claims in opposite worlds."""

from dataclasses import replace

import pandas as pd
import pytest
from synthetic import make_run, plausible_cost
from synthetic_instruments import EVENTS, SLOWDOWNS, with_instruments

from pqbench.experiments.counters.analysis import hardware
from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.analysis.claims.claim import NOT_COMPARABLE, REPLICATES, UNSUPPORTED
from pqbench.experiments.study.analysis.claims.memory import cache_state
from pqbench.records.supplements import Supplement

SCHEME = "ML-KEM-768"


def results_of(processes=6, **options):
    run = make_run(
        schemes=("ML-KEM-512", SCHEME),
        variants=("o3", "avx2"),
        operations=("ntt", "gen_a", "encaps"),
        processes=processes,
        rounds=1,
    )
    return analyse(with_instruments(run, **options))


@pytest.fixture(scope="module")
def usual():
    return results_of()


def row(table, operation, variant, **wanted):
    for column, value in dict(
        scheme=SCHEME, operation=operation, variant=variant, **wanted
    ).items():
        table = table[table[column] == value]
    return table.squeeze()


def claim(results, key):
    return results.claims.set_index("key").loc[key]


def test_the_control_is_subtracted_from_each_count(usual):
    cycles = row(usual.counters, "ntt", "avx2", event="cycles")
    assert cycles["value"] == pytest.approx(plausible_cost(SCHEME, "ntt", "avx2"), rel=0.005)
    assert cycles["low"] < cycles["value"] < cycles["high"]
    assert row(usual.counters, "ntt", "avx2", event="ipc")["value"] == pytest.approx(3, rel=0.01)
    assert abs(row(usual.counters, "ntt", "avx2", event="llc_misses")["value"]) < 0.03


def test_an_event_that_was_not_counted_has_no_row():
    assert set(results_of(events={"cycles": 1}).counters["event"]) == {"cycles"}


def test_energy_is_above_idle_and_the_product_takes_the_calls_time(usual):
    slow, fast = (plausible_cost(SCHEME, "encaps", name) / 2.5e9 for name in ("o3", "avx2"))
    found = row(usual.energy, "encaps", "avx2", zone="package")
    assert found["joules"] == pytest.approx(12 * fast, rel=0.02)
    assert found["edp"] == pytest.approx(12 * fast**2, rel=0.02, abs=0)
    assert found["edp_low"] < found["edp"] < found["edp_high"]
    assert found["saving"] == pytest.approx(slow / fast, rel=0.02)


def test_energy_that_is_lost_in_the_idle_power_has_no_ratio():
    energy = results_of(watts={"dram": 0}).energy
    assert len(energy)
    assert energy["saving"].isna().all()


@pytest.mark.parametrize(("condition", "verdict"), [("fixed", "faster"), ("cold", "slower")])
def test_each_condition_meets_its_control_without_the_timers_overhead(usual, condition, verdict):
    found = row(usual.conditions, "ntt", "avx2", condition=condition)
    assert found["slowdown"] == pytest.approx(SLOWDOWNS[condition], rel=0.01)
    assert found["slowdown_low"] < found["slowdown"] < found["slowdown_high"]
    assert (found["verdict"], found["lead"]) == (verdict, pytest.approx(40, rel=0.01))


def test_both_claims_fail_where_memory_is_fast_and_the_sets_are_alike(usual):
    moved = 9 * (3 * 2 * (200 + 168) + 512) / plausible_cost(SCHEME, "gen_a", "avx2")
    assert row(usual.bandwidth, "gen_a", "avx2")["share"] == pytest.approx(moved / 8, rel=0.01)
    assert claim(usual, "memory_bound")["finding"] == cache_state(usual).finding == UNSUPPORTED
    assert "counted last-level misses" in claim(usual, "memory_bound")["evidence"]


def test_slow_memory_confirms_nothing_until_misses_are_counted():
    assert claim(results_of(bandwidth=1), "memory_bound")["outcome"] == "untestable"
    missing = results_of(bandwidth=1, events=EVENTS | {"llc_misses": 0.9 / 64})
    assert claim(missing, "memory_bound")["outcome"] == "holds"


def test_simulated_misses_never_pass_for_counted_ones():
    run = with_instruments(make_run(variants=("o3",), operations=("gen_a",), rounds=1), events={})
    cell = {"scheme": SCHEME, "operation": "gen_a", "variant": "o3", "simulated_ll_misses": 7.0}

    counts = {"counts": Supplement(pd.DataFrame([cell]))}
    found = row(
        hardware(replace(run, supplements=run.supplements | counts))["bandwidth"], "gen_a", "o3"
    )
    assert found["simulated_misses"] == 7
    assert pd.isna(found["counted_misses"])


@pytest.mark.parametrize(
    ("extra", "options", "outcome"),
    [
        (1.2, {}, "holds"),
        (1.05, {}, "fails"),
        (1, {"spread": 0.2}, "untestable"),
    ],
)
def test_cache_state_must_account_for_the_studys_whole_spread(extra, options, outcome):
    def slowdown(scheme, operation, variant, condition):
        return extra if (scheme, variant, condition) == (SCHEME, "o3", "after_call") else 1

    findings = {"holds": REPLICATES, "fails": UNSUPPORTED, "untestable": NOT_COMPARABLE}
    assert cache_state(results_of(slowdown=slowdown, **options)).finding == findings[outcome]
