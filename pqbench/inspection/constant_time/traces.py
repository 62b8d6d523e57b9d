"""Comparing single-step traces across secrets: the path, the addresses, and what is divided."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from iced_x86 import (
    Instruction,
    InstructionInfo,
    InstructionInfoFactory,
    OpAccess,
    OpKind,
    Register,
    Register_,
    RegisterExt,
)

from pqbench.inspection.constant_time.division import SECRET_DIVISION, is_division, mnemonic
from pqbench.inspection.constant_time.outcome import ADDRESS, BRANCH, Leak
from pqbench.inspection.constant_time.places import is_in
from pqbench.inspection.probe import Probe, ProbeFailed
from pqbench.inspection.trace import Steps, Trace, trace_calls
from pqbench.schemes.secrets import Experiment
from pqbench.timing.library import Words

_ROWS = (0, 1, 2, 3)
_MASK = "a memory access with a secret mask"
_READS = (OpAccess.READ, OpAccess.COND_READ, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)
_WRITES = (OpAccess.WRITE, OpAccess.COND_WRITE, OpAccess.READ_WRITE, OpAccess.READ_COND_WRITE)
_BIT_TESTS = ("BT", "BTC", "BTR", "BTS")


@dataclass(frozen=True)
class _Watch:
    """A value at one instruction, which no secret may change."""

    what: str
    register: Register_
    # For an address: it is register + index * scale, and a constant.
    index: Register_ = Register.NONE
    scale: int = 1
    after: bool = False

    def values(self, trace: Trace, steps: Steps) -> Words:
        terms = [(self.register, 1), (self.index, self.scale)]
        parts = [trace.register(r, steps + self.after) * np.uint64(k) for r, k in terms if r]
        return np.asarray(sum(parts[1:], parts[0]))


@dataclass
class Comparison:
    leaks: set[Leak] = field(default_factory=set)
    divisions: set[Leak] = field(default_factory=set)
    # The paths parted, and what came after could not be compared.
    parted: bool = False


def compare_traces(probe: Probe, experiment: Experiment) -> Comparison:
    found = _compare(probe, experiment, _ROWS)
    if found.leaks or found.divisions:
        control = _compare(probe, experiment, (0, 0))
        if control.parted or (found.leaks | found.divisions) <= control.leaks | control.divisions:
            raise ProbeFailed("two traces with one secret differ. Remove its other randomness")
        found.leaks -= control.leaks
        found.divisions -= control.divisions
    return found


def _compare(
    probe: Probe, experiment: Experiment, rows: tuple[int, ...], vectors: bool = False
) -> Comparison:
    traces = trace_calls(probe, experiment.operation, experiment.calls, rows, vectors=vectors)
    first, factory = next(traces), InstructionInfoFactory()
    watches = {
        address: list(_watches(instruction, factory.info(instruction)))
        for address, instruction in first.instructions.items()
    }
    registers = {watch.register for some in watches.values() for watch in some}
    if not vectors and any(map(RegisterExt.is_vector_register, registers)):
        return _compare(probe, experiment, rows, vectors=True)  # They make the log far longer.
    # One lookup for all the instructions that watch the same value.
    steps: dict[_Watch, list[Steps]] = {}
    for address, some in watches.items():
        for watch in some:
            steps.setdefault(watch, []).append(first.steps[address])

    found = Comparison()
    for other in traces:
        common = _common_steps(first, other)
        if common < max(len(first.addresses), len(other.addresses)):
            found.parted = True
            found.leaks.add(_leak(BRANCH, first, common - 1, probe))
        for watch, groups in steps.items():
            at = np.concatenate(groups)
            at = at[at < common]
            differing = at[(watch.values(first, at) != watch.values(other, at)).any(axis=1)]
            once = differing[np.unique(first.addresses[differing], return_index=True)[1]]
            leaks = found.divisions if watch.what == SECRET_DIVISION else found.leaks
            leaks.update(_leak(watch.what, first, step, probe) for step in once.tolist())
    return found


def _common_steps(first: Trace, other: Trace) -> int:
    length = min(len(first.addresses), len(other.addresses))
    differs = first.addresses[:length] != other.addresses[:length]
    return int(differs.argmax()) if differs.any() else length


def _leak(what: str, trace: Trace, step: int, probe: Probe) -> Leak:
    places = (trace.code.place(int(address)) for address in trace.addresses[step::-1])
    exact = trace.code.place(int(trace.addresses[step]))
    own = next((place for place in places if is_in(place, probe.built)), exact)
    return Leak(what, own, "" if own == exact else exact.file.name)


def _watches(instruction: Instruction, info: InstructionInfo) -> Iterator[_Watch]:
    name = mnemonic(instruction)
    accesses = [(memory.base, memory.index, memory.scale) for memory in info.used_memory()]
    if name.startswith(("PREFETCH", "CLFLUSH")) and not instruction.is_ip_rel_memory_operand:
        accesses = [
            (instruction.memory_base, instruction.memory_index, instruction.memory_index_scale)
        ]
    for base, index, scale in accesses:
        if RegisterExt.is_vector_register(index):
            yield _Watch(ADDRESS, index)
            index = Register.NONE
        if base or index:
            yield _Watch(ADDRESS, base, index, scale)
    if accesses and instruction.op_mask:
        yield _Watch(_MASK, instruction.op_mask)
    elif accesses and "MASKMOV" in name and name != "MASKMOVQ":
        # The decoder counts the implied memory operand of MASKMOVDQU, whose mask comes last.
        yield _Watch(_MASK, instruction.op_register(2 if name.endswith("DQU") else 1))
    elif accesses and "GATHER" in name:
        yield _Watch(_MASK, instruction.op2_register)
    elif accesses and name in _BIT_TESTS and instruction.op1_kind == OpKind.REGISTER:
        yield _Watch(ADDRESS, instruction.op1_register)
    if is_division(instruction):
        # An operand in memory shows in the result.
        for used in info.used_registers():
            if RegisterExt.is_gpr(used.register) or RegisterExt.is_vector_register(used.register):
                if used.access in _READS:
                    yield _Watch(SECRET_DIVISION, used.register)
                if used.access in _WRITES:
                    yield _Watch(SECRET_DIVISION, used.register, after=True)
