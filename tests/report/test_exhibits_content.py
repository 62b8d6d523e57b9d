"""What the figures draw and the tables say, against a known truth."""

from dataclasses import replace

import pandas as pd
import pytest
from matplotlib.collections import PathCollection
from matplotlib.colors import to_hex
from synthetic import KEM_SETS, X86, make_run, plausible_cost

from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.figures import FIGURES, TABLES, cliffs_delta
from pqbench.report.chart import house_style
from pqbench.report.index import Exhibit
from pqbench.report.latex import table_float
from pqbench.report.table import Cell, Column, Table, to_csv
from pqbench.schemes import SCHEMES

SCHEME = "ML-KEM-768"


def results_of(costs, **options):
    """One operation, with the given true time in each variant."""
    return analyse(
        make_run(
            schemes=(SCHEME,),
            operations=("keygen",),
            variants=tuple(costs),
            cost=lambda scheme, operation, variant: costs[variant],
            **options,
        )
    )


def panel(name, results):
    with house_style(name):
        return FIGURES[name](results).figure.axes[0]


def marker(axes):
    (points,) = (c for c in axes.collections if isinstance(c, PathCollection))
    return points.get_offsets()[0][0], to_hex(points.get_facecolor()[0])


def texts(axes):
    return [text.get_text() for text in axes.texts]


@pytest.mark.parametrize(
    ("o3", "avx2", "delta", "notes"),
    [(40_000, 10_000, "1.00", ()), (10_000, 40_000, "−1.00", ("Verdict: slower.",))],
)
def test_swapping_two_variants_reverses_figures_and_tables_together(o3, avx2, delta, notes):
    results = results_of({"o3": o3, "avx2": avx2})
    truth = pytest.approx(o3 / avx2, rel=0.02)
    assert marker(panel("hand_simd", results))[0] == truth
    assert marker(panel("whole_kem", results))[0] == truth
    (bar,) = panel("decomposition", results).containers[0]
    assert bar.get_x() + bar.get_width() == truth
    assert texts(panel("cliffs_delta", results)) == [delta.removesuffix("0")]
    table = TABLES["hand_simd_table"](results)
    _, speedup, _, table_delta, _ = table.cells[0]
    assert float(speedup.text.removesuffix("×")) == truth
    assert (table_delta.text, speedup.notes) == (delta, notes)
    assert table.data["speedup"].item() == truth
    for name, row, column in (("whole_kem_table", 1, 6), ("replication", 0, 2)):
        assert float(TABLES[name](results).cells[row][column].text.removesuffix("×")) == truth


@pytest.mark.parametrize(
    ("avx2", "processes", "verdict"), [(10_000, 20, "same"), (1_000, 3, "untestable")]
)
def test_a_difference_that_is_not_established_is_marked(avx2, processes, verdict):
    results = results_of({"o3": 10_000, "avx2": avx2}, processes=processes)
    assert marker(panel("hand_simd", results))[1] == "#ffffff"
    assert to_hex(panel("decomposition", results).containers[0][0].get_facecolor()) == "#ffffff"
    assert texts(panel("cliffs_delta", results))[0].startswith("(")
    table = TABLES["hand_simd_table"](results)
    assert table.cells[0][1].text.startswith("(")
    assert f"Verdict: {verdict}" in table.html()
    assert ("Only 3 processes" in table.html()) == (processes == 3)


def test_an_established_difference_is_filled():
    assert marker(panel("hand_simd", results_of({"o3": 9_000, "avx2": 3_000})))[1] != "#ffffff"


def test_a_negative_remainder_is_drawn_and_stated():
    parts = SCHEMES[SCHEME].parts["keygen"]

    def cost(scheme, operation, variant):
        # 1.1 times the parts, made 0.8 times.
        return plausible_cost(scheme, operation, variant) * (1 if operation in parts else 0.8 / 1.1)

    run = make_run(schemes=(SCHEME,), variants=("o3",), operations=(*parts, "keygen"), cost=cost)
    axes = panel("breakdown", analyse(run))
    remainder = axes.containers[0][-1].get_width()
    assert axes.get_yticklabels()[-1].get_text() == "remainder"
    assert remainder == pytest.approx(-0.25, abs=0.01)
    assert axes.get_xlim()[0] < remainder
    assert texts(axes)[-1] == f"−{-100 * remainder:.1f}%"


def test_the_decomposition_keeps_to_the_ladder():
    costs = {variant.name: 90_000 / 2**step for step, variant in enumerate(X86.ladder)}
    results = results_of(dict.fromkeys(X86.variants, 500) | costs)
    ends = [1 + bars[0].get_width() for bars in panel("decomposition", results).containers]
    assert ends == pytest.approx([2**step for step in range(1, len(X86.ladder))], rel=0.02)


def test_a_crowded_heat_map_keeps_one_parameter_set_and_says_so(monkeypatch):
    monkeypatch.setattr(cliffs_delta, "_MOST_COLUMNS", 2)
    with house_style("crowded"):
        chart = cliffs_delta.heat_map(
            analyse(make_run(operations=("ntt",), variants=("o3", "avx2")))
        )
    assert [label.get_text() for label in chart.figure.axes[0].get_xticklabels()] == ["768"]
    assert f"Only {SCHEME} is drawn" in chart.caption
    assert list(chart.data["scheme"]) == list(KEM_SETS)


def test_builds_name_each_compiler_flag_and_reused_kernel():
    results = results_of({"o3": 9_000, "avx2": 3_000})
    assert "The compiler is gcc 12.2.0." in TABLES["builds"](results).caption
    o3, avx2 = results.setup.builds
    avx2 = avx2.model_copy(update={"compiler": "clang 19", "reused": {"keccak": "keccak.c"}})
    setup = results.setup.model_copy(update={"builds": (o3, avx2)})
    table = TABLES["builds"](replace(results, setup=setup))
    assert [cell.text for cell in table.cells[1][1:]] == [
        f"{avx2.description}; reuses the portable `keccak`",
        f"clang 19; `{' '.join(avx2.flags)}`",
    ]


def test_warnings_that_differ_only_in_numbers_share_a_footnote():
    notes = ["`o3` drifts by +12.0%.", "`o3` drifts by -3.5%.", "`o0` drifts by +2.0%."]
    table = Table("", [Column("A")], [[Cell("1", (note,))] for note in notes], pd.DataFrame())
    assert table.footnotes == {"a": "`o3` drifts by −3.5% to +12.0%.", "b": notes[2]}
    assert [table.marks(row[0]) for row in table.cells] == ["a", "a", "b"]


@pytest.mark.parametrize("long", [False, True])
def test_a_table_too_wide_for_the_page_is_split_and_loses_no_cell(long):
    values = [f"{1_000_000 + index:,}" for index in range(16)]
    columns = [Column("Name"), *(Column("Time", group=f"g{i // 2}") for i in range(len(values)))]
    table = Table("", columns, [["first", *values]], pd.DataFrame(), long=long)
    latex = table_float(Exhibit("wide", "table", ""), table)
    assert latex.count("first &") == 2
    assert [latex.count(value) for value in values] == [1] * len(values)


def test_csv_keeps_numbers_raw_and_formulas_as_text():
    data = pd.DataFrame({"name": ["=1+1", "-O3", "@a", "+b", "c"], "value": -1234.56789})
    assert to_csv(data).splitlines()[1:] == [
        f"{name},-1234.56789" for name in ("'=1+1", "'-O3", "'@a", "'+b", "c")
    ]
