"""From the templates' Markdown to LaTeX and HTML.

A value never meets the Markdown parser: a slot stands in for it until the mark-up is gone. So no
name in a run can start a list, a link or a command.
"""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.token import Token

from pqbench.errors import InputError
from pqbench.report.text import code, to_html, to_latex

Format = Literal["latex", "html"]

# Two private-use characters around the slot's number.
_SLOT = re.compile("\ue000([0-9]+)\ue001")
_SPACE_BEFORE_PUNCTUATION = re.compile(r"\s+(?=[.,;:](\s|$))")
_PARSER = MarkdownIt("commonmark", {"typographer": True}).enable("smartquotes")


@dataclass(frozen=True)
class Fragment:
    """A piece of the paper in both formats, already escaped. A block is not part of a paragraph."""

    latex: str
    html: str
    block: bool = False

    @classmethod
    def of(cls, value: object) -> "Fragment":
        if isinstance(value, Fragment):
            return value
        return cls(to_latex(str(value)), to_html(str(value)))

    def set_in(self, format_: Format) -> str:
        return self.latex if format_ == "latex" else self.html


# A reference to something further on is known only when every section has been read.
Deferred = Callable[[], Fragment]

_MARKUP = {
    "paragraph_open": Fragment("", "<p>"),
    "paragraph_close": Fragment("\n\n", "</p>\n"),
    "bullet_list_open": Fragment("\\begin{itemize}\n", "<ul>\n"),
    "bullet_list_close": Fragment("\\end{itemize}\n\n", "</ul>\n"),
    "ordered_list_open": Fragment("\\begin{enumerate}\n", "<ol>\n"),
    "ordered_list_close": Fragment("\\end{enumerate}\n\n", "</ol>\n"),
    "list_item_open": Fragment("\\item ", "<li>"),
    "list_item_close": Fragment("", "</li>\n"),
    "em_open": Fragment("\\emph{", "<em>"),
    "em_close": Fragment("}", "</em>"),
    "strong_open": Fragment("\\textbf{", "<strong>"),
    "strong_close": Fragment("}", "</strong>"),
    "softbreak": Fragment("\n", "\n"),
    "<sub>": Fragment("\\textsubscript{", "<sub>"),
    "</sub>": Fragment("}", "</sub>"),
    "<sup>": Fragment("\\textsuperscript{", "<sup>"),
    "</sup>": Fragment("}", "</sup>"),
}


def link(url: str) -> Fragment:
    """An address from the list of references."""
    return Fragment(rf"\url{{{url}}}", '<a href="{0}">{0}</a>'.format(html.escape(url)))


class Typesetter:
    """Holds the values of one paper, and sets the Markdown around them."""

    def __init__(self) -> None:
        self._values: list[Fragment | Deferred] = []

    def slot(self, value: object) -> str:
        """The text that stands for `value` in Markdown."""
        self._values.append(value if callable(value) else Fragment.of(value))
        mark = f"\ue000{len(self._values) - 1}\ue001"
        return f"\n\n{mark}\n\n" if isinstance(value, Fragment) and value.block else mark

    def typeset(self, markdown: str) -> Fragment:
        # Conditional clauses leave indentation and stray spaces behind, which mean nothing.
        lines = "\n".join(" ".join(line.split()) for line in markdown.splitlines())
        pieces = self._pieces(_PARSER.parse(_SPACE_BEFORE_PUNCTUATION.sub("", lines)))
        return Fragment("".join(p.latex for p in pieces), "".join(p.html for p in pieces), True)

    def _pieces(self, tokens: list[Token]) -> list[Fragment]:
        pieces: list[Fragment] = []
        for token in tokens:
            mark = token.content if token.type == "html_inline" else token.type
            if token.type == "inline":
                pieces += self._pieces(token.children or [])
            elif token.type == "text":
                pieces += self._text(token.content)
            elif token.type == "code_inline":
                pieces.append(Fragment.of(code(token.content)))
            elif token.type == "paragraph_close" and pieces[-1].block:
                del pieces[-2]
            elif mark in _MARKUP:
                pieces.append(_MARKUP[mark])
            else:
                raise InputError(
                    f"The paper's templates use Markdown that cannot be set ({mark}). "
                    "paper/templates/README.md lists what can."
                )
        return pieces

    def _text(self, text: str) -> list[Fragment]:
        return [
            self._value(int(part)) if index % 2 else Fragment.of(part)
            for index, part in enumerate(_SLOT.split(text))
            if part
        ]

    def _value(self, index: int) -> Fragment:
        value = self._values[index]
        return value() if callable(value) else value
