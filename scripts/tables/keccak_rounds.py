"""One round of Keccak-f[1600] (FIPS 202, 3.3), as assembly for AVX2 and for AVX-512.

A value's name is a letter, then its x or its x and y. D is θ's effect on a column; t is a word
after θ and π, b after ρ, and a after χ; c and C are column parities.

Any order that computes a value before its uses is right. These came from simulated annealing on
measured times, on a Zen 5 core, which runs them about 12% faster than the row-by-row order.
"""

from tables.assembly import Instruction, Loop, Operation, Ternary
from tables.keccak import pi_source, rho_offsets, round_constants

AVX2_ORDER = """
L2 H3 H4 L3 H0 L0 E3 D3 t30 h30 E0 D0 H1 L4 E4 D4 t40 l40 H2 l30 L1 E2 E1 D1 t10 h40 b40 h10 t00
l10 b10 b30 n20 t01 D2 t20 h20 l20 b20 l01 n10 n00 a00 iota a10 n40 h01 b01 t21 h21 s00 n30 a30
l21 t11 s30 a20 a40 s20 t31 b21 l31 h31 l11 h11 b11 s10 t41 b31 h41 l41 b41 n01 a01 c01 s01 n11
a11 c11 n41 a41 s40 n31 s11 a31 c41 n21 t42 t12 c31 a21 s21 t02 s31 l12 s41 h02 l02 h12 b02 t32
c21 b12 t22 l22 h22 b22 n02 a02 c02 s02 l42 h42 b42 b32 n12 a12 c12 s12 n22 a22 t13 n42 t34 a42
s42 c42 n32 h34 h13 l13 a32 t23 t44 c22 s32 c32 b13 h23 t03 s22 l23 h03 l34 b23 l03 h44 b34 l44
t33 b03 h33 l33 b44 n03 b33 n13 a03 c03 s03 t43 b43 t24 t04 a13 s13 c13 h24 n43 a43 n33 l24 n23
a23 t14 a33 h14 l04 b24 l14 b14 n04 h04 b04 n44 c33 n24 s23 a44 n34 a34 c43 a04 a24 s34 c04 n14
a14 s14 c23 c44 s43 s33 c34 c14 s04 s44 c24 s24
"""
AVX512_ORDER = """
R1 D1 R4 D4 t11 t24 R0 D0 t13 t31 b31 b11 R3 D3 R2 D2 t01 b01 b24 b13 t22 b22 t41 t21 t04 t34
b34 t10 t44 t20 b10 t12 t14 b21 t32 b32 t40 t23 b41 a01 a41 b04 a31 t30 b12 t03 b40 b44 a24 t43
b43 a21 b14 t33 b33 t42 b42 b30 a14 a11 a22 b03 t02 b02 a42 a32 a44 t00 a04 b20 a20 a00 a12 a02
a10 b23 a13 a30 a34 a40 P3 a03 P2 a33 iota a43 P4 P1 a23 C4 C1 C2 P0 C0 C3
"""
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


def avx2_round() -> str:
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
    loop = Loop(carried, [f"%ymm{i}" for i in range(16)], "vmovdqa")
    rows = [".quad " + ", ".join([hex(constant)] * 4) for constant in round_constants()]
    # Apple's assembler reads $1 as an argument in a macro without parameters.
    round_ = _macro("keccak_round unused=0", loop.write(ops, AVX2_ORDER.split()))
    return f"{round_}\n{_macro('round_constant_rows', rows)}"


def avx512_round() -> str:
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
    loop = Loop(carried, [f"%\\w\\()mm{i}" for i in range(32)], "vmovdqa64")
    return _macro("keccak_round w, constant", loop.write(ops, AVX512_ORDER.split()))


def _chi_operands(x: int, y: int) -> tuple[str, str, str]:
    word, first, second = (f"b{(x + i) % 5}{y}".replace("b00", "t00") for i in range(3))
    return word, first, second


def _new(x: int, y: int) -> str:
    return f"a{x}{y}" if x or y else "iota"


def _macro(head: str, lines: list[str]) -> str:
    return f".macro {head}\n" + "".join(f"    {line}\n" for line in lines) + ".endm\n"
