"""One round of Keccak-f[1600] (FIPS 202, 3.3), as AArch64 assembly for one state and for two.

Word i = x + 5y starts and ends a round in register i, its home. θ, ρ and π are one move for each
word, into a register that an earlier move has emptied, so a round needs no copies.
"""

from collections.abc import Iterator, Mapping
from itertools import cycle, pairwise, permutations

from tables.keccak import pi_source, rho_offsets

RHO = rho_offsets()
SOURCE = [pi_source(i % 5, i // 5) for i in range(25)]
# θ's D[x] comes from the parities of columns x - 1 and x + 1. In this order, each D but the first
# can overwrite a parity that is no longer needed.
D_ORDER = (0, 2, 4, 1, 3)


def _macro(name: str, lines: list[str]) -> str:
    return f"\n.macro {name}\n" + "".join(f"    {line}\n" for line in lines) + ".endm\n"


def _d_registers(parities: list[int], spare: int) -> list[int]:
    """The parity of column 4 is the one that none overwrites."""
    return [spare, *parities[:4]]


def _moves_from(register: int, places: Mapping[int, int]) -> Iterator[int]:
    """The words to fill in turn, once `register` is empty. `places` has each word's register."""
    word_in = {place: word for word, place in places.items()}
    while register in word_in:
        word = word_in.pop(register)
        yield word
        register = SOURCE[word]


# ---- One state, in general registers ----

# Without x18 and the frame pointer, which are the platform's.
GENERAL = [f"x{number}" for number in (*range(2, 18), *range(19, 29), 30, 0, 1)]
# A logical instruction can rotate its second operand, so no word is ever rotated on its own: each
# owes a rotation to the left. With these debts for θ's D, a round ends with the debts that it began
# with. An exhaustive search found them.
D_DEBTS = (42, 40, 20, 43, 0)
DEBTS = [(D_DEBTS[source % 5] + RHO[source]) % 64 for source in SOURCE]
# θ needs six registers and there are four, so these words wait on the stack meanwhile.
PARKED = (0, 4)
Owing = tuple[int, int]


def _logical(mnemonic: str, out: int, first: Owing, second: Owing) -> str:
    """Each operand is a register and its debt. The result has the debt of the first."""
    turn = (first[1] - second[1]) % 64
    operands = ", ".join(GENERAL[register] for register in (out, first[0], second[0]))
    return f"{mnemonic} {operands}" + (f", ror #{turn}" if turn else "")


def _scalar_effects(parities: list[int], effects: list[int]) -> Iterator[str]:
    """The parities, then D. A parity takes the debt that one of its two uses wants."""
    debts = []
    columns = []
    for x in range(5):
        wanted = (D_DEBTS[(x + 1) % 5], (D_DEBTS[x - 1] - 1) % 64)
        words = sorted(range(x, 25, 5), key=lambda i: (DEBTS[i] not in wanted, i not in PARKED))
        words[1:] = sorted(words[1:], key=lambda i: i not in PARKED)
        debts.append(DEBTS[words[0]])
        columns.append(words)
    for step in range(1, 5):
        for x, words in enumerate(columns):
            so_far = (words[0] if step == 1 else parities[x], debts[x])
            yield _logical("eor", parities[x], so_far, (words[step], DEBTS[words[step]]))
    for x in D_ORDER:
        after = (x + 1) % 5
        sides = [(parities[x - 1], debts[x - 1]), (parities[after], (debts[after] + 1) % 64)]
        first = [debt for _, debt in sides].index(D_DEBTS[x])
        yield _logical("eor", effects[x], sides[first], sides[1 - first])


def _scalar_chi(row: int) -> Iterator[str]:
    """In place: the two terms that need the first two words are made before those change."""
    b = [(i, DEBTS[i]) for i in range(5 * row, 5 * row + 5)] * 2
    terms = (25, 26, 25, 27, 28)
    for step, x in zip("nnnnxxnxxx", (3, 4, 0, 1, 0, 1, 2, 2, 3, 4), strict=True):
        if step == "n":
            yield _logical("bic", terms[x], b[x + 2], b[x + 1])
        else:
            yield _logical("eor", b[x][0], b[x], (terms[x], b[x + 2][1]))


def scalar_round() -> str:
    parities = [PARKED[0], 25, 26, 27, PARKED[1]]
    effects = _d_registers(parities, 28)
    lines = [f"stp {GENERAL[PARKED[0]]}, {GENERAL[PARKED[1]]}, [sp, #PARKED]"]
    lines += _scalar_effects(parities, effects)
    for word in [*_moves_from(PARKED[1], {i: i for i in range(25)}), 0]:
        source = register = SOURCE[word]
        if source in PARKED:
            register = word
            lines.append(f"ldr {GENERAL[word]}, [sp, #PARKED + {8 * PARKED.index(source)}]")
        effect = (effects[source % 5], D_DEBTS[source % 5])
        lines.append(_logical("eor", word, effect, (register, DEBTS[source])))
    lines += [line for row in range(5) for line in _scalar_chi(row)]

    pairs = [f"{GENERAL[i]}, {GENERAL[i + 1]}, [x0, #{8 * i}]" for i in range(0, 24, 2)]
    last = f"{GENERAL[24]}, [x0, #{8 * 24}]"
    owing = [(GENERAL[i], debt) for i, debt in enumerate(DEBTS) if debt]
    load = [*(f"ldp {pair}" for pair in pairs), f"ldr {last}"]
    store = [*(f"stp {pair}" for pair in pairs), f"str {last}"]
    return (
        _macro("load_state", load + [f"ror {r}, {r}, #{debt}" for r, debt in owing])
        + _macro("store_state", [f"ror {r}, {r}, #{64 - debt}" for r, debt in owing] + store)
        + _macro("round_without_iota", lines)
        + _macro("iota_from_x1", [_logical("eor", 0, (0, DEBTS[0]), (GENERAL.index("x1"), 0))])
    )


# ---- Two states, in vector registers ----


class _VectorRound:
    """Each operation is one SHA3 instruction, or two or three plain ones. `pattern` says which, for
    one operation after another, and repeats."""

    def __init__(self, pattern: str) -> None:
        self._fused = (letter == "s" for letter in cycle(pattern))
        self.lines: list[str] = []

    def bitwise(self, mnemonic: str, *registers: int) -> None:
        self.lines.append(f"{mnemonic} " + ", ".join(f"v{r}.16b" for r in registers))

    def _rotate(self, out: int, value: int, offset: int) -> None:
        # More units can add than shift.
        left = "add {0}, {1}, {1}" if offset == 1 else f"shl {{0}}, {{1}}, #{offset}"
        for text in (left, f"sri {{0}}, {{1}}, #{64 - offset}"):
            self.lines.append(text.format(f"v{out}.2d", f"v{value}.2d"))

    def xor_three(self, out: int, a: int, b: int, c: int) -> None:
        if next(self._fused):
            self.bitwise("eor3", out, a, b, c)
        else:
            self.bitwise("eor", out, a, b)
            self.bitwise("eor", out, out, c)

    def xor_rotated(self, out: int, a: int, b: int, spare: int) -> None:
        if next(self._fused):
            self.lines.append(f"rax1 v{out}.2d, v{a}.2d, v{b}.2d")
        else:
            self._rotate(spare, b, 1)
            self.bitwise("eor", out, a, spare)

    def rotate_xor(self, out: int, dying: int, b: int, offset: int) -> None:
        if offset == 0:
            self.bitwise("eor", out, dying, b)
        elif next(self._fused):
            self.lines.append(f"xar v{out}.2d, v{dying}.2d, v{b}.2d, #{64 - offset}")
        else:
            self.bitwise("eor", dying, dying, b)
            self._rotate(out, dying, offset)

    def chi(self, out: int, a: int, b: int, c: int, spare: int) -> None:
        if next(self._fused):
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
        chains = [list(_moves_from(spare, places)) for spare in spares]
        if sum(map(len, chains)) == 25 and all(places[i] != SOURCE[i] for i in range(25)):
            return rows, places, chains[0] + chains[1]
    raise ValueError("in every order of the rows, some moves wait for each other")


def _vector_round(pattern: str) -> list[str]:
    parities, spare = [25, 26, 27, 28, 29], 31
    effects = _d_registers(parities, 30)
    rows, places, moves = _vector_layout((parities[4], spare))
    code = _VectorRound(pattern)
    for x in range(5):
        code.xor_three(parities[x], *(5 * row + x for row in rows[:3]))
    for x in range(5):
        code.xor_three(parities[x], parities[x], *(5 * row + x for row in rows[3:]))
    for x in D_ORDER:
        code.xor_rotated(effects[x], parities[x - 1], parities[(x + 1) % 5], spare)
    for word in moves:
        source = SOURCE[word]
        code.rotate_xor(places[word], source, effects[source % 5], RHO[source])
    code.lines.append(f"ld1r {{v{effects[0]}.2d}}, [x1], #8")
    for row in rows:
        b = [places[5 * row + x] for x in range(5)] * 2
        for x in range(5):
            code.chi(5 * row + x, b[x], b[x + 1], b[x + 2], effects[1])
        if row == 0:
            code.bitwise("eor", 0, 0, effects[0])
    return code.lines


def vector_rounds() -> str:
    patterns = {"plain_round": "p", "mixed_round": "sp", "sha3_round": "s"}
    return "".join(_macro(name, _vector_round(pattern)) for name, pattern in patterns.items())
