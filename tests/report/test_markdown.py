"""The figures that the docs take from a run."""

import runpy
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from results_markdown import block, fill
from synthetic import make_run

from pqbench.errors import InputError
from pqbench.experiments.study.analysis import analyse

ROOT = Path(__file__).parents[2]
ODD = ("a_b&c<i>", "x|`*y*[z](w)")
PAGE = "before\r\n<!-- begin {0} -->stale<!-- end {0} -->\nafter\n"


@pytest.fixture(scope="module")
def results():
    costs = {"o3": 50_000, "lto": 40_000, "avx2": 10_000, "o3-twin": 50_000, "liboqs": 20_000}
    run = make_run(
        schemes=("ML-KEM-768",),
        operations=("keygen", "encaps", "encaps_checked"),
        variants=(*costs, *ODD),
        cost=lambda scheme, operation, variant: costs.get(variant, 90_000),
    )
    return analyse(run)


def cells(markdown):
    """The text of every row of every table, as a reader sees it."""
    rows = []
    for token in MarkdownIt().enable("table").parse(markdown):
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline" and token.level > 2:
            shown = (c.content for c in token.children if c.type in ("text", "code_inline"))
            rows[-1].append("".join(shown))
    return rows


def test_the_league_ranks_marks_and_keeps_names_as_text(results):
    rows = cells(block("league_table", results))[2:8]
    assert [row[0] for row in rows[:4]] == ["avx2", "liboqs", "lto", "o3"]
    assert {row[0] for row in rows[4:]} == set(ODD)
    _, microseconds, _, per_second, lag, marked, *_ = rows[1]
    assert float(microseconds) * float(per_second.replace(",", "")) == pytest.approx(1e6, rel=0.01)
    assert float(lag.removesuffix("×")) == pytest.approx(2, rel=0.02)
    assert marked.endswith("a")
    assert "<sup>a</sup> Includes the key check" in block("league_table", results)


def test_only_the_text_between_markers_changes(results):
    filled = fill(PAGE.format("results"), results)
    assert filled.startswith("before\r\n<!-- begin results -->\n\nThe run `synthetic`")
    assert filled.endswith("\n\n<!-- end results -->\nafter\n")
    for words in ("## The ladder", "the fastest non-native peer", "## League", "false alarms"):
        assert words in filled
    assert "stale" not in filled
    assert fill(filled, results) == filled


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("<!-- begin results -->", "do not pair up"),
        ("<!-- end results --><!-- begin results -->", "do not pair up"),
        ("<!-- begin ladder --><!-- end results -->", "do not pair up"),
        (PAGE.format("standing"), "Did you mean 'standings'"),
    ],
)
def test_a_wrong_marker_is_named(results, page, message):
    with pytest.raises(InputError, match=message):
        fill(page, results)


def test_the_script_checks_and_updates_a_page(tmp_path):
    update = runpy.run_path(ROOT / "scripts/update_results.py")["update"]
    run, page = ROOT / "tests/fixtures/format-1", tmp_path / "page.md"
    page.write_text("no markers")
    with pytest.raises(InputError, match="no markers in"):
        update([page], run, check=False)
    page.write_text(PAGE.format("headline"))
    assert update([page], run, check=True) == [page]
    assert "stale" in page.read_text()
    assert update([page], run, check=False) == [page]
    assert "stale" not in page.read_text()
    assert update([page], run, check=True) == []
