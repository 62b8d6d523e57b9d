"""The tables of the NEON back end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tables import mldsa, mlkem
from tables.c_text import array, braced
from tables.mlkem import centred

Rows = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Ring:
    q: int
    bits: int
    zeta: Callable[[int], int]

    def twiddles(self, comment: str, name: str, rows: Rows) -> str:
        """Rows of w and of w * 2^(bits - 1) / q, rounded. A short row is filled with zeros."""
        lines = []
        for row in rows:
            factors = [centred(w, self.q) for w in row]
            quotients = [((w << self.bits) + self.q) // (2 * self.q) for w in factors]
            lines.append(f"{{{braced(factors)}, {braced(quotients)}}}")
        return array(comment, f"const twiddles {name}[{len(lines)}]", lines)

    def zetas(self, indices: Rows, power: int) -> list[list[int]]:
        return [[pow(self.zeta(i), power, self.q) for i in row] for row in indices]


def mlkem_twiddles() -> str:
    ring = Ring(mlkem.Q, 16, mlkem.zeta)
    outer = [list(range(8))]
    inner = []
    for group in range(8):
        quads = range(8 * group, 8 * group + 8)
        inner += [
            [8 + group, 16 + 2 * group, 17 + 2 * group],
            [32 + quad // 2 for quad in quads],
            [64 + quad for quad in quads],
        ]
    scale = mlkem.MONTGOMERY * pow(128, -1, ring.q)
    inverse_outer, inverse_inner = ring.zetas(outer, -1), ring.zetas(inner, -1)
    inverse_outer[0][0] = scale
    inverse_inner[2::3] = [[w * scale for w in row] for row in inverse_inner[2::3]]
    gammas = [braced(map(mlkem.montgomery_form, row)) for row in ring.zetas(inner[2::3], 1)]
    return (
        '#include "twiddles.h"\n'
        + ring.twiddles("Zetas 0 to 7.", "forward_outer", ring.zetas(outer, 1))
        + ring.twiddles("Three rows a group.", "forward_inner", ring.zetas(inner, 1))
        + ring.twiddles("The scale, then inverses.", "inverse_outer", inverse_outer)
        + ring.twiddles("Inverses, scaled at length 2.", "inverse_inner", inverse_inner)
        + array("Times 2^16.", "const _Alignas(16) int16_t gammas[8][8]", gammas)
    )


def mldsa_twiddles() -> str:
    ring = Ring(mldsa.Q, 32, mldsa.zeta)
    outer = [[0, 1, 2, 3], [4, 5, 6, 7]]
    inner = []
    for group in range(8):
        inner += [[0, 8 + group, 16 + 2 * group, 17 + 2 * group]]
        inner += [[32 + 4 * group + i for i in range(4)]]
        for pair in range(4 * group, 4 * group + 4):
            inner += [[64 + 2 * pair + i // 2 for i in range(4)]]
            inner += [[128 + 4 * pair + i for i in range(4)]]
    scale = mldsa.WORD * pow(256, -1, ring.q)
    inverse_outer = ring.zetas(outer, -1)
    inverse_outer[0][:2] = [w * scale for w in inverse_outer[0][:2]]
    return (
        '#include "twiddles.h"\n'
        + ring.twiddles("Zetas 0 to 7.", "forward_outer", ring.zetas(outer, 1))
        + ring.twiddles("Ten rows a group.", "forward_inner", ring.zetas(inner, 1))
        + ring.twiddles("Inverses, the first two scaled.", "inverse_outer", inverse_outer)
        + ring.twiddles("Inverses.", "inverse_inner", ring.zetas(inner, -1))
    )
