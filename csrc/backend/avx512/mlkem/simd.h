/* What the AVX-512 kernels share. A polynomial is 8 registers of 32 coefficients.
 *
 * NTT-domain order: of each 64 coefficients, which are 32 pairs, the first register holds the even
 * pairs and the second the odd ones, as the last butterflies leave them: see import_order. A pair
 * stays together for add_dot_products. */
#ifndef AVX512_SIMD_H
#define AVX512_SIMD_H

#include "bytes.h"
#include "mlkem/kernels.h"
#include "tables.h"

#define REGISTERS (MLKEM_N / 32)

INLINE __m512i load(const poly *f, size_t i) {
    return _mm512_load_si512((const __m512i *)f + i);
}

INLINE void store(poly *f, size_t i, __m512i x) {
    _mm512_store_si512((__m512i *)f + i, x);
}

INLINE __m512i splat(int value) {
    return opaque(_mm512_set1_epi16((int16_t)value));
}

/* The 32 fields at the start of `raw`, one in each element, between junk. */
INLINE __m512i spread_fields(__m512i raw, const field_layout *layout) {
#if defined(__AVX512VBMI__)
    return _mm512_multishift_epi64_epi8(table(layout->select),
                                        gather_bytes(raw, table(layout->spread)));
#else
    const __m512i words = table(layout->words), shifts = table(layout->shifts);
    const __m512i low = _mm512_permutexvar_epi16(words, raw);
    const __m512i high =
        _mm512_permutexvar_epi16(_mm512_add_epi16(words, _mm512_set1_epi16(1)), raw);
    return _mm512_srlv_epi16(low, shifts) |
           _mm512_sllv_epi16(high, _mm512_sub_epi16(_mm512_set1_epi16(16), shifts));
#endif
}

/* sum + the dot product of each pair of x with that of y, in 32 bits. */
INLINE __m512i add_dot_products(__m512i sum, __m512i x, __m512i y) {
#if defined(__AVX512VNNI__)
    return _mm512_dpwssd_epi32(sum, x, y);
#else
    return _mm512_add_epi32(sum, _mm512_madd_epi16(x, y));
#endif
}

/* The bytes of register i of a polynomial at d bits. */
INLINE __m512i load_fields(const uint8_t *bytes, int i, int d) {
    return load_within(bytes, 4 * d * i, 4 * d, ENCODED_BYTES(d));
}

#endif
