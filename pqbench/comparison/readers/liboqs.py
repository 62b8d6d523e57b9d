"""The output of liboqs's speed_kem and speed_sig: a table of means."""

import re
from collections.abc import Iterable

from pqbench.comparison.readers.series import (
    Format,
    Name,
    Reading,
    numbered,
    one_process,
    parse_time,
)
from pqbench.errors import InputError

FORMAT = Format(
    "liboqs", "Run the program 5 times or more, each into a file of its own, and give the folder."
)
_HEADER = re.compile(r"^[ \t|]*Operation *\| *Iterations *\|", re.M | re.I)
_COLUMNS = 7
# The precise mean. Two other columns share a name, so they go by position.
_MEAN = 5


def recognises(head: str) -> bool:
    return bool(_HEADER.search(head))


def read(lines: Iterable[str]) -> Reading:
    series, scheme, unit = [], "", ""
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in line.strip().removeprefix("|").split("|")]
        is_header = _HEADER.match(line)
        if len(cells) == 1 or not (unit or is_header) or not cells[0].strip("-:"):
            continue
        if len(cells) < _COLUMNS:
            raise InputError(f"line {number}: the row is cut short. Record the file again.")
        if is_header:
            unit = _unit(cells[_MEAN], number)
        elif not any(cells[1:]):
            scheme = cells[0]
        else:
            mean = parse_time(cells[_MEAN], number)
            name = Name(scheme, cells[0])
            series.append(one_process(name, FORMAT, unit, [mean], summary="mean"))
    return Reading(numbered(series))


def _unit(heading: str, line: int) -> str:
    for sign, unit in (("cycles", "cycles"), ("(ns)", "ns")):
        if sign in heading.lower():
            return unit
    raise InputError(f"line {line}: column 6 should be in cycles or ns. Record the file again.")
