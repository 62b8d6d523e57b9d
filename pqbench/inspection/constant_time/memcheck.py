"""Valgrind's Memcheck, with the secrets marked undefined."""

import struct
from collections.abc import Sequence
from xml.etree import ElementTree

from pqbench.errors import Unavailable
from pqbench.inspection.constant_time.outcome import (
    ADDRESS,
    BRANCH,
    Leak,
    Outcome,
    is_in,
    judged,
    skipped,
)
from pqbench.inspection.monitor import Code, Monitor
from pqbench.inspection.valgrind import find_valgrind, not_emulated
from pqbench.schemes.calls import Out
from pqbench.schemes.workload import SecretCalls

_OPTIONS = (
    # Longer blocks of unrolled vector code exhaust the translator's memory.
    "--vex-guest-max-insns=20",
    # A user's .valgrindrc or VALGRIND_OPTS could hide errors.
    *("--command-line-only=yes", "--tool=memcheck", "--quiet", "--vgdb=no", "--leak-check=no"),
    *("--error-limit=no", "--expensive-definedness-checks=yes", "--xml=yes", "--xml-file=log"),
)
_KINDS = {"UninitCondition": BRANCH, "UninitValue": ADDRESS}
# Until a branch depends on a secret, every secret takes the same path.
_ROWS = (0, 2)


def check_memcheck(monitor: Monitor, cases: Sequence[SecretCalls]) -> dict[str, Outcome]:
    if beyond := not_emulated(monitor.built.instruction_sets):
        reason = f"Valgrind does not emulate {', '.join(beyond)}; the trace stands in"
    elif valgrind := find_valgrind():
        return _check(monitor, cases, [valgrind, *_OPTIONS])
    else:
        reason = "no Valgrind. Install it (Debian: apt install valgrind), or set PQBENCH_VALGRIND"
    return {case.operation: skipped(reason) for case in cases}


def _check(
    monitor: Monitor, cases: Sequence[SecretCalls], valgrind: list[str]
) -> dict[str, Outcome]:
    """Valgrind starts slowly, so one process takes all. It names each error only once, though."""
    outcomes: dict[str, Outcome] = {}
    subjects, alone = [(e.operation, e.calls) for e in cases], len(cases) == 1
    try:
        with monitor.run("memcheck", subjects, _ROWS, valgrind) as answers:
            for index, case in enumerate(cases):
                errors, followed, refused = struct.unpack("<3Q", answers.read(index, "memcheck"))
                if not errors:
                    outcomes[case.operation] = _unless_blind(case, followed, refused)
                elif alone:
                    log = ElementTree.parse(answers.folder / "log")
                    leaks = {_leak(e, answers.code(), monitor) for e in log.iterfind("error")}
                    outcomes[case.operation] = judged(leaks)
    except (Unavailable, FileNotFoundError, ElementTree.ParseError) as error:
        if alone:
            why = error if isinstance(error, Unavailable) else "it left no report"
            reason = f"under Valgrind, {why}. Try a newer Valgrind; the trace stands in"
            return {cases[0].operation: skipped(reason)}
    for case in cases:
        if case.operation not in outcomes:
            outcomes |= _check(monitor, [case], valgrind)
    return outcomes


def _unless_blind(case: SecretCalls, followed: bool, refused: bool) -> Outcome:
    if refused:
        return skipped("it refuses a secret that does not belong to the public key")
    has_output = any(isinstance(argument, Out) for argument in case.calls.arguments)
    if has_output and not followed and not case.declares:
        return skipped("Memcheck sees no secret reach the outputs. Declare no secret public")
    return Outcome("passed")


def _leak(error: ElementTree.Element, code: Code, monitor: Monitor) -> Leak:
    what = _KINDS.get(error.findtext("kind", ""), f'Memcheck\'s "{error.findtext("what")}"')
    frames = error.findall("stack[1]/frame")
    places = [code.place(int(frame.findtext("ip", ""), 16)) for frame in frames[: _depth(frames)]]
    own = next((place for place in places if is_in(place, monitor.built)), places[0])
    inside = frames[0].findtext("fn") or places[0].file.name
    return Leak(what, own, "" if own == places[0] else inside)


def _depth(frames: list[ElementTree.Element]) -> int:
    """Hand-written code can lead the unwinder astray, to addresses that are in no file."""
    return next((i for i, f in enumerate(frames) if i and f.find("obj") is None), len(frames))
