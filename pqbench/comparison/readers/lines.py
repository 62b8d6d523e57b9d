"""The output of programs that print a label, a number and a unit on a line for each benchmark."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.numbers import read_numbers
from pqbench.comparison.readers.series import (
    Format,
    Name,
    Omission,
    Reading,
    Summary,
    in_lines,
    numbered,
    one_process,
    under_title,
)
from pqbench.comparison.readers.units import SOME_COUNTER, UNIT_PATTERN, unit_named
from pqbench.errors import InputError

# A line of words, which is neither a figure nor a row of figures.
_ANY_TITLE = r"(?!.*[:=]\s*[-+]?\d)(?!.*\s\d+\s+\d+\s)[-=#*\s]*(?P<title>\w.*?)[-=#*:\s]*$"
_NEVER = r"(?!)"


@dataclass(frozen=True)
class LineFormat:
    """Regular expressions for one program's lines, which are matched without their indentation."""

    format: Format
    # A line with a time: `value`, and perhaps `unit` and `name`. Without a name, the line above
    # has it.
    time: str
    # The start of such a line. What has this and not the rest is damaged.
    start: str = _NEVER
    # What a last line without a line break may have been cut to, though it is harmless elsewhere.
    cut: str = _NEVER
    summary: Summary = ""
    # Lines with the same name are samples of one benchmark.
    has_samples: bool = False
    # What the benchmarks below it have in common, as `title`.
    title: str = _ANY_TITLE
    # The title is always part of a benchmark's name, as Go's package is.
    titles_name: bool = False
    # A pattern and its replacement, applied first, so that each time has one line with its name.
    rewrite: tuple[str, str] = (_NEVER, "")
    # A line with a figure that may be a benchmark's, which is not read: the user is told.
    unread: str = _NEVER
    # A line that reports a failure of the benchmark `name`.
    failure: str = _NEVER
    # The program always prints this decimal mark. Empty: the numbers must tell.
    decimal: str = "point"
    # Any file may have such a line, so at least this share of those with a digit must be one.
    least_share: float = 0.0

    def fits(self, head: str) -> bool:
        time = re.compile(self.time)
        head = re.sub(*self.rewrite, head)
        lines = [line.strip() for line in head.split("\n") if re.search(r"\d", line)]
        count = sum(bool(time.match(line)) for line in lines if len(line) <= _LONGEST_LINE)
        return count > 0 and count >= self.least_share * len(lines)


def _format(name: str, command: str, *, labelled: bool = False) -> Format:
    advice = f"Run {command} 5 times or more, each into a file of its own, and give the folder."
    return Format(name, advice, labelled)


_LONGEST_LINE = 1000
_UNIT = f"(?P<unit>{UNIT_PATTERN})"
# The first that fits a file reads it.
LINE_FORMATS = (
    LineFormat(
        _format("pq-crystals", "test_speed"),
        time=r"(?i)median\s*:\s*(?P<value>\d\S*|\S+(?= cycles))\s*(?P<unit>\S*)",
        start=r"(?i)median\s*:",
        summary="median",
    ),
    LineFormat(
        _format("mlkem-native", "the benchmark"),
        time=r"(?P<name>\S.*?) (?P<unit>cycles)(?: \(\w+\))? ?= *(?P<value>\S+)$",
        start=r".* cycles ?=\s*$",
        summary="median",
    ),
    LineFormat(
        _format("pqm4's output", "the benchmark"),
        time=r"(?P<name>\S.*?) (?P<unit>cycles):\0(?P<value>\d+)$",
        start=r".* cycles:$",
        has_samples=True,
        title=_NEVER,
        # The number is on the line under its label. A NUL joins them, since no text has one.
        rewrite=(r"(?m)^(\w[\w ]{0,80} cycles:) *\n(?=\d+ *$)", "\n\\1\0"),
    ),
    LineFormat(
        _format("cargo bench", "cargo bench", labelled=True),
        time=r"test (?P<name>.*?\S) +\.\.\. bench: +(?P<value>\S+) (?P<unit>\w+)/iter",
        start=r"test .* bench:",
        summary="median",
        title=r"Running (?:unittests )?(?P<title>\S+) \(",
        failure=r"test (?P<name>.*?\S) +\.\.\. FAILED",
    ),
    LineFormat(
        _format("criterion's text", "cargo bench", labelled=True),
        time=rf"(?:(?P<name>.*?\S)\s+)?time:\s+\[\S+ \S+ (?P<value>\S+) {_UNIT} \S+ \S+\]",
        start=r"(?:.*\s)?time:\s+\[[^%]*$",
        summary="mean",
        title=_NEVER,
        rewrite=(r"(?m)^ *change: *$", ""),
    ),
    LineFormat(
        _format("go test", "go test -bench", labelled=True),
        time=r"(?P<name>Benchmark\S*)\s+\d+\s+(?P<value>\S+) (?P<unit>ns)/op",
        start=r"Benchmark\S*\s+\d+\s*[\d.]*\s*(?:n|ns|ns/|ns/o)?$",
        has_samples=True,
        title=r"pkg: (?P<title>.*)",
        titles_name=True,
        # What a benchmark prints comes between its name and its time.
        rewrite=(
            r"(?m)^(Benchmark\S*+)(?!.*ns/op).*\n((?:(?!Benchmark).*\n){0,50}?)"
            r"(?= *\d+\s+\S+ ns/op)",
            r"\n\2\1 ",
        ),
        failure=r"(?:.*\s)?--- FAIL: (?P<name>Benchmark\S*)",
    ),
    LineFormat(
        _format("labelled lines", "the program"),
        time=rf"(?P<name>[^:=\t,;]*[^\s:=,;])\s*[:=]\s*(?P<value>[-+]?\d[-+\d.,'eE]*)\s*(?i:{_UNIT})"
        r"(?:/(?:op|call|iter))?(?![\w/])",
        start=r"[^:=]+[:=]\s*\d[\d.,]*\s*(?:c|cy|cyc|cycl|[mnuµ])$",
        cut=r"[^:=]+[:=]\s*\d[\d.,]*$",
        unread=r"(?P<name>[^:=]+)[:=]\s*\d[\d.,]*\s*\w*/s(?:ec)?\b",
        decimal="",
        least_share=0.5,
    ),
)
# How a program, its runtime or a shell says that it ended early.
_CRASH = re.compile(
    r"(?:panic:|FAIL\s|ERROR\b|error(?:\[\w+\])?: |thread .* panicked)"
    r"|.*(?:Segmentation fault|SIGSEGV|Illegal instruction|core dumped)"
)
# What may stand between a label and its time, or after the time.
_OTHER_FIGURE = re.compile(r".*[:=]\s*[-+\[]?\d|\W*$")


