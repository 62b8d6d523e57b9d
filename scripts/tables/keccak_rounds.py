"""One round of Keccak-f[1600] (FIPS 202, 3.3), as assembly for AVX2 and for AVX-512.

A value's name is a letter, then its x or its x and y. D is θ's effect on a column; t is a word
after θ and π, b after ρ, and a after χ; c and C are column parities.

Any order that computes a value before its uses is right, if the registers suffice. Those in
orders/ were found on a Zen 5 core; scripts/order_keccak.py searches on any other.
"""

from pathlib import Path

from tables.assembly import Instruction, Loop, Operation, Ternary
from tables.keccak import pi_source, rho_offsets, round_constants

ORDERS = Path(__file__).parent / "orders"
PLACES = [(x, y) for y in range(5) for x in range(5)]
_A, _B, _C = 0xF0, 0xCC, 0xAA


def _xor(first: str, second: str, mnemonic: str = "vpxor") -> Instruction:
    return Instruction(mnemonic + " {1}, {0}, {out}", (first, second))


def _halves(value: str, offset: int) -> tuple[Instruction, Instruction]:
    """The two shifts of a rotation. More units can add than shift."""
    left = "vpaddq {0}" if offset == 1 else f"vpsllq ${offset}"
    return (
        Instruction(f"vpsrlq ${64 - offset}, {{0}}, {{out}}", (value,)),
        Instruction(left + ", {0}, {out}", (value,)),
    )


def avx2_loop() -> Loop:
    """Sixteen registers cannot hold a state, so it passes from one copy in memory to another."""
    ops: dict[str, Operation] = {}
    for x in range(5):
        ops[f"H{x}"], ops[f"L{x}"] = _halves(f"old{(x + 1) % 5}", 1)
        ops[f"E{x}"] = _xor(f"L{x}", f"old{(x + 4) % 5}")
        ops[f"D{x}"] = _xor(f"E{x}", f"H{x}")
    parity: dict[int, str] = {}
    for x, y in PLACES:
        at, source = f"{x}{y}", pi_source(x, y)
        ops[f"t{at}"] = Instruction(f"vpxor FROM({source}), {{0}}, {{out}}", (f"D{source % 5}",))
        if (offset := rho_offsets()[source]) in (8, 56):
            ops[f"b{at}"] = Instruction(f"vpshufb by_{offset}(%rip), {{0}}, {{out}}", (f"t{at}",))
        elif offset:
            ops[f"h{at}"], ops[f"l{at}"] = _halves(f"t{at}", offset)
            ops[f"b{at}"] = _xor(f"h{at}", f"l{at}", "vpor")
        word, first, second = _chi_operands(x, y)
        ops[f"n{at}"] = _xor(first, second, "vpandn")
        ops[f"a{at}"] = _xor(f"n{at}", word)
        ops[f"s{at}"] = Instruction(f"vmovdqa {{0}}, TO({x + 5 * y})", (_new(x, y),), False)
        if y:
            ops[f"c{at}"] = _xor(parity[x], _new(x, y))
        parity[x] = f"c{at}" if y else _new(x, y)
    ops["iota"] = Instruction("vpxor CONSTANT, {0}, {out}", ("a00",))
    carried = {f"old{x}": parity[x] for x in range(5)}
    return Loop(ops, carried, [f"%ymm{i}" for i in range(16)], "vmovdqa")


def avx512_loop() -> Loop:
    """The state stays in registers 0 to 24, and its parities in 25 to 29."""
    ops: dict[str, Operation] = {}
    for x in range(5):
        ops[f"R{x}"] = Instruction("vprolq $1, {0}, {out}", (f"old{(x + 1) % 5}",))
        ops[f"D{x}"] = _xor(f"old{(x + 4) % 5}", f"R{x}", "vpxorq")
        ops[f"P{x}"] = Ternary(_A ^ _B ^ _C, (_new(x, 0), _new(x, 1), _new(x, 2)))
        ops[f"C{x}"] = Ternary(_A ^ _B ^ _C, (f"P{x}", _new(x, 3), _new(x, 4)))
    for x, y in PLACES:
        at, source = f"{x}{y}", pi_source(x, y)
        ops[f"t{at}"] = _xor(f"word{source}", f"D{source % 5}", "vpxorq")
        if offset := rho_offsets()[source]:
            ops[f"b{at}"] = Instruction(f"vprolq ${offset}, {{0}}, {{out}}", (f"t{at}",))
        ops[f"a{at}"] = Ternary(_A ^ (~_B & _C), _chi_operands(x, y))
    ops["iota"] = Instruction("vpxorq \\constant, {0}, {out}", ("a00",))
    carried = {f"word{x + 5 * y}": _new(x, y) for x, y in PLACES}
    carried |= {f"old{x}": f"C{x}" for x in range(5)}
    return Loop(ops, carried, [f"%\\w\\()mm{i}" for i in range(32)], "vmovdqa64")


def read_order(backend: str) -> list[str]:
    return (ORDERS / f"{backend}.txt").read_text("utf-8").split()


def avx2_round() -> str:
    rows = [".quad " + ", ".join([hex(constant)] * 4) for constant in round_constants()]
    # Apple's assembler reads $1 as an argument in a macro without parameters.
    round_ = _macro("keccak_round unused=0", avx2_loop().write(read_order("avx2")))
    return f"{round_}\n{_macro('round_constant_rows', rows)}"


def avx512_round() -> str:
    return _macro("keccak_round w, constant", avx512_loop().write(read_order("avx512")))


def _chi_operands(x: int, y: int) -> tuple[str, str, str]:
    word, first, second = (f"b{(x + i) % 5}{y}".replace("b00", "t00") for i in range(3))
    return word, first, second


def _new(x: int, y: int) -> str:
    return f"a{x}{y}" if x or y else "iota"


def _macro(head: str, lines: list[str]) -> str:
    return f".macro {head}\n" + "".join(f"    {line}\n" for line in lines) + ".endm\n"
