"""The tables of ML-KEM's AVX-512 back end."""

from collections.abc import Mapping, Sequence

from tables.c_text import array, braced, in_rows
from tables.mlkem import MONTGOMERY, Layers, transform_twiddles, twiddles

# For each width of field, the bit of a 16-bit element at which its field starts.
FIELD_STARTS = {4: 11, 5: 10, 6: 8, 10: 5, 11: 4, 12: 0}
# In the layer of each length, the bits of a coefficient's index that give its position, from the
# highest. The inverse takes another way back, as no one instruction undoes unzip_quarters.
FORWARD = {16: (32, 8, 4, 2), 8: (16, 32, 4, 2), 4: (16, 32, 2, 8), 2: (16, 32, 8, 4)}
INVERSE = FORWARD | {16: (8, 32, 4, 2)}


def layers_of(positions: Mapping[int, Sequence[int]]) -> Layers:
    def lower_register(length: int, start: int) -> list[int]:
        lower = (i for i in range(start, start + 64) if not i & length)
        return sorted(lower, key=lambda i: [i & bit for bit in positions[length]])

    return {n: [lower_register(n, start) for start in range(0, 256, 64)] for n in positions}


def ntt_domain_orders() -> str:
    even = [i // 2 for i in layers_of(FORWARD)[2][0][::2]]
    pairs = [even, [pair + 1 for pair in even]]
    place = {pair: at for at, pair in enumerate(pairs[0] + pairs[1])}
    decode = [[3 * pair + byte for pair in register for byte in (0, 1, 1, 2)] for register in pairs]
    encode = [4 * place[byte // 3] + byte % 3 for byte in range(96)]
    aligned = "const _Alignas(64)"
    return (
        array("The pair in each place.", f"{aligned} uint32_t import_order[2][16]", _rows(pairs))
        + array("Each pair's bytes.", f"{aligned} uint8_t decode_order[2][64]", _rows(decode))
        + array(
            "Each byte's place, where a pair fills three bytes in four.",
            f"{aligned} uint8_t encode_order[2][64]",
            _rows([encode[:64], encode[64:]]),
        )
    )


def field_layout(d: int, start: int) -> str:
    first_bytes = [4 * d * quad // 8 for quad in range(8)]
    spread = [first + byte for first in first_bytes for byte in range(8)]
    select = [
        (4 * d * quad % 8 + d * field - start + bit) % 64
        for quad in range(8)
        for field in range(4)
        for bit in (0, 8)
    ]
    # Quads share no byte at an even width, so one table then holds them all.
    sources: list[dict[int, int]] = [{}, {}]
    for quad, first in enumerate(first_bytes):
        for byte in range((d + 1) // 2):
            sources[quad % 2 * (d % 2)][first + byte] = 8 * quad + byte
    gather = [[source.get(byte, 0) for byte in range(64)] for source in sources]
    masks = [hex(sum(1 << byte for byte in source)) for source in sources]
    words, shifts = zip(
        *(divmod((d * field - start) % 512, 16) for field in range(32)), strict=True
    )
    rows = _rows([spread, select, _rows(gather), masks, words, shifts])
    return array(f"Fields of {d} bits.", f"const field_layout fields_{d}", rows)


def cbd_values(eta: int, declaration: str, count: int) -> str:
    ones = (1 << eta) - 1
    values = [(i & ones).bit_count() - (i >> eta & ones).bit_count() for i in range(count)]
    return array(f"eta = {eta}.", f"const _Alignas(64) {declaration}[{count}]", in_rows(values, 16))


def avx512_tables() -> str:
    return (
        '#include "tables.h"\n'
        + transform_twiddles(layers_of(FORWARD), layers_of(INVERSE))
        + twiddles("2^16, which makes 2^32.", "montgomery_squared", [[MONTGOMERY] * 32])
        + ntt_domain_orders()
        + "".join(field_layout(d, start) for d, start in FIELD_STARTS.items())
        + cbd_values(2, "int16_t cbd2_values", 32)
        + cbd_values(3, "int8_t cbd3_values", 64)
    )


def _rows(rows: Sequence[Sequence[object]]) -> list[str]:
    return [braced(row) for row in rows]
