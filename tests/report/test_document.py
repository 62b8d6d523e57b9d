"""The whole path, from a run to the PDF and the web page."""

import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from synthetic import make_run, plausible_cost

from pqbench.errors import PqbenchError
from pqbench.experiments.reporting import write_figures, write_paper
from pqbench.experiments.study.analysis import analyse
from pqbench.records.provenance import Skipped
from pqbench.report.index import read_exhibits
from pqbench.report.paper.pdf import compile_pdf
from pqbench.report.text import to_plain

pytestmark = pytest.mark.xdist_group("whole")
HOSTILE = "a_b&c<i>$x^%#{`*[y](z)\\bye"
needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed((folder / "report.html").read_text().partition("</main>")[0])

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def values(self, attribute):
        return [attrs[attribute] for _, attrs in self.elements if attribute in attrs]


def build(run, folder):
    results = analyse(run)
    write_figures("study", results, folder / "exhibits")
    write_paper({"study": results}, folder / "exhibits", folder / "user's run (1)")
    return folder / "user's run (1)"


def poppler(*command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def compile_cleanly(
    folder, faults="Overfull|undefined|multiply|Rerun|Float too large", name="paper"
):
    if hint := compile_pdf(folder, name):
        pytest.skip(hint)
    log = (folder / f"{name}.log").read_text()
    assert not re.findall(f".*(?:{faults}).*", log)


def write_document(folder, body, preamble=""):
    source = rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(source)


@pytest.fixture(scope="module")
def full(tmp_path_factory, plainly_named, whole):
    folder = tmp_path_factory.mktemp("full") / "user's run (1)"
    write_paper({"study": plainly_named}, whole[0], folder)
    return folder


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    run = make_run(
        schemes=("ML-KEM-768",),
        variants=("o3", "lto", HOSTILE),
        operations=("ntt",),
        cost=lambda scheme, operation, variant: plausible_cost(scheme, operation, "o3"),
        skipped=(Skipped(variant="avx2", reason=f"reason {HOSTILE}\n\n# more"),),
        name=f"run {HOSTILE}",
        cpu=f"cpu {HOSTILE} 龍",
    )
    return build(run, tmp_path_factory.mktemp("hostile"))


def test_every_exhibit_is_placed_in_the_same_order_in_both_formats(full, whole):
    exhibits = {exhibit.label: exhibit.name for exhibit in whole[1]}
    on_page = [attrs["id"] for tag, attrs in Page(full).elements if tag == "figure"]
    left_out = {"twins", "whole_calls", "whole_calls_table", "hand_simd_table", "all_operations"}
    assert len(set(on_page)) == len(on_page)
    assert {exhibits[k] for k in exhibits.keys() - on_page} == {f"mldsa_{n}" for n in left_out}
    sources = "".join((full / f"{name}.tex").read_text() for name in ("paper", "supplement"))
    # The supplement holds its tables itself.
    inputs = re.findall(r"(?:\\input\{|\\label\{tab:)(\w+)", sources)
    assert inputs == [exhibits[label] for label in on_page]


@pytest.mark.parametrize("paper", ["full", "hostile"])
def test_every_link_within_the_page_has_a_target(paper, request):
    page = Page(request.getfixturevalue(paper))
    targets = {href[1:] for href in page.values("href") if href.startswith("#")}
    assert "ref:mytkowicz" in targets
    assert targets <= set(page.values("id"))


def test_a_missing_exhibit_is_one_sentence_with_its_reason(hostile):
    missing = [e for e in read_exhibits(hostile.parent / "exhibits") if e.missing]
    text = Page(hostile).text
    reasons = {exhibit.name: to_plain(exhibit.missing) for exhibit in missing}
    for name in ("twins", "hand_simd", "whole_kem", "breakdown", "replication"):
        assert reasons[name] in text
    for exhibit in missing:
        assert exhibit.label not in (hostile / "paper.tex").read_text()


def test_hostile_names_stay_text_on_the_page(hostile):
    page = Page(hostile)
    for text in (f"run {HOSTILE}", f"cpu {HOSTILE}", f"reason {HOSTILE}", f"{HOSTILE}: portable"):
        assert text in page.text
    assert "i" not in [tag for tag, _ in page.elements]
    assert "z" not in page.values("href")


@needs_tex
def test_hostile_names_stay_text_in_the_pdf(hostile):
    compile_cleanly(hostile, faults="undefined|multiply|Rerun")
    text = poppler("pdftotext", hostile / "paper.pdf", "-")
    assert "a_b&c<i>$x^%#{" in text
    assert "Conclusion" in text


@needs_tex
def test_the_pdf_builds_alone_with_outline_fonts_and_the_same_bytes(full, tmp_path):
    moved = shutil.copytree(full, tmp_path / "moved")
    (moved / "paper.aux").write_text("\\relax\\newlabel{left by a killed run")
    # The shared table of builds has an awkward name that LaTeX cannot break.
    faults = r"Overfull(?!.*\n.*U\+4E2D)|undefined|multiply|Rerun|Float too large"
    compile_cleanly(full, faults)
    compile_cleanly(moved, faults)
    compile_cleanly(full, faults, "supplement")
    pages = poppler("pdftotext", full / "paper.pdf", "-").partition("References\n")[0].count("\f")
    assert 4 < pages <= 12
    assert (full / "paper.pdf").read_bytes() == (moved / "paper.pdf").read_bytes()
    fonts = poppler("pdffonts", full / "paper.pdf")
    assert "LMRoman" in fonts
    assert "Type 3" not in fonts


@needs_tex
def test_numbers_serve_another_paper_and_an_unknown_key_is_an_error(full, tmp_path):
    shutil.copy(full / "numbers.tex", tmp_path)
    write_document(tmp_path, r"\pqb{speedup/ML-KEM-768/nope/o3/avx2}", r"\input{numbers.tex}")
    with pytest.raises(PqbenchError, match="no number speedup/ML-KEM-768/nope"):
        compile_pdf(tmp_path)
    body = r"\pqb{speedup/ML-KEM-768/gen_a/o3/avx2} \pqb{direction/kem/o3/avx2}"
    write_document(tmp_path, body, r"\input{numbers.tex}")
    compile_cleanly(tmp_path)
    text = poppler("pdftotext", tmp_path / "paper.pdf", "-")
    assert float(text.partition("×")[0]) == pytest.approx(2.5, rel=0.03)
    assert "faster" in text


def test_without_tex_there_is_a_hint_and_no_stale_pdf(tmp_path, monkeypatch):
    (tmp_path / "paper.pdf").write_text("stale")
    monkeypatch.setenv("PATH", str(tmp_path))
    hint = compile_pdf(tmp_path)
    assert "texlive-latex-base" in hint
    assert "\n" not in hint
    assert not (tmp_path / "paper.pdf").exists()


@needs_tex
def test_an_absent_package_gives_the_hint(tmp_path):
    write_document(tmp_path, "text", r"\usepackage{pqbench-absent}")
    assert "TeX lacks pqbench-absent.sty" in compile_pdf(tmp_path)


@needs_tex
def test_a_latex_error_shows_the_log_from_the_error(tmp_path):
    (tmp_path / "paper.pdf").write_text("stale")
    write_document(tmp_path, r"\nonsense")
    with pytest.raises(PqbenchError, match=r"paper\.log\.\n! Undefined control sequence"):
        compile_pdf(tmp_path)
    assert not (tmp_path / "paper.pdf").exists()
