"""From any experiment's samples to its results, its figures and tables, and the paper."""

from collections.abc import Mapping
from pathlib import Path

from pqbench.analysis.results import Results
from pqbench.experiments.migration.analysis import analyse_experiment
from pqbench.experiments.study import analysis
from pqbench.records.run import Run
from pqbench.registry import STUDY
from pqbench.report.index import Exhibit


def analyse(name: str, run: Run) -> Results:
    """Returns the results of `run`, which is the study's or a standalone experiment's."""
    return analysis.analyse(run) if name == STUDY else analyse_experiment(name, run)


def write_figures(name: str, results: Results, folder: Path, *, pgf: bool) -> list[Exhibit]:
    """Writes an experiment's figures and tables into `folder`, and returns their index."""
    from pqbench.experiments.migration.figures import write_experiment
    from pqbench.experiments.study.figures import write_catalogue

    if name == STUDY:
        return write_catalogue(results, folder, pgf=pgf)
    return write_experiment(name, results, folder / f"{name}.json", pgf=pgf)


def write_paper(results: Mapping[str, Results], figures_folder: Path, build_folder: Path) -> None:
    """Writes the paper on these experiments. Without the study, it is the short paper."""
    from pqbench.report.paper.sources import write_short_paper, write_sources

    standalone = {name: each for name, each in results.items() if name != STUDY}
    if STUDY in results:
        write_sources(results[STUDY], figures_folder, build_folder, experiments=standalone)
    else:
        write_short_paper(standalone, figures_folder, build_folder)
