"""A round of Keccak on one state, in AArch64's general registers."""

from collections.abc import Iterator

from tables.keccak_arm import D_ORDER, RHO, SOURCE, d_registers, macro, moves_from

# Without x18 and the frame pointer, which are the platform's.
GENERAL = [f"x{number}" for number in (*range(2, 18), *range(19, 29), 30, 0, 1)]
# A logical instruction can rotate its second operand, so no word is ever rotated on its own: each
# owes a rotation to the left. With these debts for θ's D, a round ends with the debts that it began
# with. A search found them.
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
    """The parities, then D. A parity takes the debt of a word in it, such as a D wants."""
    debts = []
    columns = []
    for x in range(5):
        wanted = (D_DEBTS[(x + 1) % 5], (D_DEBTS[x - 1] - 1) % 64)
        leader = next((i for i in range(x, 25, 5) if DEBTS[i] in wanted), x)
        debts.append(DEBTS[leader])
        # A parked word is in row 0, so it is read before the parity takes its register.
        columns.append([leader, *(i for i in range(x, 25, 5) if i != leader)])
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


def scalar_round() -> list[str]:
    """Without ι. It leaves x0, x1 and x30 free."""
    parities = [PARKED[0], 25, 26, 27, PARKED[1]]
    effects = d_registers(parities, 28)
    lines = [f"stp {GENERAL[PARKED[0]]}, {GENERAL[PARKED[1]]}, [sp, #PARKED]"]
    lines += _scalar_effects(parities, effects)
    for word in [*moves_from(PARKED[1], {i: i for i in range(25)}), 0]:
        source = register = SOURCE[word]
        if source in PARKED:
            register = word
            lines.append(f"ldr {GENERAL[word]}, [sp, #PARKED + {8 * PARKED.index(source)}]")
        effect = (effects[source % 5], D_DEBTS[source % 5])
        lines.append(_logical("eor", word, effect, (register, DEBTS[source])))
    return lines + [line for row in range(5) for line in _scalar_chi(row)]


def _transfers(name: str, width: int, stride: str) -> str:
    """Loads and stores of the state at x0, `width` words at a time. The rotations that set up and
    settle the debts lie among them, so that the integer units are not idle meanwhile."""
    load, store = [], []
    for first in range(0, 25, width):
        words = range(first, min(first + width, 25))
        kind = "p" if len(words) == 2 else "r"
        operands = ", ".join([*(GENERAL[i] for i in words), f"[x0, #{first} * {stride}]"])
        owing = [(GENERAL[i], DEBTS[i]) for i in words if DEBTS[i]]
        load += [f"ld{kind} {operands}", *(f"ror {r}, {r}, #{debt}" for r, debt in owing)]
        store += [*(f"ror {r}, {r}, #{64 - debt}" for r, debt in owing), f"st{kind} {operands}"]
    return macro(f"load_{name}", load) + macro(f"store_{name}", store)


def scalar_macros() -> str:
    """A lone state has its words together, and a lane has one in each row of its batch."""
    return (
        _transfers("state", 2, "8")
        + _transfers("lane", 1, "ROW_BYTES")
        + macro("round_without_iota", scalar_round())
        + macro("iota_from_x1", [_logical("eor", 0, (0, DEBTS[0]), (GENERAL.index("x1"), 0))])
    )
