"""The paper's two data files: its list of sections, and its references."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Self

import yaml
from pydantic import BaseModel, ConfigDict, TypeAdapter


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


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
    # Its text is sections/NAME.md.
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
    return Outline.model_validate(yaml.safe_load((templates / f"{name}.yaml").read_bytes()))


def read_references(templates: Path) -> dict[str, Reference]:
    entries = yaml.safe_load((templates / "references.yaml").read_bytes())
    return TypeAdapter(dict[str, Reference]).validate_python(entries)
