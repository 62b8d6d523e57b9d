"""Citations, cross-references and the placing of exhibits, numbered alike in both formats."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from pqbench.analysis.families import Family
from pqbench.errors import InputError, unknown_name
from pqbench.report.index import Exhibit
from pqbench.report.paper.markup import Deferred, Fragment
from pqbench.report.paper.outline import Reference
from pqbench.report.text import to_html, to_plain

_T = TypeVar("_T")


def _find(kind: str, name: str, known: Mapping[str, _T]) -> _T:
    if name not in known:
        raise unknown_name(kind, name, known)
    return known[name]


class CrossReferences:
    """Templates call `cite`, `shown`, `place`, `ref` and `section`."""

    def __init__(
        self, exhibits: Iterable[Exhibit], references: Mapping[str, Reference], prefix: str = ""
    ) -> None:
        """`prefix` begins each number, as the S of a supplement does."""
        self.prefix = prefix
        self._exhibits = {exhibit.name: exhibit for exhibit in exhibits}
        self._references = references
        self._numbers: dict[str, tuple[str, str]] = {}
        self.cited: dict[str, Reference] = {}
        self.placed: list[Exhibit] = []

    def within(self, family: Family) -> dict[str, Callable[..., object]]:
        """`shown`, `place` and `ref`, for which a name means the family's exhibit if it has one."""

        def own(name: str) -> str:
            return family.qualify(name) if family.qualify(name) in self._exhibits else name

        return {
            "shown": lambda name: self.shown(own(name)),
            "place": lambda name, subject: self.place(own(name), subject),
            "ref": lambda name: self.ref(own(name)),
        }

    def cite(self, *keys: str) -> Fragment:
        """Written straight after a word: it brings its own unbreakable space."""
        self.cited |= {key: _find("reference", key, self._references) for key in keys}
        links = (
            f'<a href="#ref:{self.prefix}{key}">{list(self.cited).index(key) + 1}</a>'
            for key in keys
        )
        return Fragment(rf"~\cite{{{','.join(keys)}}}", f"&nbsp;[{', '.join(links)}]")

    def shown(self, name: str) -> bool:
        return _find("exhibit", name, self._exhibits).missing is None

    def place(self, name: str, subject: str) -> Fragment | str:
        """The exhibit, or else a sentence on why there is none of `subject`."""
        exhibit = _find("exhibit", name, self._exhibits)
        if exhibit.missing is not None:
            return f"There is no {exhibit.kind} of {subject}: {exhibit.missing}."
        self.placed.append(exhibit)
        word = exhibit.kind.capitalize()
        number = f"{self.prefix}{sum(other.kind == exhibit.kind for other in self.placed)}"
        self.number(exhibit.label, word, number)
        download = f'<button type="button" data-download="{name}.csv">CSV</button>'
        text = f"<b>{word} {number}.</b> {to_html(exhibit.caption)} {download}"
        caption = f"<figcaption>{text}</figcaption>"
        content = f'<div class="scroll" tabindex="0">{exhibit.html or _image(exhibit)}</div>'
        body = content + caption if exhibit.kind == "figure" else caption + content
        figure = f'<figure id="{exhibit.label}">{body}</figure>\n'
        # A supplement has too little text to fill the pages between so many floats.
        is_supplement = bool(self.prefix)
        latex = (is_supplement and exhibit.longtable) or f"\\input{{{name}.tex}}\n"
        return Fragment(f"{latex}\n", figure, block=True)

    def ref(self, name: str) -> Deferred:
        return self._pointer(_find("exhibit", name, self._exhibits).label)

    def section(self, name: str) -> Deferred:
        return self._pointer(f"sec:{name}")

    def number(self, label: str, word: str, number: str) -> None:
        self._numbers[label] = word, number

    def _pointer(self, label: str) -> Deferred:
        def resolve() -> Fragment:
            if label not in self._numbers:
                raise InputError(
                    f"The paper refers to {label}, which this run's paper does not hold. "
                    "Put the sentence under the same condition as what it refers to."
                )
            word, number = self._numbers[label]
            anchor = f'<a href="#{label}">{word}&nbsp;{number}</a>'
            return Fragment(rf"{word}~\ref{{{label}}}", anchor)

        return resolve


def _image(figure: Exhibit) -> str:
    """The page's script gives it its source. Inline, the figures' ids and styles would collide."""
    summary = to_html(to_plain(figure.caption).replace("`", "").partition(". ")[0])
    return f'<img alt="{summary}" data-file="{figure.name}.svg">'
