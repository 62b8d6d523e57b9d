"""The command, and each form of its result."""

import csv
import io
import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from commands import ROOT, run
from commands import pqbench as command
from markdown_it import MarkdownIt
from timing_files import save, table

import pqbench
from pqbench.cli.main import app
from pqbench.comparison.measured import compare_measured
from pqbench.errors import InputError

NAMES = [
    "=cmd()",
    "<script>x</script>",
    "a|b `c` [d](e)",
    r"\input{x} 50% $_#&",
    "\x1b[2Jtwo\nlines",
]


def compare(*arguments):
    """The command's exit status, from within this process."""
    return app(["compare", *map(str, arguments)], standalone_mode=False)


@pytest.fixture
def sides(tmp_path):
    old = table(tmp_path / "old <i>.csv", dict.fromkeys([*NAMES, "<b>gone"], 100), unit="us")
    return old, table(tmp_path / "new.csv", dict.fromkeys(NAMES, 200), seed=1, unit="us")


def test_the_command_prints_strict_json_and_writes_files_when_the_gate_fails(sides, tmp_path):
    outputs = [word for name in ("a.md", "b/c.html") for word in ("-o", tmp_path / name)]
    done = command("compare", *sides, "--json", "--fail-if-slower", 5, *outputs, status=1)
    found = json.loads(done.stdout, parse_constant=pytest.fail)
    assert [row["operation"] for row in found["comparisons"]] == NAMES
    fixed = """scheme operation baseline candidate unit baseline_median candidate_median speedup low
        high verdict cliffs_delta log10_p processes warnings"""
    row = found["comparisons"][0]
    assert set(fixed.split()) <= set(row)
    assert (row["scheme"], row["unit"], row["verdict"]) == (None, "us", "slower")
    assert found["skipped"][0]["reason"] == "<b>gone is only in the baseline"
    assert found["gate"]["passed"] is False and "The gate failed" in done.stderr
    assert (tmp_path / "a.md").read_text().startswith("**The gate failed")
    page = (tmp_path / "b/c.html").read_text()
    assert "data:image/svg+xml" in page and "&lt;script&gt;" in page
    assert not any(tag in page for tag in ("<script", "<i>", "<b>"))


def test_exit_statuses(sides, tmp_path, capsys):
    old, new = map(str, sides)
    assert compare(old, new) == compare(new, old, "--fail-if-slower", 0) == 0
    assert "The gate passed. Of 5 tested" in capsys.readouterr().out
    one = str(save(tmp_path / "one", "1\n2\n"))
    assert compare(one, one, "--fail-if-slower", 5) == 1
    assert "Nothing could be tested" in capsys.readouterr().out
    assert "no file or folder" in command("compare", old, tmp_path / "nothing", status=2).stderr


def test_no_output_overwrites_or_joins_the_inputs(sides, tmp_path):
    old, new = sides
    (tmp_path / "link.csv").symlink_to(new)
    before = new.read_bytes()
    for baseline, output in (
        (old, new),
        (old, tmp_path / "link.csv"),
        (tmp_path, tmp_path / "a.csv"),
    ):
        with pytest.raises(InputError, match="Name another"):
            compare(baseline, new, "-o", output)
    assert new.read_bytes() == before


def skewed_run():
    """The stored run, with two of the baseline's five processes three times as slow."""
    run = pqbench.load(ROOT / "tests/fixtures/format-1")
    slow = (run.raw["variant"] == "o3") & (run.raw["process"] < 2)
    return replace(run, raw=run.raw.assign(elapsed=run.raw["elapsed"] * (1 + 2 * slow)))


@pytest.mark.parametrize("form", ["table", "markdown", "latex", "html", "csv", "json"])
def test_the_times_beside_a_speedup_divide_to_it(form):
    report = compare_measured(skewed_run())
    rows = report.comparisons
    assert (rows.baseline_median / rows.candidate_median < 0.8 * rows.speedup).all()
    text, keys = report.render(form), ("baseline_centre", "candidate_centre", "speedup")
    if form == "json":
        shown = [[row[key] for key in keys] for row in json.loads(text)["comparisons"]]
    elif form == "csv":
        shown = [[float(row[key]) for key in keys] for row in csv.DictReader(io.StringIO(text))]
    else:
        time = rf"([\d,.]+) {rows.unit[0]}\D+"
        found = re.findall(rf"{time}{time}([\d,.]+)", text)
        shown = [[float(number.replace(",", "")) for number in row] for row in found]
    assert len(shown) == len(rows)
    for baseline, candidate, speedup in shown:
        assert baseline / candidate == pytest.approx(speedup, rel=0.015)


def test_names_stay_text(sides):
    found = pqbench.compare(*sides)
    text = found.render()
    assert "\x1b" not in text and "geometric mean" in text and all(n in text for n in NAMES[:4])
    rows = list(csv.DictReader(io.StringIO(found.render("csv"))))
    assert [row["operation"] for row in rows[:2]] == ["'=cmd()", NAMES[1]]
    page = MarkdownIt().enable("table").render(found.render("markdown"))
    assert "<code>a|b `c` [d](e)</code>" in page and page.count("<tr>") == len(NAMES) + 2
    assert not any(tag in page for tag in ("<script", "<i>", "<b>", "<a "))


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no pdflatex")
def test_the_latex_compiles(sides, tmp_path):
    pqbench.compare(*sides, fail_if_slower=1).save(tmp_path / "table.tex")
    preamble = r"\documentclass{article}\usepackage{graphicx,booktabs,longtable}"
    save(tmp_path / "main.tex", preamble + r"\begin{document}\input{table}\end{document}")
    latex = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "main"]
    assert subprocess.run(latex, cwd=tmp_path, capture_output=True).returncode == 0


def test_help_loads_no_heavy_library():
    loaded = run([sys.executable, "-c", "import sys, pqbench.cli.main; print(*sys.modules)"])
    assert not {"numpy", "pandas", "pyarrow", "scipy", "matplotlib"} & set(loaded.stdout.split())
