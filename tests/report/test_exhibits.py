"""The files of a whole run, and of runs that lack something."""

import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.text import Text
from synthetic import ODD_NAMES, make_run

from pqbench.errors import DataError
from pqbench.experiments.reporting import write_figures
from pqbench.experiments.study.analysis import analyse
from pqbench.experiments.study.figures import FIGURES, TABLES
from pqbench.records.provenance import Skipped
from pqbench.report.chart import fit_text, house_style, to_svg
from pqbench.report.index import Exhibit, read_exhibits
from pqbench.report.latex import longtable
from pqbench.report.table import Column, Table

needs_tex = pytest.mark.skipif(shutil.which("pdflatex") is None, reason="pdflatex is missing")
# matplotlib only warns of a missing glyph or a collapsed layout.
pytestmark = [pytest.mark.filterwarnings("error::UserWarning"), pytest.mark.xdist_group("whole")]

TINY = {"schemes": ("ML-KEM-768",), "operations": ("keygen",), "variants": ("o3", "avx2")}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def pdflatex(folder, output, body, packages="graphicx,booktabs,longtable"):
    source = output / "alone.tex"
    source.write_text(
        rf"\documentclass{{article}}\usepackage{{{packages}}}\setlength{{\textwidth}}{{6.3in}}"
        rf"\setlength{{\textheight}}{{9.5in}}\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-halt-on-error", "-draftmode", f"-output-directory={output}", source]
    done = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log
    return log


def test_every_exhibit_has_its_files(whole):
    folder, exhibits = whole
    assert [exhibit.name for exhibit in exhibits if exhibit.missing] == []
    assert read_exhibits(folder) == exhibits
    expected = {f"{name}.{suffix}" for name in FIGURES for suffix in ("pdf", "svg", "csv", "tex")}
    expected |= {f"{name}.{suffix}" for name in TABLES for suffix in ("csv", "tex")}
    assert contents(folder).keys() == expected | {"exhibits.json"}
    for exhibit in exhibits:
        assert rf"\label{{{exhibit.label}}}" in (folder / f"{exhibit.name}.tex").read_text()
        assert len(pd.read_csv(folder / f"{exhibit.name}.csv")) > 0


