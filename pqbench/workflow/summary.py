"""The workflow's closing words: what was found, and where the outputs are."""

import shutil
import textwrap
from collections.abc import Collection, Iterable
from pathlib import Path

from pqbench.analysis.results import Results
from pqbench.experiments.study.context import StudyContext
from pqbench.experiments.study.summary import in_short
from pqbench.registry import STUDY
from pqbench.report.paper.sources import ABSTRACT_FILE
from pqbench.report.tex import how_to_get_pdf, missing_tex
from pqbench.report.text import to_plain
from pqbench.terminal import say
from pqbench.workflow.study import Study, Targets


def summarise(study: Study, targets: Targets, named: Collection[str] = ()) -> None:
    """Says what the experiments that were `named` as targets found, or else the study."""
    if not targets.has_paper or any(name in targets.experiments for name in named):
        _summarise_experiments(study)
    else:
        _summarise_study(study)


def _summarise_experiments(study: Study) -> None:
    if (abstract := study.short_paper / ABSTRACT_FILE).exists():
        _say_folded(abstract.read_text("utf-8").splitlines())
        _say_where(study, study.short_paper)


def _summarise_study(study: Study) -> None:
    if not (study.paper / "report.html").exists() or not study.results(STUDY).exists():
        return  # Only an earlier rule was asked for.
    results = Results.load(study.results(STUDY).parent)
    facts = StudyContext(results)
    say(f"The run {results.name}, on {to_plain(facts.cpu)}")
    _say_folded(map(to_plain, in_short(facts)))
    _say_where(study, study.paper)


def _say_folded(paragraphs: Iterable[str]) -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    for paragraph in paragraphs:
        say(textwrap.fill(paragraph, width, subsequent_indent="  ", break_on_hyphens=False))


def _say_where(study: Study, paper: Path) -> None:
    say(f"Samples  {study.data.absolute()}\nFigures  {study.figures.absolute()}")
    say(f"Report   {(paper / 'report.html').absolute()}")
    cause = missing_tex()
    say(f"Paper    {(paper / ('paper.tex' if cause else 'paper.pdf')).absolute()}")
    if cause:
        say(how_to_get_pdf(cause))
