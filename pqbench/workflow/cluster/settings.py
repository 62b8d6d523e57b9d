"""cluster.yaml: the kinds of node, and how to ask Slurm for each."""

import re
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

from pqbench.errors import InputError
from pqbench.yaml_file import read_yaml, validate

SETTINGS_FILE = "cluster.yaml"
_EXAMPLE = "as in\n  kinds:\n    zen4: {partition: cpu, constraint: zen4}"
Positive = Annotated[int, Field(ge=1, le=10_000_000)]


class Kind(BaseModel):
    """docs/machines.md explains each key. None: Slurm decides."""

    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    partition: str | None = None
    constraint: str | None = None
    account: str | None = None
    qos: str | None = None
    cpus: Positive = 4
    memory_mb: Positive = 4000
    minutes: Positive = 120
    wait_minutes: Positive = 720
    python: str | None = None
    setup: str | None = None

    @field_validator("partition", "account", "qos")
    @classmethod
    def _one_name(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"\w[\w.@+-]*", name):
            raise InputError(f"{name!r} is not one name of Slurm's. Give each its own kind.")
        return name

    @field_validator("constraint")
    @classmethod
    def _features(cls, text: str | None) -> str | None:
        if text is not None and not re.fullmatch(r"[\w(\[][\w.:=+&|,*()\[\]-]*", text):
            raise InputError(f"{text!r} is no constraint. Name features, as in zen4&avx512.")
        return text


def read_kinds(folder: Path) -> dict[str, Kind]:
    """A key beside `kinds` holds for every kind that does not set it."""
    path = folder / SETTINGS_FILE
    if not path.exists():
        raise InputError(f"{path} is missing. Name each kind of node in it, {_EXAMPLE}")
    saved = read_yaml(path)
    keys = [key for key in saved if key.strip().lower() == "kinds"]
    if len(keys) != 1 or not isinstance(named := saved.pop(keys[0]), dict) or not named:
        raise InputError(f"{path} must name each kind of node under one `kinds`, {_EXAMPLE}")
    common = validate(Kind, saved, f"{SETTINGS_FILE} key")
    kinds: dict[str, Kind] = {}
    for name, values in named.items():
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,29}", name):
            raise InputError(
                f"{name!r} cannot name a kind of node. Use up to 30 letters, digits, dots and "
                "hyphens, and indent its keys further than its name."
            )
        if not isinstance(values or {}, dict):
            raise InputError(f"The kind {name} in {path} needs keys, {_EXAMPLE}")
        own = validate(Kind, values or {}, f"{SETTINGS_FILE} key").model_dump(exclude_unset=True)
        kinds[name] = common.model_copy(update=own)
    return kinds
