"""What `openssl speed` prints. A value is the mean of one process."""

import re
from collections.abc import Iterator

from pqbench.comparison.readers.series import (
    Format,
    Name,
    Omission,
    Reading,
    in_lines,
    numbered,
    one_process,
    parse_time,
)
from pqbench.errors import InputError

FORMAT = Format(
    "openssl speed",
    "Run openssl speed 5 times or more, each into a file of its own, and give the folder.",
)
# Public-key operations have a column of times and one of rates; ciphers a rate for each size.
SIGN = re.compile(
    r"^ *(?P<times>(?:(?:keygen|sign|op|encaps|encrypt)s? +)(?:[a-z]+ +)*)(?:[a-z.]+/s *)+$"
    r"|^type(?: +\d+ bytes)+ *$",
    re.M,
)
_TIME = re.compile(r"(?<=\s)(?:\d+\.\d+|inf|-?nan)s(?=\s|$)")
_KILOBYTES = re.compile(r"(?<=\s)\d+\.\d\d(?:k|(?=\s|$))")


def read(text: str) -> Reading:
    """The times come from the rates, which have more digits."""
    series, omitted = [], []
    for number, name, work, rate in _rates(text):
        if rate in ("inf", "nan", "-nan") or not (per_second := parse_time(rate, number)):
            omitted.append(Omission(name, f"has the rate {rate}, which stands for no time"))
        else:
            each = one_process(name, FORMAT, "s", [work / per_second], summary="mean")
            series.append(in_lines(each, [number], text))
    return Reading(numbered(series), omitted)


def _rates(text: str) -> Iterator[tuple[int, Name, float, str]]:
    """Each rate with its line, its name, and how much of what it counts makes one operation."""
    header = None
    for number, line in enumerate(text.split("\n"), 1):
        if found := SIGN.match(line):
            header = found
        elif header and (first := (_TIME if header["times"] else _KILOBYTES).search(line)):
            if header["times"]:
                work = dict.fromkeys(header["times"].split(), 1.0)
                rates = _TIME.sub("", line[first.start() - 1 :]).split()
            else:
                sizes = re.findall(r"\d+", header[0])
                work = {f"{size} bytes": int(size) / 1000 for size in sizes}
                rates = line[first.start() :].replace("k", " ").split()
            if len(rates) != len(work) or not re.search(r"\.\d|inf|nan", rates[-1]):
                raise InputError(f"line {number}: the row is cut short. Record the file again.")
            scheme = " ".join(line[: first.start()].split())
            for (operation, amount), rate in zip(work.items(), rates, strict=True):
                yield number, Name(scheme, operation), amount, rate
