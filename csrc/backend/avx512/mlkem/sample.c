/* From random bytes to coefficients. */
#include "simd.h"

size_t sample_uniform(int16_t accepted[UNIFORM_CAPACITY], size_t count, const keccak_block *block) {
    __m512i raw[4];
    split_block(raw, block->bytes);
    const __m512i q = splat(MLKEM_Q), field = splat(0xfff);
    /* No early exit: a mispredicted branch costs more than the steps that it would save. */
    UNROLL for (size_t i = 0; i < 4; i++) {
        const __m512i values = spread_fields(raw[i], &fields_12) & field;
        const __mmask32 good = _mm512_mask_cmplt_epi16_mask(i < 3 ? ~0u : 0xffffu, values, q);
        count = append_marked(accepted, count, values, good, i < 3 ? 32 : 16);
    }
    return count;
}

void poly_import_ntt(poly *f, const int16_t standard[MLKEM_N]) {
    const __m512i even = table(import_order[0]), odd = table(import_order[1]);
    UNROLL for (size_t i = 0; i < REGISTERS; i += 2) {
        const __m512i x = opaque(table(standard + 32 * i)),
                      y = opaque(table(standard + 32 * i + 32));
        store(f, i, _mm512_permutex2var_epi32(x, even, y));
        store(f, i + 1, _mm512_permutex2var_epi32(x, odd, y));
    }
}

/* The 32 half-bytes of 16 bytes, each in the low bits of an element, under junk. */
INLINE __m512i half_bytes(const uint8_t *bytes) {
    const __m128i raw = _mm_loadu_si128((const void *)bytes);
#if defined(__AVX512VBMI__)
    const __m512i starts = _mm512_set1_epi64(0x000c000800040000);
    return _mm512_multishift_epi64_epi8(starts, _mm512_cvtepu16_epi64(raw));
#else
    const __m512i wide = _mm512_cvtepu8_epi32(raw);
    return wide | _mm512_slli_epi32(wide, 12);
#endif
}

/* Both samplers look values up in a register, which takes the same time for any index. */

static void cbd2(poly *f, const uint8_t *bytes) {
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, _mm512_permutexvar_epi16(half_bytes(bytes + 16 * i), table(cbd2_values)));
    }
}

static void cbd3(poly *restrict f, const uint8_t *bytes) {
    UNROLL for (int i = 0; i < REGISTERS; i++) {
        const __m512i indices = spread_fields(load_fields(bytes, i, 6), &fields_6);
        store(f, i, _mm512_srai_epi16(gather_bytes(table(cbd3_values), indices), 8));
    }
}

void poly_cbd(poly *f, const uint8_t *bytes, unsigned eta) {
    if (eta == 2)
        cbd2(f, bytes);
    else
        cbd3(f, bytes);
}