class _Time(NamedTuple):
    line: int
    title: str
    name: str
    value: str
    unit: str


def read(kind: LineFormat, text: str, hints: Hints) -> Reading:
    """One process's series. Raises InputError for a line that is damaged."""
    text = re.sub(*kind.rewrite, text)
    times, failures = _scan(kind, text)
    notes: list[str] = []
    lines = np.array([each.line for each in times], np.int32)
    texts = pa.chunked_array([[each.value for each in times]], pa.string())
    values = read_numbers(texts, lines, ",", kind.decimal or hints.decimal, notes)
    groups = defaultdict(list)
    for at, each in enumerate(times):
        groups[(each.title, each.name) if kind.has_samples else at].append(at)
    series = []
    for indices in groups.values():
        first = times[indices[0]]
        scheme, title = (first.title, "") if kind.titles_name else ("", first.title)
        name, unit = Name(scheme, first.name), unit_named(first.unit) or SOME_COUNTER
        each_one = one_process(name, kind.format, unit, values[indices], summary=kind.summary)
        series.append(under_title(in_lines(each_one, lines[indices].tolist(), text), title))
    return Reading(numbered(series), failures, notes)


def _scan(kind: LineFormat, text: str) -> tuple[list[_Time], list[Omission]]:
    time, start, titled, failure = map(
        re.compile, (kind.time, kind.start, kind.title, kind.failure)
    )
    times, failures = [], []
    # The lines of words since the last time.
    words: list[str] = []
    title = name = ""
    for number, line in enumerate((line.strip()[:_LONGEST_LINE] for line in text.split("\n")), 1):
        if found := time.match(line):
            name = found.groupdict().get("name") or _take_label(words) or name
            title = next((t["title"] for t in map(titled.match, reversed(words)) if t), title)
            times.append(_Time(number, title, name, found["value"], found["unit"]))
            words = []
        elif start.match(line):
            raise InputError(f"line {number}: it is cut short or damaged. Record the file again.")
        elif failed := failure.match(line):
            failures.append(Omission(Name(operation=failed["name"]), "failed", failed=True))
        elif _CRASH.match(line):
            said = Name(variant=line[:60])
            failures.append(Omission(said, "shows that the program failed", damaged=True))
        elif unread := re.match(kind.unread, line):
            failures.append(Omission(Name(operation=unread["name"]), "was not read: it is a rate"))
        elif not _OTHER_FIGURE.match(line):
            words.append(line)
    if re.match(kind.cut, line):
        raise InputError(f"line {number}: it seems cut short. If not, end it with a line break.")
    return times, failures


def _take_label(words: list[str]) -> str:
    """Removes the label from the lines above a time: the last with a colon, or else the last."""
    if not words:
        return ""
    at = max(range(len(words)), key=lambda at: (words[at].endswith(":"), at))
    label = words[at]
    del words[at:]
    return label.removesuffix(":").strip()
