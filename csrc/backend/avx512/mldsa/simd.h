/* The AVX-512 primitives under backend/simd/mldsa/. A polynomial is 16 registers of 16. */
#ifndef AVX512_MLDSA_SIMD_H
#define AVX512_MLDSA_SIMD_H

#include "backend/simd/mldsa/vector.h"
#include "bytes.h"

/* The 64-bit products of the even elements. */
INLINE wide_vector multiply_even(vector a, vector b) {
    return (wide_vector)_mm512_mul_epi32((__m512i)a, (__m512i)b);
}

INLINE vector odd_down(vector x) {
    return (vector)_mm512_shuffle_epi32((__m512i)x, 0xf5);
}

INLINE vector high_halves(wide_vector even, wide_vector odd) {
    return (vector)_mm512_mask_shuffle_epi32((__m512i)odd, 0x5555, (__m512i)even, 0xf5);
}

INLINE vector widen_bytes(const uint8_t *bytes) {
    return (vector)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)bytes));
}

INLINE vector magnitude(vector x) {
    return (vector)_mm512_abs_epi32((__m512i)x);
}

INLINE vector larger(vector x, vector y) {
    return (vector)_mm512_max_epi32((__m512i)x, (__m512i)y);
}

INLINE unsigned sign_bits(vector x) {
    return _mm512_movepi32_mask((__m512i)x);
}

INLINE int32_t sum_of(vector x) {
    return _mm512_reduce_add_epi32((__m512i)x);
}

/* ---- The inner layers of the NTT, of lengths 8, 4, 2 and 1 ---- */

INLINE void exchange_before(size_t layer, vector *x, vector *y) {
    if (layer == 0)
        exchange_halves((__m512i *)x, (__m512i *)y);
    else if (layer == 1)
        unzip_quarters((__m512i *)x, (__m512i *)y);
    else
        zip_dwords((__m512i *)x, (__m512i *)y);
}

INLINE void exchange_after(size_t layer, vector *x, vector *y) {
    if (layer == 0)
        unzip_quarters((__m512i *)x, (__m512i *)y);
    else if (layer == 1)
        exchange_halves((__m512i *)x, (__m512i *)y);
    else
        unzip_dwords((__m512i *)x, (__m512i *)y);
}

INLINE vector choose(vector x, vector y, vector indices) {
    return (vector)_mm512_permutex2var_epi32((__m512i)x, (__m512i)indices, (__m512i)y);
}

/* Registers i and i + 1, from the last layer's order to the standard's, and back. */
INLINE void store_in_order(poly *f, size_t i, vector x, vector y) {
    const vector first = {0, 16, 1, 17, 2, 18, 3, 19, 8, 24, 9, 25, 10, 26, 11, 27};
    store(f, i, choose(x, y, first));
    store(f, i + 1, choose(x, y, first + 4));
}

INLINE void load_for_last_layer(const poly *f, size_t i, vector *x, vector *y) {
    const vector even = {0, 2, 4, 6, 16, 18, 20, 22, 8, 10, 12, 14, 24, 26, 28, 30};
    *x = choose(load(f, i), load(f, i + 1), even);
    *y = choose(load(f, i), load(f, i + 1), even + 1);
}

/* ---- Fields. Register i has the 2 * bits bytes from 2 * bits * i on. ---- */

/* Each field in the low bits of its element, under junk. */
INLINE vector read_fields(const uint8_t *bytes, int i, int bits, const field_layout *layout) {
    const __m512i raw = load_within(bytes, 2 * bits * i, 2 * bits, PACKED_BYTES(bits));
    const __m512i windows = spread_bytes(raw, table(layout->spread));
    return (vector)_mm512_srlv_epi32(windows, table(layout->skipped));
}

INLINE wide_vector join_pairs(vector fields, int bits, const field_layout *layout) {
    const __m512i adjacent = _mm512_sllv_epi32((__m512i)fields, _mm512_set1_epi64(32 - bits));
    return (wide_vector)_mm512_srlv_epi64(adjacent, table(layout->lowering));
}

/* Registers must be written in rising order. An index with nothing to fetch aims at a zero byte. */
INLINE void write_pairs(uint8_t *bytes, int i, wide_vector pairs, int bits,
                        const field_layout *layout) {
    __m512i packed = gather_bytes((__m512i)pairs, table(layout->gather[0]));
    if (bits % 4 != 0)
        packed |= gather_bytes((__m512i)pairs, table(layout->gather[1]));
    store_within(bytes, 2 * bits * i, 2 * bits, PACKED_BYTES(bits), packed);
}

#endif
