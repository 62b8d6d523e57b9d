"""Single-step traces, compared across secrets: the path, the addresses, and what is divided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from iced_x86 import (
    Instruction,
    InstructionInfo,
    InstructionInfoFactory,
    OpKind,
    Register,
    Register_,
    RegisterExt,
)
from numpy.typing import NDArray

from pqbench.builds.binaries.x86_code import DIVISIONS, MNEMONICS, READS, WRITES
from pqbench.errors import Unavailable
from pqbench.inspection.constant_time.outcome import ADDRESS, BRANCH, Leak, is_in
from pqbench.inspection.monitor import Code, Monitor
from pqbench.schemes.calls import Calls
from pqbench.schemes.workload import SecretCalls
from pqbench.timing.library import Words

Steps = NDArray[np.intp]
# The log of csrc/probe/steps.c, and its numbers for the words of state.
_CHANGE = np.dtype([("step", "<u4"), ("word", "<u4"), ("value", "<u8")])
_RIP, _MASKS, _VECTORS = 16, 24, 32
_HIGH_BYTES = (Register.AH, Register.CH, Register.DH, Register.BH)
SECRET_DIVISION = "a division on a secret"
_ROWS = (0, 1, 2, 3)
_MASK = "a memory access with a secret mask"
_BIT_TESTS = ("BT", "BTC", "BTR", "BTS")


class Trace:
    """A step is one instruction, or one round of a string instruction with a `rep` prefix."""

    def __init__(self, log: bytes, code: Code, declared: bytes) -> None:
        self.code = code
        # What the first of the traced calls declared public.
        self.declared = declared
        self._changes = np.frombuffer(log, _CHANGE)
        self._histories: dict[int, tuple[NDArray[np.uint32], Words]] = {}
        # Of the instruction at each step. The last state is the one after the return.
        self.addresses = self._word(_RIP, np.arange(self._changes["step"][-1]))

    @cached_property
    def instructions(self) -> dict[int, Instruction]:
        """Each one that ran, by address."""
        return {address: self.code.decode(address) for address in self.steps}

    @cached_property
    def steps(self) -> dict[int, Steps]:
        """For each address, the steps that ran it."""
        order = np.argsort(self.addresses, kind="stable")
        addresses, firsts = np.unique(self.addresses[order], return_index=True)
        return dict(zip(addresses.tolist(), np.split(order, firsts[1:]), strict=True))

    def executed(self) -> Iterator[tuple[Instruction, int]]:
        """Each instruction, and how often it ran. All the rounds of a `rep` count as one."""
        for address, steps in self.steps.items():
            instruction = self.instructions[address]
            rounds = np.sum(np.diff(steps) == 1) if instruction.is_string_instruction else 0
            yield instruction, len(steps) - int(rounds)

    def register(self, register: Register_, steps: Steps) -> Words:
        """Its words before each step, one row a step. A vector register needs `vectors`."""
        number, size = RegisterExt.number(register), RegisterExt.size(register)
        if RegisterExt.is_vector_register(register):
            words = range(_VECTORS + 8 * number, _VECTORS + 8 * number + size // 8)
            return np.stack([self._word(word, steps) for word in words], axis=1)
        if RegisterExt.is_k(register):
            return self._word(_MASKS + number, steps)[:, np.newaxis]
        whole = self._word(RegisterExt.number(RegisterExt.full_register(register)), steps)
        part = whole >> np.uint64(8 if register in _HIGH_BYTES else 0) & np.uint64(256**size - 1)
        return part[:, np.newaxis]

    def _word(self, word: int, steps: Steps) -> Words:
        changed, values = self._history(word)
        return values[np.searchsorted(changed, steps.astype(np.uint32), side="right")]

    def _history(self, word: int) -> tuple[NDArray[np.uint32], Words]:
        """The steps at which it changed; and its first value, then each new one."""
        if word not in self._histories:
            own = self._changes[self._changes["word"] == word]
            self._histories[word] = own["step"].copy(), np.insert(own["value"], 0, 0)
        return self._histories[word]


def trace_calls(
    monitor: Monitor,
    operation: str,
    calls: Calls,
    rows: Sequence[int] = (0,),
    *,
    vectors: bool = False,
) -> Iterator[Trace]:
    """One trace for each of `rows`, all at the same addresses, after one call that is not traced.

    What the first row declares public is written over what each other row does.
    """
    with monitor.run("vectors" if vectors else "steps", [(operation, calls)], rows) as answers:
        code, declared = answers.code(), answers.read(0, "declared")
        for index in range(len(rows)):
            yield Trace(answers.read(0, str(index)), code, declared)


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


def compare_traces(monitor: Monitor, case: SecretCalls) -> Comparison:
    found = _compare(monitor, case, _ROWS)
    if found.leaks or found.divisions:
        control = _compare(monitor, case, (0, 0))
        if control.parted or (found.leaks | found.divisions) <= control.leaks | control.divisions:
            raise Unavailable("two traces with one secret differ. Remove its other randomness")
        found.leaks -= control.leaks
        found.divisions -= control.divisions
    return found


def _compare(
    monitor: Monitor, case: SecretCalls, rows: tuple[int, ...], vectors: bool = False
) -> Comparison:
    traces = trace_calls(monitor, case.operation, case.calls, rows, vectors=vectors)
    first, factory = next(traces), InstructionInfoFactory()
    watches = {
        address: list(_watches(instruction, factory.info(instruction)))
        for address, instruction in first.instructions.items()
    }
    registers = {watch.register for some in watches.values() for watch in some}
    if not vectors and any(map(RegisterExt.is_vector_register, registers)):
        return _compare(monitor, case, rows, vectors=True)  # They make the log far longer.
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
            found.leaks.add(_leak(BRANCH, first, common - 1, monitor))
        for watch, groups in steps.items():
            at = np.concatenate(groups)
            at = at[at < common]
            differing = at[(watch.values(first, at) != watch.values(other, at)).any(axis=1)]
            once = differing[np.unique(first.addresses[differing], return_index=True)[1]]
            leaks = found.divisions if watch.what == SECRET_DIVISION else found.leaks
            leaks.update(_leak(watch.what, first, step, monitor) for step in once.tolist())
    return found


def _common_steps(first: Trace, other: Trace) -> int:
    length = min(len(first.addresses), len(other.addresses))
    differs = first.addresses[:length] != other.addresses[:length]
    return int(differs.argmax()) if differs.any() else length


def _leak(what: str, trace: Trace, step: int, monitor: Monitor) -> Leak:
    places = (trace.code.place(int(address)) for address in trace.addresses[step::-1])
    exact = trace.code.place(int(trace.addresses[step]))
    own = next((place for place in places if is_in(place, monitor.built)), exact)
    return Leak(what, own, "" if own == exact else exact.file.name)


def _watches(instruction: Instruction, info: InstructionInfo) -> Iterator[_Watch]:
    name = MNEMONICS[instruction.mnemonic]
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
    if instruction.mnemonic in DIVISIONS:
        # An operand in memory shows in the result.
        for used in info.used_registers():
            if RegisterExt.is_gpr(used.register) or RegisterExt.is_vector_register(used.register):
                if used.access in READS:
                    yield _Watch(SECRET_DIVISION, used.register)
                if used.access in WRITES:
                    yield _Watch(SECRET_DIVISION, used.register, after=True)
