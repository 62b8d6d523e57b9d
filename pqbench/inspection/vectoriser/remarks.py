"""Asking GCC and Clang what they did to each loop, and reading their answers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from pqbench.builds.compilers import Compiler
from pqbench.records.loops import BLOCK, LIBRARY_CALL, MISSED, OUTER, UNROLLED, VECTORISED

# In the order in which they run. Their dumps have the messages of -fopt-info, which names no
# function; the optimisation record does, but is 100 MB for one link of ours.
_GCC_PASSES = ("cunrolli", "ldist", "vect", "cunroll", "slp")
_GCC_LINE = re.compile(
    r"^;; Function .*? \((?P<function>[^\s,]+), funcdef_no"
    r"|^(?P<file>.+?):(?P<line>\d+):\d+: (?:optimized|missed): +(?P<text>.*)",
    re.MULTILINE,
)
_GCC_SUCCESSES = {
    "loop vectorized": VECTORISED,
    "basic block part vectorized": BLOCK,
    "completely unrolled|turned into non-loop": UNROLLED,
    "split to 0 loops": LIBRARY_CALL,
}
_CLANG_PASSES = "loop-vectorize|slp-vectorizer|loop-unroll|loop-idiom"
_CLANG_SUCCESSES = {
    ("loop-vectorize", "Vectorized"): VECTORISED,
    ("loop-unroll", "FullyUnrolled"): UNROLLED,
    ("loop-idiom", "ProcessLoopStridedStore"): LIBRARY_CALL,
    ("loop-idiom", "ProcessLoopStoreOfLoopLoad"): LIBRARY_CALL,
}


@dataclass(frozen=True)
class Remark:
    # The function that was being compiled; the loop may have been inlined into it.
    function: str
    file: str
    line: int
    outcome: str
    detail: str = ""
    # Made before the last inlining, and so true of the function's inlined copies too.
    early: bool = False


def reporting_flags(compiler: Compiler) -> tuple[str, ...]:
    if compiler.is_clang:
        passes = f"-foptimization-record-passes={_CLANG_PASSES}"
        return ("-fsave-optimization-record", passes, "-Qunused-arguments")
    return tuple(f"-fdump-tree-{name}-optimized-missed" for name in _GCC_PASSES)


def read_remarks(compiler: Compiler, folder: Path) -> list[Remark]:
    """The remarks that a build left. Those about one loop are in the order of their making."""
    return list(_clang_remarks(folder) if compiler.is_clang else _gcc_remarks(folder))


def _gcc_remarks(folder: Path) -> Iterator[Remark]:
    analysed = set()
    for name in _GCC_PASSES:
        for dump in sorted(folder.glob(f"*t.{name}{'[0-9]' if name == 'slp' else ''}")):
            for remark in _gcc_dump(dump.read_text(errors="replace")):
                place = (remark.function, remark.file, remark.line)
                if name == "vect":
                    analysed.add(place)
                # Any other loop by then is one that the vectoriser made for left-over elements.
                if name != "cunroll" or place in analysed:
                    yield remark


def _gcc_dump(text: str) -> Iterator[Remark]:
    function = ""
    obstacles: list[str] = []
    for found in _GCC_LINE.finditer(text):
        said = found["text"] or ""
        outcome = next((o for words, o in _GCC_SUCCESSES.items() if re.search(words, said)), None)
        if found["function"]:
            function = found["function"]
        elif outcome:
            width = re.search(r"\d+ byte vectors", said)
            detail = width[0] if width else ""
            yield Remark(function, found["file"], int(found["line"]), outcome, detail)
        elif said == "couldn't vectorize loop":
            reason = _gcc_reason(obstacles)
            outcome = OUTER if re.search("nested loops|inner.loop", reason) else MISSED
            yield Remark(function, found["file"], int(found["line"]), outcome, reason)
        else:
            obstacles.append(said)
            continue
        obstacles = []


def _gcc_reason(obstacles: list[str]) -> str:
    """GCC tries one vector size after another. The first is the one that it prefers."""
    for said in obstacles:
        if said.startswith("statement clobbers memory"):
            callee = re.search(r"([A-Za-z_]\w*)[\w.]* \(", said)
            is_call = callee and "__asm__" not in said
            return "statement clobbers memory" + (f": {callee[1]}()" if callee and is_call else "")
        if said.startswith("not vectorized"):
            # What follows the reason is the statement, in GCC's internal language.
            reason = said.removeprefix("not vectorized").lstrip(":, ")
            return re.split(r": |\.$| between | [\w.]*_\d", reason)[0]
    return obstacles[-1].rstrip(".") if obstacles else "no reason given"


def _clang_remarks(folder: Path) -> Iterator[Remark]:
    """Under LTO, Clang optimises each file, and then the whole once more."""
    of_link = sorted(folder.glob("*.opt.ld.yaml*"))
    for record in [*sorted(folder.glob("*.opt.yaml")), *of_link]:
        last = record in of_link or not of_link
        obstacles: list[tuple[str, str]] = []
        for kind, entry in _clang_entries(record.read_text(errors="replace")):
            name, function, where = entry["Name"], entry["Function"], entry.get("DebugLoc")
            said = "".join(v for arg in entry["Args"] for v in arg.values() if isinstance(v, str))
            said = said.removeprefix("loop not vectorized").lstrip(": ")
            outcome = _CLANG_SUCCESSES.get((entry["Pass"], name))
            detail = ""
            if entry["Pass"] == "slp-vectorizer":
                outcome = BLOCK
            elif outcome == VECTORISED:
                detail = "".join(re.findall(r"vectorization width: [^,)]+", said))
            elif kind == "Missed" or name == "VectorizationNotBeneficial":
                reasons = [reason for owner, reason in obstacles if owner == function]
                outcome, detail = MISSED, [*reasons, said or "no reason given"][0]
            elif kind == "Analysis":
                obstacles.append((function, said))
            if outcome:
                obstacles = []
            if outcome and where and int(where["Line"]) and (last or outcome != MISSED):
                early = not last or outcome in (UNROLLED, LIBRARY_CALL)
                yield Remark(function, where["File"], int(where["Line"]), outcome, detail, early)


def _clang_entries(text: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Most entries are failed attempts at SLP, and are not worth parsing."""
    for document in text.split("--- !")[1:]:
        kind, _, body = document.partition("\n")
        passed = kind == "Passed"
        about_loop = re.match(r"Pass: +loop-vectorize\nName: +\b(?!AllDisabled|Interleav)", body)
        if passed or about_loop:
            entry = yaml.load(body, yaml.BaseLoader)
            yield "Analysis" if kind.startswith("Analysis") else kind, {"Args": [], **entry}
