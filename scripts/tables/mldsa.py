"""The tables of ML-DSA's back ends."""

from collections.abc import Sequence

from tables.c_text import array, braced, in_rows
from tables.mlkem import centred

Q = 8380417
WORD = 1 << 32
FIELD_WIDTHS = (3, 4, 6, 10, 13, 18, 20)
# In the inner layer of each length, the bits of a coefficient's index that give its position in a
# register, from the highest. AVX-512's inverse takes another way back.
Positions = dict[int, tuple[int, ...]]
AVX2: Positions = {4: (8, 2, 1), 2: (8, 1, 4), 1: (8, 4, 2)}
AVX512: Positions = {8: (16, 4, 2, 1), 4: (8, 16, 2, 1), 2: (8, 16, 1, 4), 1: (8, 16, 4, 2)}
AVX512_INVERSE = AVX512 | {8: (4, 16, 2, 1)}
# As a shuffle's index: AVX2 gives 0 for it, and AVX-512 the top byte of a pair, which is 0.
NOTHING = 0x87


def zeta(index: int) -> int:
    """1753^BitRev8(index) mod q (FIPS 204, appendix B)."""
    return pow(1753, int(f"{index:08b}"[::-1], 2), Q)


def portable_zetas() -> str:
    return "#include <stdint.h>\n" + array(
        "1753^BitRev8(i) * 2^32 mod q, of magnitude below q / 2.",
        "static const int32_t zetas[256]",
        in_rows([centred(zeta(i) * WORD, Q) for i in range(256)], 8),
    )


def avx2_tables() -> str:
    return _tables(8, AVX2, AVX2)


def avx512_tables() -> str:
    return _tables(16, AVX512, AVX512_INVERSE)


def _tables(width: int, forward: Positions, inverse: Positions) -> str:
    outer = [zeta(i) for i in range(256 // width)]
    scale = WORD * pow(256, -1, Q)
    inverse_outer = [pow(w, -1, Q) * (scale if i < 2 else 1) for i, w in enumerate(outer)]
    inverse_inner = [[pow(w, -1, Q) for w in row] for row in _inner_zetas(width, inverse)]
    return (
        '#include "backend/simd/mldsa/tables.h"\n'
        + _twiddles("forward_outer", outer)
        + _twiddles("inverse_outer", inverse_outer)
        + _twiddle_rows("forward_inner", _inner_zetas(width, forward))
        + _twiddle_rows("inverse_inner", inverse_inner)
        + "".join(_field_layout(width, bits) for bits in FIELD_WIDTHS)
    )


def _inner_zetas(width: int, positions: Positions) -> list[list[int]]:
    rows = []
    for length, bits in positions.items():
        for start in range(0, 256, 2 * width):
            lower = [i for i in range(start, start + 2 * width) if not i & length]
            places = sorted(([i & bit for bit in bits], i) for i in lower)
            rows.append([zeta((256 + i) // (2 * length)) for _, i in places])
    return rows


def _shoup(w: int) -> tuple[int, int]:
    factor = centred(w, Q)
    return factor, (2 * factor * WORD + Q) // (2 * Q)


def _twiddles(name: str, values: Sequence[int]) -> str:
    rows = in_rows([braced(_shoup(w)) for w in values], 4)
    return array("For the layers between registers.", f"const twiddle {name}[]", rows)


def _twiddle_rows(name: str, registers: Sequence[Sequence[int]]) -> str:
    columns = (zip(*map(_shoup, row), strict=True) for row in registers)
    rows = [braced(map(braced, (quotients, factors))) for factors, quotients in columns]
    return array("For the layers within registers.", f"const twiddle_row {name}[]", rows)


def _field_layout(width: int, bits: int) -> str:
    """AVX2's shuffles stay within a half, which sees only its own bytes."""
    in_halves = width == 8
    spread = [
        bits * i // 8 - (bits // 2 if in_halves and i >= 4 else 0) + byte
        for i in range(width)
        for byte in range(4)
    ]
    skipped = [bits * i % 8 for i in range(width)]
    lowering = [32 - bits - start for start in skipped[::2]]
    gather = [[NOTHING] * 4 * width for _ in range(2)]
    for pair in range(width // 2):
        first, last = 2 * bits * pair // 8, (2 * bits * (pair + 1) - 1) // 8
        upper = in_halves and pair >= 2
        # An upper half that is written alone starts at its own first byte.
        place = 16 - (bits // 2 if bits > 16 else 0) if upper else 0
        for byte in range(first, last + 1):
            source = 8 * (pair % 2 if in_halves else pair) + byte - first
            gather[pair % 2 if bits % 4 else 0][place + byte] = source
    rows = [*map(braced, (spread, skipped, lowering)), braced(map(braced, gather))]
    return array(f"Fields of {bits} bits.", f"const field_layout fields_{bits}", rows)
