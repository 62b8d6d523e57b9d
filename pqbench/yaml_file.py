"""Reading YAML that people type and save, and turning its faults into clear messages."""

import re
import shlex
from collections.abc import Hashable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ValidationError

from pqbench.errors import InputError, unknown_name
from pqbench.files import decode_text

Model = TypeVar("Model", bound=BaseModel)
NOTHING = ("", "null", "Null", "NULL", "~")
# No-break spaces, where YAML needs plain ones: text copied from a web page has them.
_PASTED_SPACES = re.compile(r"(?:^|(?<=[:,-]))(?: *\xa0)+", re.MULTILINE)
# One item of a list may hold two words, as in `-O3 -mavx2` or `-include config.h`.
_BETWEEN_FLAGS = re.compile(r"\s+(?=-)|(?:(?<=^-include)|(?<=^-isystem)|(?<=^-[DILl]))\s+")
_MOST_CHARACTERS = 1_000_000


class _TooLarge(Exception):
    """With its aliases written out, a document would pass _MOST_CHARACTERS."""


class _TextLoader(yaml.BaseLoader):
    """Every scalar stays text, so `007` and `no` are names; a repeated key is an error."""

    def construct_document(self, node: yaml.Node) -> Any:
        """Refuses aliases of aliases, with which a few lines can stand for gigabytes."""
        pending, size = [node], 0
        while pending:
            value = pending.pop().value
            size += 1 + len(value)
            if size > _MOST_CHARACTERS:
                raise _TooLarge
            if isinstance(value, list):
                pending += (n for item in value for n in (item if type(item) is tuple else [item]))
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"'{key.value}' is given twice; keep one", problem_mark=key.start_mark
                )
            seen.add(str(key.value))
        mapping = dict(super().construct_mapping(node, deep))
        if isinstance(mapping.get("<<"), dict):
            return dict(mapping.pop("<<")) | mapping
        return mapping


def read_yaml(path: Path) -> dict[str, Any]:
    """A YAML file's keys and values, all as text. Raises InputError, with the line, for a fault."""
    try:
        text = decode_text(path.read_bytes())
        if text is None:
            raise yaml.YAMLError
        text = _PASTED_SPACES.sub(lambda spaces: spaces[0].replace("\xa0", " "), text)
        content = yaml.load(text, _TextLoader)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
    except _TooLarge:
        raise InputError(
            f"{path} comes to over {_MOST_CHARACTERS:,} characters with its aliases (*name) "
            "written out. Shorten it, and let no alias repeat itself or other aliases."
        ) from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(
            f"{path}{line}: {error.problem}. Write `key: value` lines, indent with spaces, "
            "and quote a value that begins with a sign such as * or holds a colon."
        ) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f"{path} is not YAML text. Save it as UTF-8.") from error
    if not content:
        return {}
    if not isinstance(content, dict):
        raise InputError(f"{path} must hold `key: value` lines, with a space after each colon.")
    return content


def validate(model: type[Model], values: dict[str, Any], what: str) -> Model:
    """Checks `values` against `model`, and returns the model. Keys may be in any letter case.

    Raises InputError for a bad key or value; `what` names the keys there, as in "config key".
    """
    given: dict[str, Any] = {}
    for key, value in values.items():
        name = str(key).strip().lower()
        if name not in model.model_fields:
            raise unknown_name(what, str(key), model.model_fields)
        if name in given and value != given[name]:
            raise InputError(f"The {what} '{name}' is given twice. Keep one.")
        if value is not None and value not in NOTHING:
            given[name] = value
    try:
        return model.model_validate(given)
    except ValidationError as error:
        problem = error.errors()[0]
        if isinstance(cause := problem.get("ctx", {}).get("error"), InputError):
            raise cause from None
        place = ".".join(map(str, problem["loc"]))
        if problem["type"] == "missing":
            raise InputError(f"The {what} '{place}' is missing. Add it.") from error
        raise InputError(
            f"The {what} '{place}' cannot be {problem['input']!r}. {problem['msg']}."
        ) from error


def _as_flags(value: object) -> object:
    if isinstance(value, str):
        return shlex.split(value)
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        return value
    flags = [flag for item in value for flag in _BETWEEN_FLAGS.split(item.strip()) if flag]
    if split := {"-Wl", "-Wa", "-Wp"} & set(flags):
        raise InputError(f"A comma ends an item of a list. Put the flag {min(split)},… in quotes.")
    return flags


# A compiler's flags, written as one line or as a list.
Flags = Annotated[tuple[str, ...], BeforeValidator(_as_flags)]
