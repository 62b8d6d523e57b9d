"""The index of a folder of figures and tables."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from pqbench.errors import DataError
from pqbench.files import write_atomically
from pqbench.registry import STANDALONE, STUDY

Kind = Literal["figure", "table"]


@dataclass(frozen=True)
class Exhibit:
    name: str
    kind: Kind
    # Marked-up text, as is `missing`: see pqbench.report.text.
    caption: str
    # Why this run cannot have the exhibit, as a clause with no full stop; then it has no files.
    missing: str | None = None
    # For a table: a <table> element with its footnotes, and without its caption.
    html: str = ""
    # For a table: LaTeX that breaks across pages, where its .tex file may hold a float.
    longtable: str = ""

    @property
    def label(self) -> str:
        """The float's LaTeX label."""
        return f"{'fig' if self.kind == 'figure' else 'tab'}:{self.name}"


_EXHIBITS = TypeAdapter(list[Exhibit])


def index_name(experiment: str) -> str:
    """Returns the name, without ".json", of the file that lists an experiment's exhibits."""
    return experiment if experiment in STANDALONE else "exhibits"


def write_index(exhibits: list[Exhibit], folder: Path, experiment: str = STUDY) -> None:
    path = folder / f"{index_name(experiment)}.json"
    write_atomically(path, _EXHIBITS.dump_json(exhibits, indent=1) + b"\n")


def read_exhibits(folder: Path, experiment: str = STUDY) -> list[Exhibit]:
    path = folder / f"{index_name(experiment)}.json"
    try:
        return _EXHIBITS.validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError) as error:
        raise DataError(
            f"{path} is missing or damaged. Delete {folder} and run again to redraw the figures."
        ) from error
