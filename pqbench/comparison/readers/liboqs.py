"""What liboqs's speed_kem and speed_sig print. A value is the mean of one process."""

import re
from dataclasses import replace
from functools import partial

from pqbench.comparison.readers.series import (
    Format,
    Name,
    Reading,
    numbered,
    one_process,
    parse_time,
)
from pqbench.comparison.readers.source import HEAD
from pqbench.comparison.readers.units import SOME_COUNTER
from pqbench.errors import InputError

FORMAT = Format(
    "liboqs", "Run the program 5 times or more, each into a file of its own, and give the folder."
)
SIGN = re.compile(r"^[ \t|]*Operation *\| *Iterations *\|", re.M | re.I)
_COLUMNS = 7
# The precise mean. Two other columns share a name, so they go by position.
_MEAN = 5
_PLATFORM = re.compile(r"^Target platform:\s*(\S+)", re.M)
_X86 = re.compile(r"x86|amd64|i[3-6]86", re.I)


def read(text: str) -> Reading:
    series, scheme, unit = [], "", ""
    for number, line in enumerate(text.split("\n"), 1):
        cells = [cell.strip() for cell in line.strip().removeprefix("|").split("|")]
        is_header = SIGN.match(line)
        if len(cells) == 1 or not (unit or is_header) or not cells[0].strip("-:"):
            continue
        if len(cells) < _COLUMNS:
            raise InputError(f"line {number}: the row is cut short. Record the file again.")
        if is_header:
            unit = _unit(cells[_MEAN], number, text[:HEAD])
        elif not any(cells[1:]):
            scheme = cells[0]
        else:
            mean = parse_time(cells[_MEAN], number)
            name = Name(scheme, cells[0])
            each = one_process(name, FORMAT, unit, [mean], summary="mean")
            series.append(replace(each, place=partial("line {}".format, number)))
    return Reading(numbered(series))


def _unit(heading: str, line: int, head: str) -> str:
    if "cycles" in heading.lower():
        # On x86 its "CPU cycles" are those of rdtsc, whose rate is fixed.
        platform = _PLATFORM.search(head)
        return SOME_COUNTER if not platform else "ticks" if _X86.match(platform[1]) else "cycles"
    if "(ns)" in heading.lower():
        return "ns"
    raise InputError(f"line {line}: column 6 should be in cycles or ns. Record the file again.")
