"""Writing the build folder: paper.tex with all that it needs, numbers.tex and report.html."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pqbench.files import write_atomically
from pqbench.report.index import Exhibit
from pqbench.report.paper.context import Context
from pqbench.report.paper.markup import Format, Fragment, link
from pqbench.report.paper.outline import Outline, read_references
from pqbench.report.paper.references import CrossReferences
from pqbench.report.paper.renderer import compose
from pqbench.report.text import code
from pqbench.resources import PAPER_TEMPLATES

_OUTPUTS: dict[str, Format] = {"paper.tex": "latex", "report.html": "html"}
_LATEX_FILES = {"figure": (".tex", ".pdf"), "table": (".tex",)}


def write_document(
    facts: Context,
    outline: Outline,
    exhibits: Iterable[Exhibit],
    exhibits_folder: Path,
    build_folder: Path,
    templates: Path = PAPER_TEMPLATES,
    names: Mapping[str, object] | None = None,
) -> None:
    """Writes an outline as LaTeX and as a web page. Its templates see `facts` and `names`."""
    references = CrossReferences(exhibits_folder, exhibits, read_references(templates))
    content = {
        "paper": compose(facts, outline, references, templates, names or {}),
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


def write_numbers(
    numbers: Iterable[tuple[Fragment, str]], facts: Context, build_folder: Path, templates: Path
) -> None:
    """Writes numbers.tex, with a macro that gives each of the values by its key."""
    macros = _frames(templates, "latex").get_template("numbers.tex.j2")
    content = {"numbers": list(numbers), "data": facts, "code": code}
    write_atomically(build_folder / "numbers.tex", macros.render(content))


def _frames(templates: Path, format_: Format) -> Environment:
    """Loads the templates that frame the text: it escapes every value, and its delimiters are
    free in both LaTeX and HTML."""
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
