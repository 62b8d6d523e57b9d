"""What the speed programs of liboqs and pq-crystals print: summaries of one process."""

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
from pqbench.comparison.readers.units import SOME_COUNTER, unit_named
from pqbench.errors import InputError

LIBOQS = Format(
    "liboqs", "Run the program 5 times or more, each into a file of its own, and give the folder."
)
LIBOQS_HEADER = re.compile(r"^[ \t|]*Operation *\| *Iterations *\|", re.M | re.I)
_COLUMNS = 7
# The precise mean. Two other columns share a name, so they go by position.
_MEAN = 5
PQ_CRYSTALS = Format(
    "pq-crystals",
    "Run test_speed 5 times or more, each into a file of its own, and give the folder.",
)
PQ_CRYSTALS_MEDIAN = re.compile(r"^[ \t]*median[ \t]*:[ \t]*(?:\d|\S+ cycles)", re.M | re.I)
_FIGURE = re.compile(r"(median|average)\s*:\s*(\S*)\s*(\S*)", re.I)
# What forks print beside the two figures.
_OTHER_FIGURE = re.compile(r"[:=]\s*[-+]?\d|^\W*$")


def read_liboqs(lines: Iterable[str]) -> Reading:
    """The output of speed_kem or speed_sig: a table of means."""
    series, scheme, unit = [], "", ""
    for number, line in enumerate(lines, 1):
        cells = [cell.strip() for cell in line.strip().removeprefix("|").split("|")]
        is_header = LIBOQS_HEADER.match(line)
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
            series.append(one_process(name, LIBOQS, unit, [mean], summary="mean"))
    return Reading(numbered(series))


def _unit(heading: str, line: int) -> str:
    for sign, unit in (("cycles", "cycles"), ("(ns)", "ns")):
        if sign in heading.lower():
            return unit
    raise InputError(f"line {line}: column 6 should be in cycles or ns. Record the file again.")


def read_pq_crystals(lines: Iterable[str]) -> Reading:
    """The output of test_speed: a label, then a median and an average."""
    series, label = [], ""
    for number, line in enumerate(map(str.strip, lines), 1):
        if figure := _FIGURE.match(line):
            value = parse_time(figure[2], number)
            if figure[1].lower() == "median":
                unit = unit_named(figure[3]) or SOME_COUNTER
                name = Name(operation=label.removesuffix(":").strip())
                series.append(one_process(name, PQ_CRYSTALS, unit, [value], summary="median"))
                label = label.removesuffix(":")
        elif line.endswith(":") or not (label.endswith(":") or _OTHER_FIGURE.search(line)):
            # A line with a colon stays the label until its median has come.
            label = line
    return Reading(numbered(series))
