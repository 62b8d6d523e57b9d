"""What AArch64's rounds of Keccak-f[1600] (FIPS 202, 3.3) share.

Word i = x + 5y starts and ends a round in register i, its home. θ, ρ and π are one move for each
word, into a register that an earlier move has emptied, so a round needs no copies.
"""

from collections.abc import Iterator, Mapping

from tables.keccak import pi_source, rho_offsets

RHO = rho_offsets()
SOURCE = [pi_source(i % 5, i // 5) for i in range(25)]
# θ's D[x] comes from the parities of columns x - 1 and x + 1. In this order, each D but the first
# can overwrite a parity that is no longer needed.
D_ORDER = (0, 2, 4, 1, 3)


def macro(name: str, lines: list[str]) -> str:
    return f"\n.macro {name}\n" + "".join(f"    {line}\n" for line in lines) + ".endm\n"


def d_registers(parities: list[int], spare: int) -> list[int]:
    """The parity of column 4 is the one that none overwrites."""
    return [spare, *parities[:4]]


def moves_from(register: int, places: Mapping[int, int]) -> Iterator[int]:
    """The words to fill in turn, once `register` is empty. `places` has each word's register."""
    word_in = {place: word for word, place in places.items()}
    while register in word_in:
        word = word_in.pop(register)
        yield word
        register = SOURCE[word]
