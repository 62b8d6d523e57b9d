"""Writing the build folder: paper.tex with all that it needs, numbers.tex and report.html."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Protocol

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pqbench.analysis.results import Results
from pqbench.experiments.migration.analysis import Findings
from pqbench.files import write_atomically
from pqbench.report.index import Exhibit, read_exhibits
from pqbench.report.paper.context import Context
from pqbench.report.paper.experiments import ExperimentFacts, exhibits_of, template_names
from pqbench.report.paper.markup import Format, Fragment, link
from pqbench.report.paper.numbers import numbers
from pqbench.report.paper.outline import Outline, read_outline, read_references
from pqbench.report.paper.references import CrossReferences
from pqbench.report.paper.renderer import compose
from pqbench.report.text import code
from pqbench.resources import PAPER_TEMPLATES

_NONE: Mapping[str, Findings] = MappingProxyType({})
_OUTPUTS: dict[str, Format] = {"paper.tex": "latex", "report.html": "html"}
_LATEX_FILES = {"figure": (".tex", ".pdf"), "table": (".tex",)}


class Subject(Protocol):
    """What a title page needs of any paper's facts, as marked-up text."""

    @property
    def cpu(self) -> str: ...
    @property
    def date(self) -> str: ...


def write_sources(
    results: Results,
    exhibits_folder: Path,
    build_folder: Path,
    templates: Path = PAPER_TEMPLATES,
    experiments: Mapping[str, Findings] = _NONE,
) -> None:
    """The paper of one run."""
    facts = Context(results)
    outline = read_outline(templates)
    otherwise = outline.without_study if facts.has_ladder else outline.without_ladder
    titles = outline if facts.has_study else otherwise or outline
    title = titles.title.replace("{families}", " and ".join(facts.titles))
    outline = outline.model_copy(update={"title": title, "subtitle": titles.subtitle})
    exhibits = read_exhibits(exhibits_folder) + exhibits_of(experiments, exhibits_folder)
    write_document(facts, outline, exhibits, exhibits_folder, build_folder, templates, experiments)
    macros = _frames(templates, "latex").get_template("numbers.tex.j2")
    content = {"numbers": list(numbers(facts)), "data": facts, "code": code}
    write_atomically(build_folder / "numbers.tex", macros.render(content))


def write_short_paper(
    experiments: Mapping[str, Findings], exhibits_folder: Path, build_folder: Path
) -> None:
    """The paper of the experiments on migration alone."""
    facts = ExperimentFacts(max(experiments.values(), key=lambda each: len(each.processes)))
    outline = read_outline(PAPER_TEMPLATES, "migration")
    exhibits = exhibits_of(experiments, exhibits_folder)
    write_document(facts, outline, exhibits, exhibits_folder, build_folder, experiments=experiments)


def write_document(
    facts: Subject,
    outline: Outline,
    exhibits: Iterable[Exhibit],
    exhibits_folder: Path,
    build_folder: Path,
    templates: Path = PAPER_TEMPLATES,
    experiments: Mapping[str, Findings] = _NONE,
) -> None:
    """Any outline, as LaTeX and as a web page."""
    references = CrossReferences(exhibits_folder, exhibits, read_references(templates))
    content = {
        "paper": compose(facts, outline, references, templates, template_names(experiments)),
        "outline": outline,
        "references": references.cited,
        "data": facts,
        "code": code,
        "link": link,
    }
    # A PDF of earlier sources would pass for that of these.
    (build_folder / "paper.pdf").unlink(missing_ok=True)
    for exhibit in references.placed:
        for name in (exhibit.name + suffix for suffix in _LATEX_FILES[exhibit.kind]):
            write_atomically(build_folder / name, (exhibits_folder / name).read_bytes())
    for name, format_ in _OUTPUTS.items():
        frame = _frames(templates, format_).get_template(f"{name}.j2")
        write_atomically(build_folder / name, frame.render(content))


def _frames(templates: Path, format_: Format) -> Environment:
    """Its delimiters are free in both LaTeX and HTML, and it escapes every value."""
    return Environment(
        loader=FileSystemLoader(templates),
        undefined=StrictUndefined,
        finalize=lambda value: Fragment.of(value).set_in(format_),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        keep_trailing_newline=True,
    )