@pytest.mark.parametrize("name", FIGURES)
def test_figures_embed_computer_modern_at_the_width_of_the_page(whole, name):
    pdf = (whole[0] / f"{name}.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert b"cmr10" in pdf.lower()
    assert b"/Type3" not in pdf
    svg = ElementTree.parse(whole[0] / f"{name}.svg").getroot()
    assert svg.get("width") == "453.6pt"
    assert "fill: #ffffff" in svg.find(".//{*}g[@id='patch_1']/{*}path").get("style")


@needs_tex
def test_each_float_compiles_alone_and_fits_the_page(whole, tmp_path):
    # In a group and on a page of its own, so that none can lean on another.
    floats = (rf"{{\input{{{name}.tex}}\clearpage}}" for name in [*FIGURES, *TABLES])
    log = pdflatex(whole[0], tmp_path, "\n".join(floats))
    assert "too large" not in log
    # A caption's line may stick out a little, where LaTeX cannot hyphenate code.
    overfull = re.findall(r"Overfull \\[hv]box \(([\d.]+)pt too \w+\) (?!in paragraph)", log)
    assert not overfull, log


@needs_tex
def test_a_figure_after_a_longtable_does_not_run_off_the_page(tmp_path):
    table = Table("Short.", [Column("A")], [["1"]], pd.DataFrame())
    figure = r"\begin{figure}[%s]\rule{1in}{5in}\end{figure}"
    between = longtable(Exhibit("short", "table", table.caption), table)
    body = f"Text.\n\n{figure % 't'}\n\n{between}\n{figure % '!htbp'}\n\nText."
    assert "Overfull" not in pdflatex(tmp_path, tmp_path, body)


def test_names_stay_text_in_html_and_in_a_spreadsheet(whole):
    folder, exhibits = whole
    tables = {exhibit.name: exhibit.html for exhibit in exhibits if exhibit.html}
    parsed = {name: ElementTree.fromstring(t.replace("<br>", "")) for name, t in tables.items()}
    assert set(ODD_NAMES) <= {code.text for code in parsed["builds"].iter("code")}
    assert "@Odd & <i>CPU</i> #1" in "".join(parsed["machine"].itertext())
    assert "Skipped: 100% of <b> & \\end{table} failed" in "".join(parsed["builds"].itertext())
    variants = set(pd.read_csv(folder / "all_operations.csv")["variant"])
    assert {*ODD_NAMES[:2], "'" + ODD_NAMES[2]} <= variants
    assert "'-O0" in set(pd.read_csv(folder / "builds.csv")["flags"])


def test_ticks_are_called_cycles_only_where_probes_calibrated_them(whole, tmp_path):
    write_figures("study", analyse(make_run(**TINY)), tmp_path)
    for name in ("distributions.svg", "all_operations.tex", "whole_kem_table.tex", "machine.tex"):
        content = (tmp_path / name).read_text()
        assert "ticks" in content
        assert "cycles" not in content
        assert "cycles" in (whole[0] / name).read_text()


def test_the_same_run_gives_the_same_bytes_on_another_day_with_other_settings(
    tmp_path, monkeypatch
):
    results = analyse(make_run(**TINY))
    write_figures("study", results, tmp_path / "first")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1000000000")
    with rc_context({"lines.linewidth": 9, "axes.facecolor": "red"}):
        write_figures("study", results, tmp_path / "second")
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


def test_figures_for_one_column_have_its_width_and_text_of_seven_points(tmp_path):
    write_figures("study", analyse(make_run(**TINY)), tmp_path, width=3.3)
    drawn = [path.read_text() for path in tmp_path.glob("*.svg")]
    assert len(drawn) > 5
    for svg in drawn:
        assert ElementTree.fromstring(svg).get("width") == "237.6pt"
        # Matplotlib's glyphs are 100 points high before it scales them.
        assert min(map(float, re.findall(r"scale\((0\.\d+) -\1\)", svg))) >= 0.07


def test_without_avx2_the_portable_steps_remain_and_the_rest_says_why(tmp_path):
    (tmp_path / "hand_simd.pdf").write_text("of an earlier run")
    run = make_run(
        **TINY | {"variants": ("o0", "o3-novec", "o3", "o3-twin")},
        skipped=(Skipped(variant="avx2", reason="This CPU lacks AVX2."),),
    )
    missing = {
        e.name: e.missing for e in write_figures("study", analyse(run), tmp_path) if e.missing
    }
    reason = "`avx2` was skipped (This CPU lacks AVX2)"
    needs_avx2 = {"hand_simd", "hand_simd_table", "cross_parameter", "replication"}
    assert {name for name in missing if missing[name] == reason} >= needs_avx2
    assert not missing.keys() & {"decomposition", "ladder", "steps_table", "whole_kem", "twins"}
    assert not [path for path in tmp_path.iterdir() if path.stem in missing]
    assert list(pd.read_csv(tmp_path / "decomposition.csv")["candidate"]) == ["o3-novec", "o3"]


@pytest.mark.parametrize(
    ("changes", "figures"),
    [
        ({"variants": ("o3",)}, {"distributions"}),
        ({"variants": ("avx2", "avx2-twin"), "processes": 1}, {"distributions", "twins"}),
        (
            {"operations": ("tomsg",), "processes": 3},
            {"distributions", "decomposition", "hand_simd", "cliffs_delta", "gains"},
        ),
    ],
)
def test_a_small_run_has_the_figures_that_it_can(tmp_path, changes, figures):
    write_figures("study", analyse(make_run(**TINY | changes)), tmp_path)
    assert {path.stem for path in tmp_path.glob("*.pdf")} == figures


@needs_tex
def test_pgf_compiles_with_awkward_names(tmp_path):
    folder = tmp_path / "figures"
    run = make_run(**TINY | {"variants": ("o3", *ODD_NAMES[:2])})
    write_figures("study", analyse(run), folder, pgf=True)
    assert {path.stem for path in folder.glob("*.pgf")} == {
        "distributions",
        "whole_kem",
        "league",
        "manifests",
    }
    assert r"a\_b\&c" in (folder / "whole_kem.pgf").read_text()
    pdflatex(
        folder, tmp_path, "".join(rf"\input{{{p.name}}}\par" for p in folder.glob("*.pgf")), "pgf"
    )


def test_pgf_without_tex_says_so_and_writes_the_rest(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("PATH", str(tmp_path))
    write_figures("study", analyse(make_run(**TINY | {"variants": ("o3",)})), tmp_path, pgf=True)
    assert "PGF needs pdflatex" in caplog.text
    written = {path.suffix for path in tmp_path.glob("distributions.*")}
    assert written == {".pdf", ".svg", ".csv", ".tex"}


def test_writing_the_paper_does_not_import_matplotlib(whole):
    program = (
        "import sys, pathlib; from pqbench.experiments import reporting;"
        "assert reporting.read_exhibits(pathlib.Path(sys.argv[1]));"
        "assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, whole[0]], check=True)


@pytest.mark.parametrize("content", [None, "[{"])
def test_a_missing_or_damaged_index_names_the_cure(tmp_path, content):
    if content:
        (tmp_path / "exhibits.json").write_text(content)
    with pytest.raises(DataError, match="run again"):
        read_exhibits(tmp_path)


def test_narrow_figures_keep_their_text_readable():
    shape = {"schemes": ("ML-KEM-512", "ML-KEM-768"), "operations": ("ntt", "gen_a", "encaps")}
    results = analyse(make_run(variants=("o0", "o3", "avx2"), **shape))
    for name in ("gains", "study_decomposition", "study_deltas", "whole_kem", "agreement"):
        with house_style(name, 3.3):
            figure = FIGURES[name](results).figure
            fit_text(figure)
            assert ElementTree.fromstring(to_svg(figure)).get("width") == "237.6pt"
        assert min(text.get_fontsize() for text in figure.findobj(Text)) >= 7
