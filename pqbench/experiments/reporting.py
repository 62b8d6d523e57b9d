"""From any experiment's samples to its results, its figures and tables, and the paper.

An experiment's modules are found by its name: README.md here lists them. They are imported
only when needed, since matplotlib alone takes a second.
"""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path

from pqbench.analysis.results import Results
from pqbench.config import PROFILES
from pqbench.experiments.study.context import StudyContext
from pqbench.experiments.study.explorer import explorer
from pqbench.experiments.study.summary import numbers
from pqbench.records import migration
from pqbench.records.run import Run
from pqbench.registry import STANDALONE, STUDY
from pqbench.report.index import Exhibit, read_exhibits
from pqbench.report.paper.context import Context
from pqbench.report.paper.outline import Outline, read_outline
from pqbench.report.paper.sources import write_document, write_numbers
from pqbench.report.text import listing, literal
from pqbench.resources import PAPER_TEMPLATES


def analyse(name: str, run: Run) -> Results:
    """Returns the results of `run`, which is the study's or a standalone experiment's."""
    results: Results = import_module(f"{__package__}.{name}.analysis").analyse(run)
    return results


def experiment_of(run: Run, folder: Path) -> str:
    """Returns whose run a folder holds. A study may have an experiment's name, but no survey."""
    name = folder.resolve().name
    return name if name in STANDALONE and migration.SURVEY in run.supplements else STUDY


def write_figures(
    name: str, results: Results, folder: Path, *, pgf: bool = False, width: float | None = None
) -> list[Exhibit]:
    """Writes an experiment's figures and tables into `folder`, and returns their index."""
    from pqbench.report.chart import PAGE_WIDTH
    from pqbench.report.files import write_files

    module = import_module(f"{__package__}.{name}.figures")
    return write_files(
        module.FIGURES,
        module.TABLES,
        results,
        folder,
        pgf=pgf,
        experiment=name,
        width=width or PAGE_WIDTH,
    )


def write_paper(
    results: Mapping[str, Results],
    figures_folder: Path,
    build_folder: Path,
    templates: Path = PAPER_TEMPLATES,
    *,
    title: str | None = None,
    authors: Sequence[str] = (),
) -> None:
    """Writes the sources of the paper on these experiments, whose figures must be written.

    With the study's results it is the study's paper and supplement, whose templates may quote the
    others. Without them it is the short paper on migration, which keeps its own title.
    """
    standalone = {name: Context(results[name]) for name in STANDALONE if name in results}
    exhibits = [each for name in results for each in read_exhibits(figures_folder, name)]
    # In a template, an experiment that the run lacks is None.
    names: dict[str, object] = {**dict.fromkeys(STANDALONE), **standalone}
    names |= {"experiments": list(standalone.values()), "limits": migration}
    titles = {name: import_module(f"{__package__}.{name}").TITLE for name in standalone}

    def signed(outline: Outline) -> Outline:
        author = listing(map(literal, authors)) if authors else outline.author
        return outline.with_experiments(titles).model_copy(update={"author": author})

    places = (exhibits, figures_folder, build_folder, templates, names)
    if STUDY not in results:
        facts = max(standalone.values(), key=lambda each: len(each.processes))
        write_document(facts, signed(read_outline(templates, "migration")), *places)
        return
    study = StudyContext(results[STUDY])
    write_numbers(numbers(study), study, build_folder, templates)
    outline = signed(_study_outline(study, templates, title))
    supplement = signed(read_outline(templates, "supplement"))
    supplement = supplement.model_copy(update={"title": f"{supplement.title} to “{outline.title}”"})
    write_document(
        study, outline, *places, supplement=supplement, explorer=explorer(results[STUDY])
    )


def _study_outline(study: StudyContext, templates: Path, title: str | None) -> Outline:
    """The outline of the run's profile, under `title` or else one that fits what was measured."""
    profile = PROFILES.get(study.setup.plan.profile)
    outline = read_outline(templates, profile.outline if profile else "outline")
    otherwise = outline.without_study if study.has_ladder else outline.without_ladder
    titles = outline if study.has_study else otherwise or outline
    usual = titles.title.replace("{families}", " and ".join(study.titles))
    return outline.model_copy(
        update={"title": literal(title) if title else usual, "subtitle": titles.subtitle}
    )
