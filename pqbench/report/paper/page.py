"""What report.html carries besides its text, so that it is one file that makes no request."""

import base64
import gzip
import html
import re
from collections.abc import Iterable, Mapping
from importlib.metadata import distribution
from pathlib import Path

from jinja2.utils import htmlsafe_json_dumps

from pqbench.report.index import Exhibit
from pqbench.report.paper.markup import Fragment

_FILES = {"figure": (".svg", ".csv"), "table": (".csv",)}
_BOKEH = ("bokeh/server/static/js/bokeh.min.js", "bokeh/server/static/js/bokeh-api.min.js")


def page_scripts(
    exhibits: Iterable[Exhibit], folder: Path, explorer: Mapping[str, object] | None
) -> dict[str, Fragment | None]:
    """The page's `files`, its `explorer` and its charting `library`, as contents of scripts."""
    names = (exhibit.name + suffix for exhibit in exhibits for suffix in _FILES[exhibit.kind])
    # Compressed, they take a fifth of the room.
    packed = {name: gzip.compress((folder / name).read_bytes(), mtime=0) for name in names}
    files = {name: base64.b64encode(content).decode() for name, content in packed.items()}
    if not explorer:
        return {"files": _json(files), "explorer": None, "library": None}
    library = "\n".join(
        Path(str(distribution("bokeh").locate_file(name))).read_text("utf-8") for name in _BOKEH
    )
    return {"files": _json(files), "explorer": _json(explorer), "library": Fragment("", library)}


def _json(value: object) -> Fragment:
    return Fragment("", str(htmlsafe_json_dumps(value, separators=(",", ":"), allow_nan=False)))


def plain_text(fragment: Fragment) -> str:
    """A fragment's paragraphs, one to a line, without figures, tables or citations."""
    prose = re.sub(r"<figure.*?</figure>|&nbsp;\[<a.*?</a>\]", "", fragment.html, flags=re.DOTALL)
    paragraphs = (html.unescape(re.sub(r"<[^>]*>", "", part)) for part in prose.split("</p>"))
    return "".join(f"{' '.join(words)}\n" for part in paragraphs if (words := part.split()))
