"""Division instructions, whose time depends on their operands."""

from iced_x86 import Instruction, Mnemonic

SECRET_DIVISION = "a division on a secret"
_MNEMONICS = {number: name for name, number in vars(Mnemonic).items() if name.isupper()}


def mnemonic(instruction: Instruction) -> str:
    return _MNEMONICS[instruction.mnemonic]


def is_division(instruction: Instruction) -> bool:
    """Of integers or of floating-point numbers."""
    return "DIV" in mnemonic(instruction)
