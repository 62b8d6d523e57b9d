"""Telling a file's format by its content."""

import re
from pathlib import Path

from pqbench.comparison.readers import (
    criterion,
    documents,
    google_benchmark,
    hyperfine,
    jmh,
    liboqs,
    lines,
    openssl_speed,
    pyperf,
    pytest_benchmark,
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
# The formats of plain text that have a reader of their own. Each knows its SIGN.
_TEXT_FORMATS = (liboqs, openssl_speed, supercop)


def read_file(path: Path, hints: Hints) -> Reading:
    text = read_text(path)
    head = text[:HEAD]
    if _JSON.match(head):
        return _read_json(text, path, hints)
    for module in _TEXT_FORMATS:
        if module.SIGN.search(head):
            reading: Reading = module.read(text)
            return reading
    for kind in lines.LINE_FORMATS:
        if kind.fits(head):
            return lines.read(kind, text, hints)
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
            return pytest_benchmark.read(document)
        case [{"primaryMetric": _}, *_]:
            return jmh.read(document)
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
        "its format is unknown: it is JSON, but of no tool that docs/compare.md lists."
    )
