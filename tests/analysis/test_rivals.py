"""Leagues, standings and manifests, against a known truth."""

from dataclasses import replace

import pytest
from synthetic import PEERS, make_run, plausible_cost

from pqbench.analysis.comparisons import between
from pqbench.experiments.study.analysis import analyse
from pqbench.variants import WIPING

ONE = ("ML-KEM-768",)
CALLS = ("keygen", "encaps", "decaps", "encaps_checked", "decaps_checked")


def race(costs, **options):
    """Each variant's cost is a number, or a mapping from operations with "*" for the others."""

    def cost(scheme, operation, variant):
        given = costs[variant]
        return given.get(operation, given["*"]) if isinstance(given, dict) else given

    options = {"schemes": ONE, "operations": CALLS} | options
    return analyse(make_run(variants=tuple(costs), cost=cost, **options))


def pairs(results):
    rows = results.comparisons
    return set(zip(rows["baseline"], rows["candidate"], strict=True))


def test_each_league_holds_those_that_do_its_work():
    costs = {"avx2": 9000, "pqclean-avx2": 8000, "liboqs": 7000, "libcrux": 12000, "avx2-twin": 1}
    league = race(costs).league.set_index(["league", "call"]).sort_index(kind="stable")
    plain = league.loc["plain", "encaps"]
    assert list(plain["variant"]) == ["liboqs", "pqclean-avx2", "avx2", "libcrux"]
    assert list(plain["alike"]) == [False, True, True, True]
    assert set(plain["leader"]) == {"pqclean-avx2"}
    assert list(plain["speedup"]) == pytest.approx([7 / 8, 1, 9 / 8, 12 / 8], rel=0.02)
    assert "Includes the key check" in plain["warnings"].iloc[0][0]
    assert set(league.loc["plain", "keygen"]["leader"]) == {"liboqs"}
    for call, operation in (("keygen", "keygen"), ("decaps", "decaps_checked")):
        checked = league.loc["checked", call]
        assert list(checked["variant"]) == ["liboqs", "avx2", "libcrux"]
        assert set(checked["operation"]) == {operation}


def test_a_manifest_whose_only_call_checks_enters_the_checked_league_with_it():
    mine = {"operations": ("encaps",), "key_checks": ("encaps",)}
    results = race({"o3": 9000, "mine": 3000}, builds={"mine": mine})
    rows = results.league.query("variant == 'mine'")
    assert rows[["league", "operation", "alike"]].to_numpy().tolist() == [
        ["plain", "encaps", False],
        ["checked", "encaps", True],
    ]
    assert results.comparisons["warnings"].item() == ["Only mine checks the key in this call."]


def test_the_rival_is_the_fastest_peer_that_does_at_least_our_work():
    results = race(
        {
            "avx2": 10000,
            "pqclean-avx2": {"*": 12000, "decaps": 40000},
            "libcrux": 30000,
            "liboqs": {"*": 15000, "keygen": 90000},
            "pqclean-avx2-native": 5000,
        }
    )
    cells = results.standings.query("league == 'plain'")
    assert list(cells["rival"]) == ["pqclean-avx2", "pqclean-avx2", "liboqs"]
    assert list(cells["speedup"]) == pytest.approx([1.2, 1.2, 1.5], rel=0.02)
    # PQClean checks no key, so it is a rival only where there is none to check.
    cells = results.standings.query("league == 'checked'")
    assert list(cells["rival"]) == ["pqclean-avx2", "liboqs", "liboqs"]
    plain, _ = results.standing_means.itertuples()
    assert plain.low < plain.geomean == pytest.approx((1.2 * 1.2 * 1.5) ** (1 / 3), rel=0.01)
    assert plain.geomean < plain.high < 1.02 * plain.low
    assert (plain.worst_rival, plain.faster, plain.field) == ("pqclean-avx2", 3, "fixed")
    assert plain.rivals == "pqclean-avx2 liboqs"
    assert plain.worst_low < plain.lowest < plain.worst_high


@pytest.mark.parametrize("variant", ["avx512", "native-manifest", "wide-manifest"])
def test_wide_code_meets_every_build_of_every_peer(variant):
    builds = {"native-manifest": {"native": True}}
    builds["wide-manifest"] = {"instruction_sets": ("AVX2", "AVX-512")}
    costs = {variant: 1000, "liboqs": {"*": 3500, "encaps_checked": 2000}, "liboqs-native": 3000}
    results = race(costs | {"openssl": {"*": 4000, "keygen": 2500}}, builds=builds)
    cells = results.standings.query("league == 'checked'")
    assert list(cells["rival"]) == ["openssl", "liboqs", "liboqs-native"]


