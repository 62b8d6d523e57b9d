"""The options that say how to read a file."""

from dataclasses import dataclass

from pqbench.comparison.readers.units import require_unit
from pqbench.errors import unknown_name

DECIMAL_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Hints:
    """What the user says of the files. Empty: the file must tell."""

    value_column: str = ""
    operation_column: str = ""
    process_column: str = ""
    unit: str = ""
    decimal: str = ""


def make_hints(value: str, operation: str, process: str, unit: str, decimal: str) -> Hints:
    """The hints for the words that the user typed. Raises InputError for one of no use."""
    mark = {sign: word for word, sign in DECIMAL_MARKS.items()}.get(decimal, decimal.lower())
    if mark and mark not in DECIMAL_MARKS:
        raise unknown_name("decimal mark", decimal, DECIMAL_MARKS)
    return Hints(value, operation, process, unit and require_unit(unit), mark)
