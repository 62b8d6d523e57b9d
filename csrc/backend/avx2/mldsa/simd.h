/* The AVX2 primitives under backend/simd/mldsa/. A polynomial is 32 registers of 8 coefficients. */
#ifndef AVX2_MLDSA_SIMD_H
#define AVX2_MLDSA_SIMD_H

#include "backend/simd/mldsa/vector.h"

/* The 64-bit products of the even elements. */
INLINE wide_vector multiply_even(vector a, vector b) {
    return (wide_vector)_mm256_mul_epi32((__m256i)a, (__m256i)b);
}

INLINE vector odd_down(vector x) {
    return (vector)_mm256_shuffle_epi32((__m256i)x, 0xf5);
}

INLINE vector high_halves(wide_vector even, wide_vector odd) {
    return (vector)_mm256_blend_epi32((__m256i)odd_down((vector)even), (__m256i)odd, 0xaa);
}

INLINE vector widen_bytes(const uint8_t *bytes) {
    return (vector)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes));
}

INLINE vector magnitude(vector x) {
    return (vector)_mm256_abs_epi32((__m256i)x);
}

INLINE vector larger(vector x, vector y) {
    return (vector)_mm256_max_epi32((__m256i)x, (__m256i)y);
}

INLINE unsigned sign_bits(vector x) {
    return (unsigned)_mm256_movemask_ps((__m256)x);
}

INLINE int32_t sum_of(vector x) {
    x += (vector)_mm256_permute4x64_epi64((__m256i)x, 0x4e);
    x += (vector)_mm256_shuffle_epi32((__m256i)x, 0x4e);
    return (x + odd_down(x))[0];
}

/* ---- The inner layers of the NTT, of lengths 4, 2 and 1 ---- */

INLINE void exchange_before(size_t layer, vector *x, vector *y) {
    if (layer == 0)
        exchange_halves((__m256i *)x, (__m256i *)y);
    else
        zip_dwords((__m256i *)x, (__m256i *)y);
}

INLINE void exchange_after(size_t layer, vector *x, vector *y) {
    if (layer == 0)
        exchange_halves((__m256i *)x, (__m256i *)y);
    else
        unzip_dwords((__m256i *)x, (__m256i *)y);
}

/* Registers i and i + 1, from the last layer's order to the standard's, and back. */
INLINE void store_in_order(poly *f, size_t i, vector x, vector y) {
    zip_dwords((__m256i *)&x, (__m256i *)&y);
    exchange_halves((__m256i *)&x, (__m256i *)&y);
    store(f, i, x);
    store(f, i + 1, y);
}

INLINE void load_for_last_layer(const poly *f, size_t i, vector *x, vector *y) {
    const int32_t *from = f->coeffs + WIDTH * i;
    *x = (vector)load_halves(from, from + 8);
    *y = (vector)load_halves(from + 4, from + 12);
    unzip_dwords((__m256i *)x, (__m256i *)y);
}

/* ---- Fields. Register i has the `bits` bytes from bits * i on; its upper half starts within the
 * byte bits / 2 of those. ---- */

INLINE __m256i table(const void *aligned) {
    return _mm256_load_si256(aligned);
}

/* Where to load 16 bytes that begin at `wanted`, or else end with the polynomial. */
INLINE int load_position(int wanted, int bits) {
    return wanted + 16 <= PACKED_BYTES(bits) ? wanted : PACKED_BYTES(bits) - 16;
}

/* Each field in the low bits of its element, under junk. */
INLINE vector read_fields(const uint8_t *bytes, int i, int bits, const field_layout *layout) {
    const int low = bits * i, high = low + bits / 2;
    const int low_at = load_position(low, bits), high_at = load_position(high, bits);
    const __m256i early = _mm256_setr_m128i(_mm_set1_epi8((char)(low - low_at)),
                                            _mm_set1_epi8((char)(high - high_at)));
    const __m256i spread =
        high == high_at ? table(layout->spread) : _mm256_add_epi8(table(layout->spread), early);
    const __m256i raw = load_halves(bytes + low_at, bytes + high_at);
    return (vector)_mm256_srlv_epi32(_mm256_shuffle_epi8(raw, spread), table(layout->skipped));
}

INLINE wide_vector join_pairs(vector fields, int bits, const field_layout *layout) {
    const __m256i adjacent = _mm256_sllv_epi32((__m256i)fields, _mm256_set1_epi64x(32 - bits));
    return (wide_vector)_mm256_srlv_epi64(adjacent, table(layout->lowering));
}

/* A store runs on into the next bytes, except at the end. */
INLINE void write_run(uint8_t *bytes, int position, __m128i x, int length, int bits) {
    const int width = length <= 4 ? 4 : length <= 8 ? 8 : 16;
    memcpy(bytes + position, &x, (size_t)(position + width <= PACKED_BYTES(bits) ? width : length));
}

/* Registers must be written in rising order. Up to 16 bits, both halves gather their bytes at their
 * final places; wider fields have an even width, and each half is written alone. */
INLINE void write_pairs(uint8_t *bytes, int i, wide_vector pairs, int bits,
                        const field_layout *layout) {
    __m256i packed = _mm256_shuffle_epi8((__m256i)pairs, table(layout->gather[0]));
    if (bits % 4 != 0)
        packed |= _mm256_shuffle_epi8((__m256i)pairs, table(layout->gather[1]));
    const __m128i low = _mm256_castsi256_si128(packed), high = _mm256_extracti128_si256(packed, 1);
    if (bits <= 16) {
        write_run(bytes, bits * i, low | high, bits, bits);
    } else {
        write_run(bytes, bits * i, low, bits / 2, bits);
        write_run(bytes, bits * i + bits / 2, high, bits / 2, bits);
    }
}

#endif
