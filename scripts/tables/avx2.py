"""The tables of ML-KEM's AVX2 back end."""

from tables.mlkem import transform_twiddles


def inner_order(length: int, group: int) -> list[int]:
    """The coefficients in the lower register of a group of 32, in the AVX2 layer of this length."""
    positions = [i for i in range(32 * group, 32 * group + 32) if not i & length]
    if length == 4:  # The first zip leaves bit 3 of the index below bit 1.
        positions.sort(key=lambda i: (i & 16, i & 2, i & 8, i & 1))
    return positions


def avx2_twiddles() -> str:
    layers = {length: [inner_order(length, group) for group in range(8)] for length in (8, 4, 2)}
    return '#include "twiddles.h"\n' + transform_twiddles(layers, layers)
