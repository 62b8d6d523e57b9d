"""From any experiment's samples to its results, its figures and tables, and the paper.

An experiment's modules are found by its name: docs/development.md lists them. They are imported
only when needed, since matplotlib alone takes a second.
"""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from pqbench.analysis.results import Results
from pqbench.experiments.study.context import StudyContext
from pqbench.experiments.study.summary import numbers
from pqbench.records import migration
from pqbench.records.run import Run
from pqbench.registry import STANDALONE, STUDY
from pqbench.report.index import Exhibit, read_exhibits
from pqbench.report.paper.context import Context
from pqbench.report.paper.outline import Outline, read_outline
from pqbench.report.paper.sources import write_document, write_numbers
from pqbench.resources import PAPER_TEMPLATES


def analyse(name: str, run: Run) -> Results:
    """Returns the results of `run`, which is the study's or a standalone experiment's."""
    results: Results = import_module(f"{__package__}.{name}.analysis").analyse(run)
    return results


def write_figures(name: str, results: Results, folder: Path, *, pgf: bool = False) -> list[Exhibit]:
    """Writes an experiment's figures and tables into `folder`, and returns their index."""
    from pqbench.report.files import write_files

    module = import_module(f"{__package__}.{name}.figures")
    return write_files(module.FIGURES, module.TABLES, results, folder, pgf=pgf, experiment=name)


def write_paper(
    results: Mapping[str, Results],
    figures_folder: Path,
    build_folder: Path,
    templates: Path = PAPER_TEMPLATES,
) -> None:
    """Writes the sources of the paper on these experiments, whose figures must be written.

    Without the study's results, it is the short paper.
    """
    standalone = {name: Context(results[name]) for name in STANDALONE if name in results}
    if STUDY in results:
        study = StudyContext(results[STUDY])
        write_numbers(numbers(study), study, build_folder, templates)
        facts: Context = study
        outline = _study_outline(study, templates)
    else:
        facts = max(standalone.values(), key=lambda each: len(each.processes))
        outline = read_outline(templates, "migration")
    titles = {name: import_module(f"{__package__}.{name}").TITLE for name in standalone}
    exhibits = [each for name in results for each in read_exhibits(figures_folder, name)]
    # In a template, an experiment that the run lacks is None.
    names: dict[str, object] = {**dict.fromkeys(STANDALONE), **standalone}
    names |= {"experiments": list(standalone.values()), "limits": migration}
    outline = outline.with_experiments(titles)
    write_document(facts, outline, exhibits, figures_folder, build_folder, templates, names)


def _study_outline(study: StudyContext, templates: Path) -> Outline:
    """The main outline, under the title that fits what the run measured."""
    outline = read_outline(templates)
    otherwise = outline.without_study if study.has_ladder else outline.without_ladder
    titles = outline if study.has_study else otherwise or outline
    title = titles.title.replace("{families}", " and ".join(study.titles))
    return outline.model_copy(update={"title": title, "subtitle": titles.subtitle})
