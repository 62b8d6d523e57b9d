"""Writing the build folder: the LaTeX with all that it needs, numbers.tex and report.html."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from pqbench.files import write_atomically
from pqbench.report.index import Exhibit
from pqbench.report.paper.context import Context
from pqbench.report.paper.markup import Format, Fragment, link
from pqbench.report.paper.outline import Outline, read_references
from pqbench.report.paper.page import page_scripts, plain_text
from pqbench.report.paper.references import CrossReferences
from pqbench.report.paper.renderer import compose
from pqbench.report.text import code, literal
from pqbench.resources import PAPER_TEMPLATES

_LATEX_FILES = {"figure": (".tex", ".pdf"), "table": (".tex",)}
# The abstract as plain text, for the terminal.
ABSTRACT_FILE = "abstract.txt"


def write_document(
    facts: Context,
    outline: Outline,
    exhibits: Sequence[Exhibit],
    exhibits_folder: Path,
    build_folder: Path,
    templates: Path = PAPER_TEMPLATES,
    names: Mapping[str, object] | None = None,
    *,
    supplement: Outline | None = None,
    explorer: Mapping[str, object] | None = None,
) -> None:
    """Writes an outline, and its supplement, as LaTeX and as one web page.

    The templates see `facts` and `names`. `explorer` is the data of the page's charts.
    """
    shared = {"data": facts, "code": code, "link": link, "literal": literal}
    manuscripts, placed = {}, []
    for name, prefix, part in (("paper", "", outline), ("supplement", "S", supplement)):
        # A PDF of earlier sources would pass for that of these.
        (build_folder / f"{name}.pdf").unlink(missing_ok=True)
        if part:
            references = CrossReferences(exhibits, read_references(templates), prefix)
            manuscripts[name] = compose(facts, part, references, templates, names or {})
            placed += references.placed
            frame = _frames(templates, "latex").get_template("paper.tex.j2")
            source = frame.render(shared, paper=manuscripts[name], outline=part)
            write_atomically(build_folder / f"{name}.tex", source)
    for exhibit in placed:
        for name in (exhibit.name + suffix for suffix in _LATEX_FILES[exhibit.kind]):
            write_atomically(build_folder / name, (exhibits_folder / name).read_bytes())
    write_atomically(build_folder / ABSTRACT_FILE, plain_text(manuscripts["paper"].abstract))
    page = _frames(templates, "html").get_template("report.html.j2")
    scripts = page_scripts(placed, exhibits_folder, explorer)
    content = page.render(shared, outline=outline, manuscripts=manuscripts, **scripts)
    write_atomically(build_folder / "report.html", content)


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
        loader=FileSystemLoader([templates, PAPER_TEMPLATES]),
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
