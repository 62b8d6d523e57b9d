"""A new experiment takes one folder, and one line in the registry."""

import csv
import os
import shutil
import subprocess
import sys

import pytest

import pqbench
from pqbench.resources import ROOT

TOY = {
    "__init__.py": '''
"""A toy experiment: the inverse NTT beside the NTT."""

TITLE = "There and back"
''',
    "measuring.py": """
from pqbench.records.provenance import Plan
from pqbench.timing.job import TimeOperations


def measure(runner):
    what = {"schemes": ["ML-KEM-512"], "variants": ["o3"], "operations": ["ntt", "invntt"]}
    sizes = {"processes": 2, "rounds": 3, "samples_per_round": 2}
    runner.begin(Plan(profile=runner.config.profile, seed=1, **what, **sizes))
    runner.sample(TimeOperations())
""",
    "analysis.py": """
from pqbench.analysis.results import Results


def analyse(run):
    medians = run.samples.groupby("operation", observed=True)["value"].median()
    return Results.of(run, {"medians": medians.reset_index().astype({"operation": str})})
""",
    "figures.py": """
from pqbench.report.chart import Chart, new_figure
from pqbench.report.table import Column, Table


def bars(results):
    figure = new_figure(2)
    figure.subplots().barh(results.medians["operation"], results.medians["value"])
    return Chart(figure, "The toy's bars.", results.medians)


def table(results):
    rows = [[name, f"{value:.0f}"] for name, value in results.medians.to_numpy()]
    return Table("The toy's medians.", [Column("Operation"), Column("Time")], rows, results.medians)


FIGURES = {"toy_bars": bars}
TABLES = {"toy_table": table}
""",
    "section.md": """
The toy timed {{ names(toy.rows("medians") | map(attribute="operation") | sort) }}.

{{ place("toy_bars", "figure") }}

{{ place("toy_table", "table") }}
""",
}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A folder in which a copy of the package, with the toy added, has run the toy."""
    copy = tmp_path_factory.mktemp("with_toy")
    for part in ("pqbench", "csrc", "peers", "paper/templates"):
        shutil.copytree(ROOT / part, copy / part)
    shutil.copy(ROOT / "Snakefile", copy)
    (copy / "pqbench/experiments/toy").mkdir()
    for name, text in TOY.items():
        (copy / "pqbench/experiments/toy" / name).write_text(text)
    registry = copy / "pqbench/registry.py"
    registry.write_text(registry.read_text().replace('"threads",\n', '"threads",\n    "toy",\n'))
    folder = tmp_path_factory.mktemp("study")
    done = subprocess.run(
        [sys.executable, "-m", "pqbench", "run", "toy", "--name", "mine", "--profile", "quick"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(copy)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return folder


def test_the_toy_is_measured_analysed_drawn_and_written_up(study):
    samples = pqbench.load(study / "data/mine/toy").samples
    assert len(samples) == 2 * 2 * 3 * 2
    with (study / "figures/mine/toy_table.csv").open() as table:
        medians = {row["operation"]: float(row["value"]) for row in csv.DictReader(table)}
    ntt = samples.loc[samples["operation"] == "ntt", "value"]
    assert medians["ntt"] == pytest.approx(ntt.median())
    (report,) = (study / "paper/build/mine").rglob("report.html")
    page = report.read_text()
    assert "There and back" in page
    assert "<code>invntt</code> and <code>ntt</code>" in page
    assert "<svg" in page or "image/svg" in page
    assert f"{medians['ntt']:.0f}" in page
