"""The output of pq-crystals' test_speed: a label, then a median and an average."""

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

FORMAT = Format(
    "pq-crystals",
    "Run test_speed 5 times or more, each into a file of its own, and give the folder.",
)
_SIGN = re.compile(r"^[ \t]*median[ \t]*:[ \t]*(?:\d|\S+ cycles)", re.M | re.I)
_FIGURE = re.compile(r"(median|average)\s*:\s*(\S*)\s*(\S*)", re.I)
# What forks print beside the two figures.
_OTHER_FIGURE = re.compile(r"[:=]\s*[-+]?\d|^\W*$")


def recognises(head: str) -> bool:
    return bool(_SIGN.search(head))


def read(lines: Iterable[str]) -> Reading:
    series, label = [], ""
    for number, line in enumerate(map(str.strip, lines), 1):
        if figure := _FIGURE.match(line):
            value = parse_time(figure[2], number)
            if figure[1].lower() == "median":
                unit = unit_named(figure[3]) or SOME_COUNTER
                name = Name(operation=label.removesuffix(":").strip())
                series.append(one_process(name, FORMAT, unit, [value], summary="median"))
                label = label.removesuffix(":")
        elif line.endswith(":") or not (label.endswith(":") or _OTHER_FIGURE.search(line)):
            # A line with a colon stays the label until its median has come.
            label = line
    return Reading(numbered(series))
