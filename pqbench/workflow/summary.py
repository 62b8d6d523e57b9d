"""The workflow's closing words: the headline table, and where the outputs are."""

from pathlib import Path

from pqbench.analysis.cells import clock_hz
from pqbench.analysis.comparisons import between
from pqbench.analysis.results import Results
from pqbench.analysis.variants import CHECKED_SUFFIX
from pqbench.comparison.measured import report_rows
from pqbench.experiments.study.context import StudyContext
from pqbench.experiments.study.summary import headline
from pqbench.registry import STUDY
from pqbench.report.tex import how_to_get_pdf, missing_tex
from pqbench.report.text import to_plain
from pqbench.schemes import describe
from pqbench.terminal import say
from pqbench.variants import BASELINE, twin_of
from pqbench.workflow.study import Study, Targets


def summarise(study: Study, targets: Targets) -> None:
    if targets.has_paper:
        _summarise_study(study)
    elif (study.short_paper / "report.html").exists():
        _say_where(study, study.short_paper)


def _summarise_study(study: Study) -> None:
    folder = study.results(STUDY).parent
    if not (study.paper / "report.html").exists() or not study.results(STUDY).exists():
        return  # Only an earlier rule was asked for.
    results = Results.load(folder)
    say(f"\nThe run {results.name}, on {results.setup.host.cpu}")
    _show_headline(results)
    say("")
    for line in headline(StudyContext(results)):
        say(to_plain(line))
    for skip in results.skipped:
        say(f"Skipped {skip.variant}: {skip.reason}")
    _say_where(study, study.paper)


def _say_where(study: Study, paper: Path) -> None:
    say(f"\nSamples  {study.data.absolute()}\nFigures  {study.figures.absolute()}")
    say(f"Report   {(paper / 'report.html').absolute()}")
    cause = missing_tex()
    say(f"Paper    {(paper / ('paper.tex' if cause else 'paper.pdf')).absolute()}")
    if cause:
        say(how_to_get_pdf(cause))


def _show_headline(results: Results) -> None:
    """The top of the ladder against the reference build, or the nearest that the run has."""
    rows = results.comparisons
    pairs = list(dict.fromkeys(zip(rows["baseline"], rows["candidate"], strict=True)))
    if not pairs:
        return
    ladder = [variant.name for variant in results.roster.platform.ladder]

    def rank(pair: tuple[str, str]) -> tuple[int, bool]:
        height = ladder.index(pair[1]) if pair[1] in ladder else -1 - bool(twin_of(pair[1]))
        return height, pair[0] == BASELINE

    baseline, candidate = max(pairs, key=rank)
    rows = between(rows, (baseline, candidate))
    wanted = [
        describe(scheme, operation).group in ("arithmetic", "whole")
        and not operation.endswith(CHECKED_SUFFIX)
        for scheme, operation in zip(rows["scheme"], rows["operation"], strict=True)
    ]
    report = report_rows(
        baseline,
        candidate,
        rows[wanted] if any(wanted) else rows,
        clock_hz(results.setup, results.processes),
    )
    say(f"\n{report.render().rstrip()}")
