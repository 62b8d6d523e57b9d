"""Rebuilds have their own tables and section, and leave all else as it was."""

from dataclasses import replace

import pandas as pd
import pytest
from synthetic import make_run
from synthetic_rebuilds import LOOPS, REBUILDS, with_rebuilds

from pqbench.experiments.reporting import write_figures, write_paper
from pqbench.experiments.study.analysis import analyse
from pqbench.records.provenance import Skipped

OTHER_O3, OTHER_AVX2 = REBUILDS
PLAIN = make_run(
    schemes=("ML-KEM-768",),
    variants=("o3", "avx2", "o3-twin", "liboqs"),
    operations=("ntt", "keygen"),
)


def test_rebuilds_change_no_other_table():
    alone, both = analyse(PLAIN), analyse(with_rebuilds(PLAIN, 10))
    changed = [name for name in both if not both[name].equals(alone[name])]
    assert [name for name in changed if "loop" not in name] == ["rebuilds", "rebuild_means"]
    means = both.rebuild_means.query("group == 'whole'").set_index(["baseline", "candidate"])
    means = means["geomean"]
    assert means["o3", OTHER_O3] == pytest.approx(10, rel=0.02)
    assert means["o3", "avx2"] / means[OTHER_O3, OTHER_AVX2] == pytest.approx(10, rel=0.02)


def test_a_rebuild_whose_base_failed_is_an_ordinary_entrant():
    run = with_rebuilds(PLAIN, 2)
    skipped = (Skipped(variant="avx2", reason="crashed", failed=True),)
    results = analyse(replace(run, setup=run.setup.model_copy(update={"skipped": skipped})))
    assert OTHER_AVX2 in set(results.comparisons["candidate"])
    assert set(results.rebuilds["candidate"]) == {OTHER_O3}


def test_a_loop_counts_once_however_many_operations_reach_it():
    (total,) = analyse(with_rebuilds(PLAIN, 1)).loop_totals.to_dict("records")
    assert [total[name] for name in ("vectorised", "missed", "unrolled", "blocks")] == [1, 1, 1, 1]
    assert (total["reason"], total["reason_count"]) == ("calls_&_more", 1)


@pytest.mark.parametrize(
    ("gain", "same_code", "said", "unsaid"),
    [
        (2, True, ["faster than <code>o3</code>", "byte for byte"], "slower than"),
        (0.5, False, ["slower than <code>o3</code>", "changed the machine code"], "byte for byte"),
    ],
)
def test_the_paper_says_what_the_data_say(tmp_path, gain, same_code, said, unsaid):
    results = analyse(with_rebuilds(PLAIN, gain, same_code))
    write_figures("study", results, tmp_path / "figures", pgf=False)
    write_paper({"study": results}, tmp_path / "figures", tmp_path / "paper")
    report = (tmp_path / "paper/report.html").read_text()
    sections = [report.split(f'id="sec:{name}"')[1] for name in ("compilers", "loops")]
    text = " ".join("".join(part.split('id="sec:')[0] for part in sections).split())
    assert all(words in text for words in said) and unsaid not in text
    assert "calls_&amp;_more" in text
    assert len(pd.read_csv(tmp_path / "figures/loops.csv")) == len(LOOPS)
