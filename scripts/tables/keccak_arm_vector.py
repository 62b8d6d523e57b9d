"""A round of Keccak on two states, in NEON's registers."""

from collections.abc import Mapping
from itertools import cycle, pairwise, permutations

from tables.keccak_arm import D_ORDER, RHO, SOURCE, d_registers, macro, moves_from

# For each SHA3 instruction, when to use it ("s") and when plain ones ("p"), in a repeating pattern.
Patterns = Mapping[str, str]
SHA3 = dict.fromkeys(("eor3", "rax1", "xar", "bcax"), "s")
PLAIN = dict.fromkeys(SHA3, "p")
# For cores where one vector unit has them; from a local search in llvm-mca's models. Neoverse V1
# and V2 would gain from more plain instructions, but N2, with two units, would fall behind scalar
# code.
MIXED = {
    "eor3": "sppspsppss",
    "rax1": "ssssp",
    "xar": "ssspssssssssssssssspssss",
    "bcax": "spppspppsspppppppppppppps",
}


class _VectorRound:
    """Each operation is one SHA3 instruction, or two or three plain ones."""

    def __init__(self, patterns: Patterns) -> None:
        self._choices = {mnemonic: cycle(pattern) for mnemonic, pattern in patterns.items()}
        self._shuffles = patterns == PLAIN
        self.lines: list[str] = []

    def _uses(self, mnemonic: str) -> bool:
        return next(self._choices[mnemonic]) == "s"

    def bitwise(self, mnemonic: str, *registers: int) -> None:
        self.lines.append(f"{mnemonic} " + ", ".join(f"v{r}.16b" for r in registers))

    def _rotate(self, out: int, value: int, offset: int) -> None:
        # More units can add than shift.
        left = "add {0}, {1}, {1}" if offset == 1 else f"shl {{0}}, {{1}}, #{offset}"
        for text in (left, f"sri {{0}}, {{1}}, #{64 - offset}"):
            self.lines.append(text.format(f"v{out}.2d", f"v{value}.2d"))

    def xor_three(self, out: int, a: int, b: int, c: int) -> None:
        if self._uses("eor3"):
            self.bitwise("eor3", out, a, b, c)
        else:
            self.bitwise("eor", out, a, b)
            self.bitwise("eor", out, out, c)

    def xor_rotated(self, out: int, a: int, b: int, spare: int) -> None:
        if self._uses("rax1"):
            self.lines.append(f"rax1 v{out}.2d, v{a}.2d, v{b}.2d")
        else:
            self._rotate(spare, b, 1)
            self.bitwise("eor", out, a, spare)

    def rotate_xor(self, out: int, dying: int, b: int, offset: int) -> None:
        if offset == 0:
            self.bitwise("eor", out, dying, b)
        elif self._uses("xar"):
            self.lines.append(f"xar v{out}.2d, v{dying}.2d, v{b}.2d, #{64 - offset}")
        elif self._shuffles and offset % 8 == 0:
            # The load needs no vector unit.
            self.lines.append(f"ldr q{out}, [sp, #ROTATE_BY_{offset}]")
            self.bitwise("eor", dying, dying, b)
            self.lines.append(f"tbl v{out}.16b, {{v{dying}.16b}}, v{out}.16b")
        else:
            self.bitwise("eor", dying, dying, b)
            self._rotate(out, dying, offset)

    def chi(self, out: int, a: int, b: int, c: int, spare: int) -> None:
        if self._uses("bcax"):
            self.bitwise("bcax", out, a, c, b)
        else:
            self.bitwise("bic", spare, c, b)
            self.bitwise("eor", out, a, spare)


def _vector_layout(spares: tuple[int, int]) -> tuple[tuple[int, ...], dict[int, int], list[int]]:
    """The order of the rows in χ, each word's register before χ, and the order of the moves.

    χ needs a row's first two words to the end, so they wait in the homes of the next row's."""
    for rows in permutations(range(5)):
        places = {i: i for i in range(25)}
        for x in range(2):
            homes = [*(5 * row + x for row in rows), spares[x]]
            places |= dict(pairwise(homes))
        chains = [list(moves_from(spare, places)) for spare in spares]
        if sum(map(len, chains)) == 25 and all(places[i] != SOURCE[i] for i in range(25)):
            return rows, places, chains[0] + chains[1]
    raise ValueError("in every order of the rows, some moves wait for each other")


def vector_round(patterns: Patterns, *, iota: bool) -> list[str]:
    """With ι, x1 points to the constant. The round leaves v25 to v31 free."""
    parities, spare = [25, 26, 27, 28, 29], 31
    effects = d_registers(parities, 30)
    rows, places, moves = _vector_layout((parities[4], spare))
    code = _VectorRound(patterns)
    for x in range(5):
        code.xor_three(parities[x], *(5 * row + x for row in rows[:3]))
    for x in range(5):
        code.xor_three(parities[x], parities[x], *(5 * row + x for row in rows[3:]))
    for x in D_ORDER:
        code.xor_rotated(effects[x], parities[x - 1], parities[(x + 1) % 5], spare)
    for word in moves:
        source = SOURCE[word]
        code.rotate_xor(places[word], source, effects[source % 5], RHO[source])
    if iota:
        code.lines.append(f"ld1r {{v{effects[0]}.2d}}, [x1], #8")
    for row in rows:
        b = [places[5 * row + x] for x in range(5)] * 2
        for x in range(5):
            code.chi(5 * row + x, b[x], b[x + 1], b[x + 2], effects[1])
        if iota and row == 0:
            code.bitwise("eor", 0, 0, effects[0])
    return code.lines


def vector_macros() -> str:
    rounds = {"mixed_round": MIXED, "sha3_round": SHA3}
    return "".join(macro(name, vector_round(mix, iota=True)) for name, mix in rounds.items())
