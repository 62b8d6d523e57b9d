"""The paper of several machines. Its text is in paper/templates/sections/machines/."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pqbench.analysis.families import FAMILIES
from pqbench.analysis.machines import Survey
from pqbench.report.chart import Chart
from pqbench.report.files import write_files
from pqbench.report.machines import figures, ratios, runs
from pqbench.report.machines.context import SurveyContext
from pqbench.report.paper.outline import read_outline
from pqbench.report.paper.sources import write_document
from pqbench.report.table import Table
from pqbench.resources import PAPER_TEMPLATES

FIGURES: dict[str, Callable[[Survey], Chart]] = {
    family.qualify("decomposition"): partial(figures.decomposition, family)
    for family in FAMILIES.values()
}
TABLES: dict[str, Callable[[Survey], Table]] = {
    "machines": runs.machines,
    "differences": runs.differences,
    "gaps": runs.gaps,
    "noise": runs.noise,
    "cross_platform": ratios.best,
    "same_variant": ratios.same_means,
    "same_variant_cells": ratios.same_cells,
    "steps": ratios.steps,
}


def write_paper(survey: Survey, exhibits_folder: Path, build_folder: Path) -> None:
    exhibits = write_files(FIGURES, TABLES, survey, exhibits_folder)
    outline = read_outline(PAPER_TEMPLATES, "machines")
    write_document(SurveyContext(survey), outline, exhibits, exhibits_folder, build_folder)
