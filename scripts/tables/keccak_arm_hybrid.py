"""Rounds of Keccak that keep AArch64's integer and vector units busy together.

A core looks ahead by less than a round, so the two kinds of instruction must alternate.
"""

from tables.keccak_arm import macro
from tables.keccak_arm_scalar import scalar_round
from tables.keccak_arm_vector import MIXED, PLAIN, Patterns, vector_round

# Two scalar rounds take long enough for one vector unit to run most of the SHA3 instructions, and
# the limit is then how many instructions a core can dispatch.
MOSTLY_SHA3 = {"eor3": "s", "rax1": "s", "xar": "s", "bcax": "sp"}


def _interleaved(*sequences: list[str]) -> list[str]:
    """Each sequence in its own order, and spread evenly over the whole."""
    placed = [((i + 0.5) / len(s), line) for s in sequences for i, line in enumerate(s)]
    return [line for _, line in sorted(placed, key=lambda pair: pair[0])]


def hybrid_round(patterns: Patterns, scalar_rounds: int) -> list[str]:
    """A round on two states in vector registers, beside some on a third state in general ones.
    The last ι of each is left to the loop."""
    scalar = [*scalar_round(), "scalar_iota"] * (scalar_rounds - 1) + scalar_round()
    return _interleaved(scalar, vector_round(patterns, iota=False))


def hybrid_macros() -> str:
    def both(of_three: Patterns, of_four: Patterns) -> str:
        three, four = hybrid_round(of_three, 1), hybrid_round(of_four, 2)
        return macro("round_of_three", three) + macro("round_of_four", four)

    with_sha3, without = both(MIXED, MOSTLY_SHA3), both(PLAIN, PLAIN)
    return f"\n#ifdef __ARM_FEATURE_SHA3\n{with_sha3}\n#else\n{without}\n#endif\n"
