"""JSON, and taking from it only what has the expected type."""

import json
import reprlib
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from pqbench.comparison.readers.series import Floats, are_times, bad_time
from pqbench.errors import InputError

Object = dict[str, Any]
Kind = TypeVar("Kind")
_KINDS: dict[type, str] = {dict: "an object", list: "a list", str: "text"}


def parse(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise InputError(
            "its JSON is nested past the limit of about 1,000 levels. Give a file of timings."
        ) from None
    except json.JSONDecodeError as error:
        several = " Keep each run in a file of its own, and give their folder."
        hint = several if error.msg == "Extra data" else " If it was cut short, record it again."
        raise InputError(f"line {error.lineno}: the JSON is broken ({error.msg}).{hint}") from None
    except ValueError:
        raise InputError("it holds a number of thousands of digits. Correct it.") from None


def expect(value: object, kind: type[Kind], place: str) -> Kind:
    if not isinstance(value, kind):
        found = "missing" if value is None else reprlib.repr(value)
        raise InputError(f"{place} is {found}, and should be {_KINDS[kind]}. Record it again.")
    return value


def text(value: object, place: str) -> str:
    """A string that can be printed. JSON can spell half of a character, which no output holds."""
    return expect(value, str, place).encode(errors="replace").decode()


def times(values: list[Any], place: Callable[[int], str]) -> Floats:
    """The values as times. For an error, `place` says where the one at an index is in the file."""
    try:
        if not set(map(type, values)) <= {int, float}:
            raise TypeError
        array = np.array(values, np.float64)
    except (TypeError, OverflowError):
        array = np.array([_number(value) for value in values])
    if not (good := are_times(array)).all():
        first = int(good.argmin())
        quotes = " In JSON, a number has no quotes." if isinstance(values[first], str) else ""
        raise bad_time(place(first), "" if values[first] is None else values[first], quotes)
    return array


def times_at(values: object, place: str) -> Floats:
    return times(expect(values, list, place), lambda index: f"{place}[{index}]")


def _number(value: Any) -> float:
    return float(value) if type(value) in (int, float) and abs(value) < 1e300 else np.nan
