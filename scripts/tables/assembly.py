"""Turns a loop's operations, in a given order, into instructions with registers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Instruction:
    # With {0}, {1}, ... for the operands' registers, and {out} for the result's.
    text: str
    operands: tuple[str, ...]
    has_result: bool = True


@dataclass(frozen=True)
class Ternary:
    """vpternlogq, which overwrites one of its operands."""

    # The function's value on the bit patterns 0xf0, 0xcc and 0xaa.
    truth: int
    operands: tuple[str, str, str]

    def overwriting(self, first: int) -> Instruction:
        """With the operands turned so that operand `first` is the one overwritten."""
        turned = [(first + i) % 3 for i in range(3)]
        truth = 0
        for row in range(8):
            original = sum((row >> (2 - i) & 1) << (2 - turned[i]) for i in range(3))
            truth |= (self.truth >> original & 1) << row
        operands = tuple(self.operands[i] for i in turned)
        return Instruction(f"vpternlogq ${truth:#x}, {{2}}, {{1}}, {{out}}", operands)


Operation = Instruction | Ternary


class OutOfRegistersError(ValueError):
    """An order keeps more values alive than there are registers."""


@dataclass(frozen=True)
class Loop:
    """One pass of a loop."""

    operations: Mapping[str, Operation]
    # Each value that it starts with, and the one that replaces it. They have the first registers.
    carried: Mapping[str, str]
    registers: Sequence[str]
    move: str

    def write(self, order: Sequence[str]) -> list[str]:
        """Returns the lines of assembly that do the operations in this order."""
        if sorted(order) != sorted(self.operations):
            raise ValueError("the order must name each operation once")
        return _Allocation(self).write(self.operations, order)


class _Allocation:
    """Gives each value a register: if it can, the one in which the next pass expects it."""

    def __init__(self, loop: Loop) -> None:
        self._carried, self._names, self._move = loop.carried, loop.registers, loop.move
        self._home = {value: register for register, value in enumerate(loop.carried)}
        self._free = set(range(len(loop.carried), len(loop.registers)))
        self._lines: list[str] = []

    def write(self, operations: Mapping[str, Operation], order: Sequence[str]) -> list[str]:
        last_use = {value: name for name in order for value in operations[name].operands}
        last_use |= dict.fromkeys(self._carried.values(), "")
        dying = {n: [v for v in operations[n].operands if last_use[v] == n] for n in order}
        wanted = {value: register for register, value in enumerate(self._carried.values())}
        for name in reversed(order):
            if isinstance(operations[name], Ternary) and dying[name] and name in wanted:
                wanted[dying[name][0]] = wanted[name]
        for name in order:
            self._add(name, operations[name], dying[name], wanted.get(name))
        self._return_home()
        return self._lines

    def _add(self, name: str, operation: Operation, dying: list[str], wanted: int | None) -> None:
        self._free |= {self._home[value] for value in dying}
        if isinstance(operation, Ternary) and dying:
            victim = next((value for value in dying if self._home[value] == wanted), dying[0])
            wanted = self._home[victim]
            operation = operation.overwriting(operation.operands.index(victim))
            self._home[name] = self._take(wanted)
        elif isinstance(operation, Ternary):
            self._home[name] = self._take(wanted)
            self._copy(self._home[operation.operands[0]], self._home[name])
            operation = operation.overwriting(0)
        elif operation.has_result:
            self._home[name] = self._take(wanted)
        operands = (self._names[self._home[value]] for value in operation.operands)
        text = operation.text.format(*operands, out=self._names[self._home.get(name, 0)])
        self._lines.append(f"{text:<56} /* {name} */")

    def _take(self, wanted: int | None) -> int:
        if not self._free:
            raise OutOfRegistersError
        register = wanted if wanted is not None and wanted in self._free else max(self._free)
        self._free.remove(register)
        return register

    def _copy(self, source: int, target: int) -> None:
        self._lines.append(f"{self._move} {self._names[source]}, {self._names[target]}")

    def _return_home(self) -> None:
        """Copies are free of the arithmetic units: the processor only renames registers."""
        targets = dict(enumerate(self._carried.values()))
        while astray := [at for at, value in targets.items() if self._home[value] != at]:
            at = next((at for at in astray if at in self._free), astray[0])
            source, target = self._home[targets[at]], self._take(at)
            self._copy(source, target)
            self._free.add(source)
            self._home[targets[at]] = target
