"""The paper's two data files: its list of sections, and its references."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from pqbench.errors import InputError
from pqbench.resources import PAPER_TEMPLATES
from pqbench.yaml_file import read_yaml

_T = TypeVar("_T")


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Section(Entry):
    """Its text is sections/NAME.md. An experiment's is section.md in the experiment's folder."""

    name: str
    title: str = ""
    # A Jinja expression; the section is left out of a run for which it is false.
    when: str = "true"
    # In the PDF, every earlier figure and table comes before this section.
    after_floats: bool = False
    # The section and its subsections see this family alone, and need it to be in the run.
    family: str = ""
    subsections: tuple["Section", ...] = ()


class Titles(Entry):
    """In a title, {families} stands for those of the run."""

    title: str
    subtitle: str


class Outline(Titles):
    # For a run without the published study's family.
    without_study: Titles | None = None
    # For a run that only compares others' code.
    without_ladder: Titles | None = None
    author: str
    # Its text is sections/NAME.md. Empty: a table of contents stands in its place.
    abstract: str = "abstract"
    sections: tuple[Section, ...]
    appendix: tuple[Section, ...] = ()

    def with_experiments(self, titles: Mapping[str, str]) -> Self:
        """Returns a copy in which the section `experiments` has become one for each of `titles`."""

        def expand(sections: Iterable[Section]) -> Iterator[Section]:
            for section in sections:
                if section.name == "experiments":
                    for name, title in titles.items():
                        yield section.model_copy(update={"name": f"{name}/section", "title": title})
                else:
                    yield section.model_copy(
                        update={"subsections": (*expand(section.subsections),)}
                    )

        return self.model_copy(update={"sections": (*expand(self.sections),)})


class Reference(Entry):
    authors: str = ""
    title: str
    source: str = ""
    url: str = ""


def read_outline(templates: Path, name: str = "outline") -> Outline:
    """That of the folder `templates`, or else ours."""
    path = _layers(templates, name)[-1]
    return _checked(path, TypeAdapter(Outline))


def read_references(templates: Path) -> dict[str, Reference]:
    """Ours, and those of the folder `templates`."""
    each = (
        _checked(path, TypeAdapter(dict[str, Reference]))
        for path in _layers(templates, "references")
    )
    return {key: reference for entries in each for key, reference in entries.items()}


def _layers(templates: Path, name: str) -> list[Path]:
    paths = (folder / f"{name}.yaml" for folder in (PAPER_TEMPLATES, templates))
    return [path for path in paths if path.is_file()]


def _checked(path: Path, kind: TypeAdapter[_T]) -> _T:
    try:
        return kind.validate_python(read_yaml(path))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        hint = "paper/templates/README.md has the keys."
        raise InputError(f"{path}: {place}: {first['msg']}. {hint}") from error
