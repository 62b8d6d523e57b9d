"""Telling a file's format by its content."""

import re
from pathlib import Path

from pqbench.comparison.readers import (
    criterion,
    documents,
    google_benchmark,
    hyperfine,
    pyperf,
    speed_programs,
    supercop,
    table,
)
from pqbench.comparison.readers.hints import Hints
from pqbench.comparison.readers.series import NotTimings, Reading
from pqbench.comparison.readers.source import HEAD, read_text
from pqbench.errors import InputError

# A table's title may begin with a bracket too.
_JSON = re.compile(r'\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[\[\]{"]|$|[-\d.eE+]+\s*[,\]]))')
_JSON_FURTHER_DOWN = re.compile(
    r'^\{\s*"(?:context|benchmarks|results|metadata|sampling_mode|iters)"\s*:', re.M
)
# What marks each format of plain lines, and its reader. The first that fits decides.
_READERS_OF_LINES = (
    (speed_programs.LIBOQS_HEADER, speed_programs.read_liboqs),
    (speed_programs.PQ_CRYSTALS_MEDIAN, speed_programs.read_pq_crystals),
    (supercop.SIGN, supercop.read),
)


def read_file(path: Path, hints: Hints) -> Reading:
    text = read_text(path)
    head = text[:HEAD]
    if _JSON.match(head):
        return _read_json(text, path, hints)
    for sign, read in _READERS_OF_LINES:
        if sign.search(head):
            return read(text.split("\n"))
    if start := _JSON_FURTHER_DOWN.search(head):
        line = head.count("\n", 0, start.start()) + 1
        raise InputError(
            f"line {line}: JSON begins here, under other text. Remove all that is not JSON, "
            "or let the tool write the file itself."
        )
    return table.read(text, hints)


def _read_json(text: str, path: Path, hints: Hints) -> Reading:
    document = documents.parse(text)
    match document:
        case {"benchmarks": [{"runs": _}, *_]}:
            return pyperf.read(document)
        case {"benchmarks": [{"stats": _}, *_]}:
            pass  # pytest-benchmark's, which would pass for a damaged one of Google's.
        case {"benchmarks": _}:
            return google_benchmark.read(document, hints)
        case {"results": _}:
            return hyperfine.read(document)
        case {"iters": iterations, "times": totals} | [list(iterations), list(totals)]:
            return criterion.read(iterations, totals, path)
        case {"format": _, "sha256": _} | {"format": _, "plan": _}:
            raise NotTimings("it is one file of a stored run. Give the run's folder.")
        case {"comparisons": _}:
            raise NotTimings("it holds verdicts, not timings. Give the files that they came from.")
    raise NotTimings(
        "it is not the JSON of Google Benchmark, hyperfine, criterion or pyperf. "
        "Save the timings as CSV, with the columns operation, process and value."
    )
