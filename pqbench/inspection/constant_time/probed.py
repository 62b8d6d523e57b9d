"""All four checks, which watch calls through the probe and so need x86-64 Linux."""

from collections.abc import Mapping

from iced_x86 import Instruction, Mnemonic, Register

from pqbench.builds.binaries.image import UNDECODED
from pqbench.builds.binaries.instruction_sets import walks
from pqbench.builds.binaries.x86_code import X86Walk
from pqbench.errors import Unavailable
from pqbench.inspection.constant_time import CHECKS, Report
from pqbench.inspection.constant_time.memcheck import check_memcheck
from pqbench.inspection.constant_time.outcome import DIVISION, Leak, Outcome, judged, skipped
from pqbench.inspection.constant_time.timing import check_timing
from pqbench.inspection.constant_time.traces import compare_traces
from pqbench.inspection.monitor import Monitor, Place
from pqbench.locks import own_machine, share_machine
from pqbench.schemes import secret_calls
from pqbench.schemes.workload import OWN_RANDOMNESS, SecretCalls

_NEEDLESS = "Memcheck ran in its place. PQBENCH_VALGRIND=none traces instead"
_PARTED = "the path depends on a secret, so later divisions cannot be compared. Mend that first"


def examine(monitor: Monitor, notes: Mapping[str, str]) -> Report:
    """Runs every check on a build. `notes` are those of the correctness check, by operation."""
    built, recipe = monitor.built, monitor.built.recipe
    had = [e for e in secret_calls(recipe.scheme) if e.operation in recipe.symbols]
    report = Report([case.operation for case in had])
    if not had:
        return report
    with share_machine():
        divisions, declares = set(), False
        for file, walk in walks(built.code_files, recipe.symbols.values()):
            assert isinstance(walk, X86Walk)
            declares |= any(map(_is_client_request, walk.instructions.values()))
            divisions |= {Leak(DIVISION, Place(file, at)) for at in walk.divisions}
        for case in had:
            if reason := _obstacle(case, notes.get(case.operation, ""), declares):
                report.not_checkable[case.operation] = reason
        checkable = [e for e in had if e.operation not in report.not_checkable]
        # Our own code may not divide at all. Other code may, on public values.
        may_divide = divisions or UNDECODED in built.instruction_sets
        by_operands = recipe.origin != "own" and bool(may_divide)

        memcheck = check_memcheck(monitor, checkable) if checkable else {}
        trace = dict.fromkeys(memcheck, skipped(_NEEDLESS))
        division = {} if by_operands else dict.fromkeys(report.operations, judged(divisions))
        for case in checkable:
            name = case.operation
            if by_operands or memcheck[name].status == "skipped":
                trace[name], operands = _trace(monitor, case)
                if by_operands or operands.status == "FAILED":
                    division[name] = operands
    with own_machine():
        timing = {case.operation: _time(monitor, case) for case in checkable}
    report.outcomes = dict(zip(CHECKS, (memcheck, division, trace, timing), strict=True))
    return report


def _is_client_request(instruction: Instruction) -> bool:
    operands = {instruction.op0_register, instruction.op1_register}
    return instruction.mnemonic == Mnemonic.XCHG and operands == {Register.RBX}


def _obstacle(case: SecretCalls, note: str, declares: bool) -> str:
    if OWN_RANDOMNESS in note:
        return "it makes its own randomness. Name its derandomised function in the manifest"
    if case.declares and not declares:
        return (
            f"it does not declare {case.declares} public. "
            "Call VALGRIND_MAKE_MEM_DEFINED on it, as docs/constant-time.md shows"
        )
    return ""


def _trace(monitor: Monitor, case: SecretCalls) -> tuple[Outcome, Outcome]:
    """The outcomes of the trace, and of comparing the operands of its divisions."""
    try:
        found = compare_traces(monitor, case)
    except Unavailable as error:
        outcome = skipped(f"in the trace, {error}")
        return outcome, outcome
    unfinished = found.parted and not found.divisions
    return judged(found.leaks), skipped(_PARTED) if unfinished else judged(found.divisions)


def _time(monitor: Monitor, case: SecretCalls) -> Outcome:
    try:
        return check_timing(monitor, case)
    except Unavailable as error:
        return skipped(f"while it was timed, {error}")
