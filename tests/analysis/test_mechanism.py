"""Splitting speedups into fewer instructions and less time for each."""

import pytest
from synthetic import make_run, plausible_cost
from synthetic_counts import with_counts

from pqbench.analysis.results import Results
from pqbench.experiments.reporting import write_paper
from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.figures import FIGURES, TABLES
from pqbench.report.index import Exhibit, write_index

SCHEME = "ML-KEM-768"
INSTRUCTIONS = {"avx2": 90_000, "avx512": 30_000, "pqclean-avx2-native": 120_000, "liboqs": 45_000}


@pytest.fixture(scope="module")
def run():
    calls = ("keygen", "encaps", "decaps")
    return make_run(schemes=(SCHEME,), operations=calls, variants=tuple(INSTRUCTIONS), rounds=2)


@pytest.fixture(scope="module")
def results(run):
    return analyse(with_counts(run, lambda scheme, operation, variant: INSTRUCTIONS[variant]))


def test_a_speedup_is_the_product_of_its_factors(results):
    rows = results.mechanism.query("operation == 'keygen'")
    found = {(row.kind, row.baseline, row.candidate): row for row in rows.itertuples()}
    assert {key: row.fewer for key, row in found.items()} == {
        ("step", "avx2", "avx512"): 3,
        ("peer", "liboqs", "avx2"): 0.5,
        ("peer", "pqclean-avx2-native", "avx512"): 4,
    }
    for (_, baseline, candidate), row in found.items():
        before, after = (plausible_cost(SCHEME, "keygen", name) for name in (baseline, candidate))
        assert row.quicker == pytest.approx(before / after / row.fewer, rel=0.02)
        assert row.quicker_low < row.quicker < row.quicker_high


def test_reductions_stand_beside_the_published_ones(results):
    rows = results.reductions.set_index(["baseline", "operation"])
    row = rows.loc["pqclean-avx2-native", "decaps"]
    assert (row["instructions"], row["published_instructions"]) == pytest.approx((0.75, 0.159))
    assert (row["scheme"], row["published_scheme"]) == (SCHEME, "ML-KEM-1024")
    assert rows.loc["liboqs"]["baseline_checks_key"].tolist() == [False, True, True]


def test_a_run_without_counts_explains_nothing(run):
    results = analyse(run)
    assert results.counts.empty
    assert results.mechanism.empty
    assert results.reductions.empty


def test_the_paper_words_gains_and_losses_from_the_data(results, tmp_path):
    results.save(tmp_path / "results")
    results = Results.load(tmp_path / "results")
    undrawn = [Exhibit(name, "figure", "", missing="not drawn") for name in [*FIGURES, *TABLES]]
    write_index(undrawn, tmp_path / "exhibits")
    write_paper({"study": results}, tmp_path / "exhibits", tmp_path)
    text = " ".join((tmp_path / "report.html").read_text().split())
    assert "3.00× fewer instructions, and 2.10× more time for each" in text
    assert "2.00× more instructions" in text
    assert "our reduction in instructions is 75%; theirs, on ML-KEM-1024, is 16% to 45%" in text
    assert "simulation of avx512 (it cannot run)" in text
