"""Filling the sections' templates from the results."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from string import ascii_uppercase

from jinja2 import (
    Environment,
    FileSystemLoader,
    StrictUndefined,
    TemplateError,
    TemplateNotFound,
    Undefined,
)

from pqbench.analysis.families import FAMILIES
from pqbench.errors import InputError, unknown_name
from pqbench.report import text
from pqbench.report.paper import phrases
from pqbench.report.paper.context import Context
from pqbench.report.paper.markup import Fragment, Typesetter
from pqbench.report.paper.outline import Outline, Reference, Section
from pqbench.report.paper.references import CrossReferences
from pqbench.resources import PACKAGE, PAPER_TEMPLATES

_WORDING = (
    *(text.code, text.listing, text.literal, text.percent, text.significant, text.span, text.times),
    *(phrases.compare, phrases.stands, phrases.tally, phrases.estimate, phrases.gains_more),
    *(phrases.topic, phrases.count, phrases.out_of, phrases.names),
    *(phrases.duration, phrases.mean, phrases.standing, phrases.league, phrases.caveat),
    *(
        phrases.factors,
        phrases.shares,
        phrases.relative,
        phrases.loss,
        phrases.bounded,
        phrases.wiping,
        phrases.gain,
        phrases.speed,
        phrases.versus,
    ),
)


@dataclass(frozen=True)
class Heading:
    section: Section
    number: str
    level: int
    # What its template sees in place of the whole run's `data` and exhibits.
    scope: Mapping[str, object]

    @property
    def label(self) -> Fragment:
        name, family = self.section.name, self.section.family
        label = f"sec:{FAMILIES[family].qualify(name) if family else name}"
        return Fragment(label, label)


@dataclass(frozen=True)
class Manuscript:
    abstract: Fragment
    sections: list[tuple[Heading, Fragment]]
    appendix: list[tuple[Heading, Fragment]]
    # What it cites, in order; and what begins its numbers.
    references: Mapping[str, Reference]
    prefix: str


def compose(
    facts: Context,
    outline: Outline,
    references: CrossReferences,
    templates: Path,
    names: Mapping[str, object],
) -> Manuscript:
    """Fills an outline's sections. They see `facts` as `data`, and each of `names`.

    Those in the folder `templates` take the place of ours. Raises InputError for a mistake in one.
    """
    try:
        return _compose(facts, outline, references, templates, names)
    except TemplateError as error:
        frames = (
            f for f in traceback.extract_tb(error.__traceback__) if f.filename.endswith(".md")
        )
        places = [f"{frame.filename}, line {frame.lineno}: " for frame in frames]
        fault = (
            f"there is no section {error}" if isinstance(error, TemplateNotFound) else error.message
        )
        raise InputError(
            f"{''.join(places[-1:])}{fault}. paper/templates/README.md explains the templates."
        ) from error


def section_folders(templates: Path) -> list[Path]:
    """Where sections are looked for, in order."""
    layers = (templates, PAPER_TEMPLATES)
    within = [
        folder / place for folder in layers for place in ("sections", "sections/supplement", "")
    ]
    return [*within, PACKAGE / "experiments"]


def _compose(
    facts: Context,
    outline: Outline,
    references: CrossReferences,
    templates: Path,
    names: Mapping[str, object],
) -> Manuscript:
    typesetter = Typesetter()
    environment = _environment(facts, references, typesetter, templates)
    environment.globals |= names
    scope = partial(_scope, facts, references)
    main = list(
        _headings(
            environment, scope, outline.sections, (f"{references.prefix}{n}" for n in count(1))
        )
    )
    appendix = list(_headings(environment, scope, outline.appendix, iter(ascii_uppercase)))
    for word, headings in (("Section", main), ("Appendix", appendix)):
        for heading in headings:
            references.number(heading.label.latex, word, heading.number)
    # Every section is read before any is set, since the text refers forwards.
    parts = [(outline.abstract, {}), *((h.section.name, h.scope) for h in main + appendix)]
    drafts = [
        environment.get_template(f"{name}.md").render(seen) if name else "" for name, seen in parts
    ]
    abstract, *texts = map(typesetter.typeset, drafts)
    sections = list(zip(main + appendix, texts, strict=True))
    return Manuscript(
        abstract, sections[: len(main)], sections[len(main) :], references.cited, references.prefix
    )


def _scope(facts: Context, references: CrossReferences, family: str) -> Mapping[str, object] | None:
    """None if the run lacks the family."""
    if not family:
        return {}
    if family not in FAMILIES:
        raise unknown_name("family", family, FAMILIES)
    own = facts.of(family)
    return {"data": own, **references.within(FAMILIES[family])} if own else None


def _environment(
    facts: Context, references: CrossReferences, typesetter: Typesetter, templates: Path
) -> Environment:
    def slot(value: object) -> str:
        # `a if b` prints nothing when b is false, and a misspelt name raises its error.
        return str(value) if isinstance(value, Undefined) else typesetter.slot(value)

    environment = Environment(
        loader=FileSystemLoader(section_folders(templates), encoding="utf-8-sig"),
        undefined=StrictUndefined,
        finalize=slot,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    pointers = (
        references.cite,
        references.shown,
        references.place,
        references.ref,
        references.section,
    )
    environment.globals |= {function.__name__: function for function in (*_WORDING, *pointers)}
    environment.globals["data"] = facts
    environment.filters["literal"] = text.literal
    return environment


def _headings(
    environment: Environment,
    scope: Callable[[str], Mapping[str, object] | None],
    sections: Iterable[Section],
    numbers: Iterator[str],
    level: int = 1,
) -> Iterator[Heading]:
    for section in sections:
        applies = environment.compile_expression(section.when, undefined_to_none=False)
        if (seen := scope(section.family)) is not None and applies(**seen):
            number = next(numbers)
            yield Heading(section, number, level, seen)
            inner = map(f"{number}.{{}}".format, count(1))
            subsections = (
                part.model_copy(update={"family": part.family or section.family})
                for part in section.subsections
            )
            yield from _headings(environment, scope, subsections, inner, level + 1)
