/* Encoding and compression. */
#include <string.h>

#include "simd.h"

INLINE const field_layout *layout_of(int d) {
    return d == 4 ? &fields_4 : d == 5 ? &fields_5 : d == 10 ? &fields_10 : &fields_11;
}

/* Two registers fill 96 bytes. */
void poly_tobytes(uint8_t bytes[POLY_BYTES], const poly *f) {
    ASSERT_REDUCED(f);
    const __m512i weights = _mm512_set1_epi32(1 | 1 << (16 + 12));
    UNROLL for (size_t i = 0; i < REGISTERS; i += 2, bytes += 96) {
        const __m512i x = _mm512_madd_epi16(load(f, i), weights);
        const __m512i y = _mm512_madd_epi16(load(f, i + 1), weights);
        _mm512_storeu_si512(bytes, gather_bytes_of_two(x, y, table(encode_order[0])));
        const __m512i rest = gather_bytes_of_two(x, y, table(encode_order[1]));
        _mm256_storeu_si256((__m256i *)(bytes + 64), _mm512_castsi512_si256(rest));
    }
}

void poly_frombytes(poly *f, const uint8_t bytes[POLY_BYTES]) {
    const __m512i shifts = _mm512_set1_epi32(4 << 16), field = splat(0xfff);
    UNROLL for (size_t i = 0; i < REGISTERS; i += 2, bytes += 96) {
        const __m512i low = _mm512_loadu_si512(bytes);
        const __m512i high = _mm512_castsi256_si512(_mm256_loadu_si256((const void *)(bytes + 64)));
        UNROLL for (size_t j = 0; j < 2; j++) {
            const __m512i raw = gather_bytes_of_two(low, high, table(decode_order[j]));
            store(f, i + j, _mm512_srlv_epi16(raw, shifts) & field);
        }
    }
}

/* 2^bits / q, rounded. */
INLINE __m512i reciprocal(int bits) {
    return _mm512_set1_epi16((int16_t)(((1 << bits) + MLKEM_Q / 2) / MLKEM_Q));
}

/* Equation 4.7. */
INLINE __m512i compress(__m512i x, int d, __m512i q) {
    const __m512i field = _mm512_set1_epi16((int16_t)((1 << d) - 1));
    if (d <= 5) {
        /* x / q to ten bits is close enough to round. */
        const __m512i fraction = _mm512_mulhi_epi16(x, reciprocal(26));
        return _mm512_mulhrs_epi16(fraction, _mm512_set1_epi16((int16_t)(1 << (5 + d)))) & field;
    }
    /* The estimate is the result or one less, and the remainder says which. */
    const __m512i estimate = _mm512_mulhi_epu16(_mm512_slli_epi16(x, 4), reciprocal(12 + d));
    const __m512i remainder =
        _mm512_sub_epi16(_mm512_slli_epi16(x, d), _mm512_mullo_epi16(estimate, q));
    const __mmask32 low = _mm512_cmpgt_epi16_mask(remainder, _mm512_set1_epi16(MLKEM_Q / 2));
    return _mm512_mask_sub_epi16(estimate, low, estimate, _mm512_set1_epi16(-1)) & field;
}

/* Packs 32 values below 2^d into the first 4d bytes. */
INLINE __m512i pack_fields(__m512i x, int d, const field_layout *layout) {
    const __m512i twos = _mm512_madd_epi16(x, _mm512_set1_epi32(1 | 1 << (16 + d)));
    const __m512i adjacent = _mm512_sllv_epi32(twos, _mm512_set1_epi64(32 - 2 * d));
    /* For odd d, every second quad starts in the middle of a byte, which two quads then share. */
    const int even = 32 - 2 * d, odd = even - d % 2 * 4;
    const __m512i quads = _mm512_srlv_epi64(adjacent, _mm512_set4_epi64(odd, even, odd, even));
    if (d % 2 == 0)
        return gather_bytes(quads, table(layout->gather[0]));
    return _mm512_maskz_mov_epi8(layout->gather_mask[0],
                                 gather_bytes(quads, table(layout->gather[0]))) |
           _mm512_maskz_mov_epi8(layout->gather_mask[1],
                                 gather_bytes(quads, table(layout->gather[1])));
}

INLINE void compress_poly(uint8_t *restrict bytes, const poly *f, int d) {
    ASSERT_REDUCED(f);
    const __m512i q = splat(MLKEM_Q);
    UNROLL for (int i = 0; i < REGISTERS; i++) {
        const __m512i packed = pack_fields(compress(opaque(load(f, i)), d, q), d, layout_of(d));
        store_within(bytes, 4 * d * i, 4 * d, ENCODED_BYTES(d), packed);
    }
}

void poly_compress_dv(uint8_t bytes[ENCODED_BYTES(MLKEM_DV)], const poly *f) {
    compress_poly(bytes, f, MLKEM_DV);
}

void poly_compress_du(uint8_t bytes[ENCODED_BYTES(MLKEM_DU)], const poly *f) {
    compress_poly(bytes, f, MLKEM_DU);
}

/* Equation 4.8 is one rounding multiplication, of y / 2^d as a 15-bit fraction. */
INLINE void decompress_poly(poly *restrict f, const uint8_t *bytes, int d) {
    const __m512i q = splat(MLKEM_Q), field = splat(((1 << d) - 1) << (15 - d));
    UNROLL for (int i = 0; i < REGISTERS; i++) {
        const __m512i fraction = spread_fields(load_fields(bytes, i, d), layout_of(d)) & field;
        store(f, i, _mm512_mulhrs_epi16(fraction, q));
    }
    ASSERT_REDUCED(f);
}

void poly_decompress_dv(poly *f, const uint8_t bytes[ENCODED_BYTES(MLKEM_DV)]) {
    decompress_poly(f, bytes, MLKEM_DV);
}

void poly_decompress_du(poly *f, const uint8_t bytes[ENCODED_BYTES(MLKEM_DU)]) {
    decompress_poly(f, bytes, MLKEM_DU);
}

/* x compresses to 1 from q / 4 to 3q / 4. A message is a row of mask registers. */
void poly_tomsg(uint8_t m[SEED_BYTES], const poly *f) {
    ASSERT_REDUCED(f);
    const __m512i offset = splat(-(MLKEM_Q + 3) / 4), width = splat(MLKEM_Q / 2);
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        const uint32_t bits = _mm512_cmplt_epu16_mask(_mm512_add_epi16(load(f, i), offset), width);
        memcpy(m + 4 * i, &bits, sizeof bits);
    }
}

void poly_frommsg(poly *f, const uint8_t m[SEED_BYTES]) {
    const __m512i half = splat((MLKEM_Q + 1) / 2);
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        uint32_t bits;
        memcpy(&bits, m + 4 * i, sizeof bits);
        /* Opaque, or the mask could move into the store, where it would select addresses. */
        store(f, i, opaque(_mm512_maskz_mov_epi16(bits, half)));
    }
}
