"""What a manifest says of a KEM that pqbench does not know."""

import re
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from pqbench.errors import InputError
from pqbench.yaml_file import validate

_THOUSANDS = re.compile(r"\d{1,3}([,\s]\d{3})+")
_LARGEST = 1 << 26


def _without_separators(value: object) -> object:
    grouped = isinstance(value, str) and _THOUSANDS.fullmatch(value.strip())
    return re.sub(r"\D", "", str(value)) if grouped else value


Bytes = Annotated[int, BeforeValidator(_without_separators), Field(gt=0, le=_LARGEST)]


class Sizes(BaseModel):
    model_config = ConfigDict(frozen=True)

    public_key: Bytes
    secret_key: Bytes
    ciphertext: Bytes
    # A shorter one could be equal to another by chance, and fail the gate.
    shared_secret: Annotated[Bytes, Field(ge=8)]


def _as_sizes(value: object) -> object:
    if not isinstance(value, dict):
        raise InputError(f"`sizes` must map {', '.join(Sizes.model_fields)} to numbers of bytes.")
    return validate(Sizes, value, "size")


GivenSizes = Annotated[Sizes | None, BeforeValidator(_as_sizes)]
# NIST's security category; 0 if it is unknown.
Level = Annotated[int, Field(ge=0, le=5)]


def has_sizes(part: object) -> bool:
    return isinstance(part, dict) and any(key.strip().lower() == "sizes" for key in part)
