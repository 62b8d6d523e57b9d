"""ML-KEM and ML-DSA in one run: nothing mixes them, and either can be alone."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from results_markdown import block
from synthetic import ATTEMPT_COST, make_run, plausible_cost
from synthetic_counts import with_counts

from pqbench.analysis.comparisons import between
from pqbench.comparison.measured import report_rows
from pqbench.errors import Unavailable
from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.context import StudyContext
from pqbench.experiments.study.figures import TABLES
from pqbench.experiments.study.summary import headline, numbers

KEM, DSA = ("ML-KEM-512", "ML-KEM-768"), ("ML-DSA-65", "ML-DSA-87")
OPERATIONS = ("ntt", "keccak", "keygen", "encaps", "sign", "verify")
VARIANTS = ("o3", "avx2", "avx512", "pqclean-clean", "pqclean-avx2")
# What the other family's rows may change, through Holm's correction.
CORRECTED = ["p_holm", "verdict", "warnings"]


def opposed(scheme, operation, variant):
    """In ML-DSA alone, `o3` and `avx2` change places."""
    swap = {"o3": "avx2", "avx2": "o3"} if scheme in DSA else {}
    return plausible_cost(scheme, operation, swap.get(variant, variant))


def run_of(schemes, **options):
    return make_run(
        **{"schemes": schemes, "variants": VARIANTS, "operations": OPERATIONS, "rounds": 2}
        | options
    )


@pytest.fixture(scope="module")
def run():
    return with_counts(run_of((*KEM, *DSA), cost=opposed))


@pytest.fixture(scope="module")
def both(run):
    return analyse(run)


@pytest.fixture(scope="module")
def alone(run):
    """The same samples, without those of the other family."""
    parts = {"mlkem": KEM, "mldsa": DSA}
    return {
        family: analyse(replace(run, raw=run.raw[run.raw["scheme"].isin(schemes)]))
        for family, schemes in parts.items()
    }


@pytest.mark.parametrize("family", ["mlkem", "mldsa"])
def test_the_other_family_changes_no_table_and_no_number(both, alone, family):
    tables = {n: t for n, t in vars(both.families[family]).items() if isinstance(t, pd.DataFrame)}
    for name, rows in tables.items():
        if {"scheme", "family"} & set(rows) or family == "mlkem":
            sides = (rows.reset_index(drop=True), getattr(alone[family], name))
            found, wanted = (side.drop(columns=CORRECTED, errors="ignore") for side in sides)
            pd.testing.assert_frame_equal(found, wanted, obj=name)
    in_both, by_itself = (
        {key.latex: value for key, value in numbers(StudyContext(r)) if "claim" not in key.latex}
        for r in (both, alone[family])
    )
    assert by_itself.items() <= in_both.items()


def test_the_other_family_changes_no_exhibit_of_the_study(both, alone):
    for name in ("ladder", "steps_table", "hand_simd_table", "standings", "claims", "yardsticks"):
        assert TABLES[name](both).rows == TABLES[name](alone["mlkem"]).rows
        with pytest.raises(Unavailable, match="does not measure ML-KEM"):
            TABLES[name](alone["mldsa"])


def test_holm_corrects_over_both_families(both):
    rows = between(both.comparisons, ("o3", "avx2"))
    assert set(rows["scheme"]) == {*KEM, *DSA}
    assert rows["p_holm"].min() / rows["p"].min() == pytest.approx(len(rows))


def test_each_family_has_its_own_direction(both, prose):
    lines = "\n".join(headline(StudyContext(both)))
    assert re.search(r"whole ML-KEM calls, `avx2` is \S+ faster than `o3`", lines)
    assert "whole ML-DSA calls, `avx2` is slower than `o3`" in lines
    assert re.search(r"In ML-DSA, `avx2` .*; slower in all 6 cells\)", lines)
    text = prose(both)
    slower = r"whole ML-DSA calls, our hand-written code is \S+ slower than portable C"
    assert re.search(slower, text)
    assert "whole ML-DSA calls, avx2 is slower than o3" in text
    assert not re.search(r"ML-DSA calls, avx2 is \S+ faster than o3", text)
    assert not re.search("avx2 is slower than o3[^.]*KEM calls|KEM calls,? avx2 is slower", text)
    usual = prose(analyse(run_of((KEM[1], DSA[0]), variants=("o3", "avx2"))))
    assert re.search(r"whole ML-DSA calls, avx2 is \S+ faster than o3", usual)
    assert "slower than o3" not in usual


def test_either_family_alone_has_a_paper_of_its_own(alone, prose):
    assert not re.findall("DSA|FIPS 204|[Ss]igning", prose(alone["mlkem"]))
    text = prose(alone["mldsa"])
    assert "What Is SIMD Worth to ML-DSA?" in text
    assert "Signing and its tail" in text
    assert not re.findall(r"KEM calls|key checks|claims|FIPS 203,\s+written|\bnan\b|None", text)


def test_the_published_reductions_are_those_of_the_family(both):
    rows = TABLES["mldsa_reductions"](both).data.set_index(["baseline", "operation"])
    row = rows.loc["pqclean-avx2", "sign"]
    assert (row["scheme"], row["published_scheme"]) == ("ML-DSA-87", "ML-DSA-87")
    assert list(row.filter(regex="published_[im]")) == pytest.approx([0.426, 0.512])
    assert set(TABLES["reductions"](both).data["published_scheme"]) == {"ML-KEM-1024"}


def test_the_line_through_the_attempts_finds_the_costs():
    run = run_of(DSA[:1], variants=("o3", "mine"), operations=("sign",), rounds=20)
    run.raw.loc[run.raw["variant"] == "mine", "stratum"] = 0
    results = analyse(run)
    known, unknown = results.tails.to_dict("records")
    calls = run.samples.query("variant == 'o3'")
    once = plausible_cost(DSA[0], "verify", "o3")
    assert (known["fixed"], known["each"]) == pytest.approx((once, ATTEMPT_COST * once), rel=0.06)
    assert known["mean_stratum"] == pytest.approx(calls["stratum"].mean())
    assert known["median"] < known["mean"] < known["p99"] < known["longest"] == calls["value"].max()
    shares = calls["stratum"].value_counts(normalize=True).to_dict()
    assert results.strata.set_index("stratum")["share"].to_dict() == shares
    assert np.isnan(unknown["each"]) and unknown["mean"] > 0
    ours, theirs = (
        [cell.text for cell in r] for r in TABLES["mldsa_attempts_table"](results).cells
    )
    assert ours[2] == str(calls["stratum"].max())
    assert theirs[1:5] == ["–"] * 4


def test_a_mean_that_interruptions_raised_is_owned_up_to(prose):
    run, words = run_of(DSA[:1], variants=("o3",), operations=("sign",)), "takes in every interr"
    assert words not in prose(analyse(run))
    run.raw.loc[0, "elapsed"] *= 100
    assert words in prose(analyse(replace(run)))


def test_signing_is_shown_as_a_mean_and_says_so(both):
    for name in ("ladder", "league_table", "standings", "standings_by_cell", "all_operations"):
        assert "we compare means" in TABLES[f"mldsa_{name}"](both).caption
        assert "we compare means" not in TABLES[name](both).caption
    assert "## Signing" in block("results", both)
    rows = between(both.comparisons, ("o3", "avx512")).query("operation == 'sign'")[:1]
    printed = report_rows("o3", "avx512", rows, clock_hz=0).render()
    assert "For sign, a process's centre is its mean" in printed
    shown = float(re.search(r"sign +([\d,]+)", printed)[1].replace(",", ""))
    mean = both.centres.set_index(["scheme", "operation", "variant"]).loc[DSA[0], "sign", "o3"]
    assert shown == pytest.approx(mean["centre"], rel=0.005)
    assert shown != pytest.approx(mean["median"], rel=0.02)