def test_a_prepared_call_also_meets_peers_that_start_from_bytes():
    operations = ("encaps", "decaps", "encaps_prepared", "decaps_prepared")
    costs = {"avx2": 1000, "liboqs": 3000, "openssl": {"*": 9000, "encaps_prepared": 2000}}
    results = race(costs, operations=operations, builds={"openssl": {"operations": operations}})
    cells = results.standings.query("league == 'prepared'")
    assert list(cells["rival"]) == ["openssl", "liboqs"]
    assert list(cells["speedup"]) == pytest.approx([2, 3], rel=0.02)
    assert set(results.league.query("league == 'prepared'")["key_bytes"]) == {8192}


def test_the_lead_over_a_peer_that_wipes_comes_with_what_wiping_would_cost():
    wiping = f"avx2+{WIPING}"
    costs = {"avx2": 1000, wiping: 1100, "liboqs": 2200}
    run = make_run(
        variants=tuple(costs),
        cost=lambda scheme, operation, variant: costs[variant],
        builds={"liboqs": {"wipes": True}, wiping: {"origin": "own", "rebuilt": True}},
        schemes=ONE,
        operations=CALLS,
    )
    plan = run.setup.plan.model_copy(update={"rebuilds": {wiping: "avx2"}})
    results = analyse(replace(run, setup=run.setup.model_copy(update={"plan": plan})))
    for row in results.standing_means.itertuples():
        assert (row.variant, row.wiping_rivals) == ("avx2", "liboqs")
        assert row.wiping_cost == pytest.approx(1.1, rel=0.01)
    assert len(results.standing_means) == 2
    assert race({"avx2": 1000, "liboqs": 2200}).standing_means["wiping_cost"].isna().all()


def test_a_slower_variant_is_reported_as_behind():
    row = next(race({"avx2": 2000, "pqclean-avx2": 1000}).standing_means.itertuples())
    assert (row.direction, row.geomean) == ("slower", pytest.approx(0.5, rel=0.02))


def test_the_baseline_is_o3_or_else_the_first_variant_with_the_cell():
    builds = {
        "o3": {"operations": ("keygen",)},
        "first": {"operations": ("keygen",)},
        "second": {"operations": ("keygen", "encaps")},
        "third": {"operations": ("encaps",)},
    }
    results = race(dict.fromkeys(["first", "second", "third", "o3"], 1000), builds=builds)
    assert pairs(results) == {
        *(("o3", "first"), ("o3", "second")),
        *(("first", "second"), ("second", "third")),
    }
    assert pairs(race(dict.fromkeys(["mine", "avx2", "liboqs"], 1000))) == {
        *(("mine", "avx2"), ("mine", "liboqs"))
    }


def test_unchecked_cells_and_notes_travel_with_their_rows():
    builds = {"mine": {"unchecked": ("ntt",), "notes": {"invntt": "skips a layer"}}}
    results = race({"o3": 900, "mine": 300}, operations=("ntt", "invntt", "tomsg"), builds=builds)
    for rows in (results.comparisons, results.centres.query("variant == 'mine'")):
        assert list(rows["unchecked"]) == [True, False, False]
        unchecked, noted, neither = map(" ".join, rows["warnings"])
        assert ("Unchecked" in unchecked, "skips a layer" in noted, neither) == (True, True, "")


def test_pqclean_is_replicated_and_held_against_ours():
    run = make_run(schemes=ONE, variants=("o3", "avx2", *PEERS), operations=("ntt", "keygen"))
    results = analyse(run)
    ntt = results.close_replication.iloc[0]
    assert (ntt["candidate"], ntt["published"]) == ("pqclean-avx2", 39.4)
    theirs = [plausible_cost(*ONE, "ntt", name) for name in ("pqclean-clean", "pqclean-avx2")]
    assert ntt["speedup"] == pytest.approx(theirs[0] / theirs[1], rel=0.02)
    ours_over_theirs = between(results.comparisons, ("o3", "pqclean-clean"))["speedup"]
    assert list(ours_over_theirs) == pytest.approx([1 / 1.1] * 2, rel=0.02)
    assert ("pqclean-clean-lto-novec", "pqclean-clean-lto") in pairs(results)
    assert not [pair for pair in pairs(results) if "liboqs" in pair]
