"""Single-step traces: every instruction of one call, from its first through its return."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from iced_x86 import Instruction, Register, Register_, RegisterExt
from numpy.typing import NDArray

from pqbench.inspection.probe import Code, Probe
from pqbench.timing.calls import Calls
from pqbench.timing.library import Words

Steps = NDArray[np.intp]
# The log of csrc/probe/steps.c, and its numbers for the words of state.
_CHANGE = np.dtype([("step", "<u4"), ("word", "<u4"), ("value", "<u8")])
_RIP, _MASKS, _VECTORS = 16, 24, 32
_HIGH_BYTES = (Register.AH, Register.CH, Register.DH, Register.BH)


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
        part = whole >> np.uint64(8 * (register in _HIGH_BYTES)) & np.uint64(256**size - 1)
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
    probe: Probe, operation: str, calls: Calls, rows: Sequence[int] = (0,), *, vectors: bool = False
) -> Iterator[Trace]:
    """One trace for each of `rows`, all at the same addresses, after one call that is not traced.

    What the first row declares public is written over what each other row does.
    """
    with probe.run("vectors" if vectors else "steps", [(operation, calls)], rows) as answers:
        code, declared = answers.code(), answers.read(0, "declared")
        for index in range(len(rows)):
            yield Trace(answers.read(0, str(index)), code, declared)
