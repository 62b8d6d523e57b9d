/* Section 7.4 of FIPS 204. A comparison gives -1 where it holds. */
#include "simd.h"

#define ALPHA (2 * MLDSA_GAMMA2)

/* As unsigned numbers, the negative one of r and r + q loses. */
INLINE vector mod_q(vector r) {
    return (vector)vminq_u32((uint32x4_t)r, (uint32x4_t)(r + MLDSA_Q));
}

/* r / alpha, rounded, and so HIGH_VALUES at the very top. The reciprocal is a little too small,
 * which takes ties down as the standard does. */
INLINE vector nearest_multiple(vector r) {
    return vrshrq_n_s32(vqdmulhq_s32(r, vdupq_n_s32((INT64_C(1) << (31 + 17)) / ALPHA)), 17);
}

void poly_power2round(poly *restrict r1, poly *restrict r0, const poly *r) {
    ASSERT_BELOW(r, 1, MLDSA_Q);
    EACH_REGISTER (i) {
        const vector x = mod_q(load(r, i));
        const vector high = (x + ((1 << (MLDSA_D - 1)) - 1)) >> MLDSA_D;
        store(r1, i, high);
        store(r0, i, x - (high << MLDSA_D));
    }
}

void poly_decompose(poly *restrict r1, poly *restrict r0, const poly *r) {
    ASSERT_BELOW(r, 1, MLDSA_Q);
    const vector alpha = splat(ALPHA);
    EACH_REGISTER (i) {
        const vector x = mod_q(load(r, i)), high = nearest_multiple(x);
        vector wraps = (vector)vceqq_s32(high, vdupq_n_s32(HIGH_VALUES));
        HIDE(wraps); /* or it becomes a selection, with more instructions */
        store(r1, i, high & ~wraps);
        store(r0, i, subtract_multiple(x, high, alpha) + wraps);
    }
}

/* The low bits run from 1 - gamma2 to gamma2, and one lower where the high bits are 0. */
unsigned poly_make_hint(poly *restrict h, const poly *r0, const poly *r1) {
    ASSERT_BELOW(r0, 1, 2 * MLDSA_GAMMA2);
    vector counts[2] = {{0}};
    EACH_REGISTER (i) {
        const vector low = load(r0, i), mirrored = vminq_s32(load(r1, i), vdupq_n_s32(1)) - low;
        const vector margin = MLDSA_GAMMA2 - vmaxq_s32(low, mirrored);
        const vector hint = (vector)((uint32x4_t)margin >> 31);
        store(h, i, hint);
        counts[step % 2] += hint;
    }
    return (unsigned)vaddvq_s32(counts[0] + counts[1]);
}

/* In: from -1 to HIGH_VALUES. */
INLINE vector mod_high_values(uint32x4_t x) {
    if (HIGH_VALUES == 16)
        return (vector)(x & 15);
    return (vector)vminq_u32(vminq_u32(x, x - HIGH_VALUES), vdupq_n_u32(HIGH_VALUES - 1));
}

/* At the very top the low bits are not positive, whether or not they lose their 1. */
void poly_use_hint(poly *restrict r1, const poly *r, const poly *h) {
    ASSERT_BELOW(r, 1, MLDSA_Q);
    const vector alpha = splat(ALPHA);
    EACH_REGISTER (i) {
        const vector x = mod_q(load(r, i)), high = nearest_multiple(x);
        const vector direction = (vector)vclezq_s32(subtract_multiple(x, high, alpha)) | 1;
        store(r1, i, mod_high_values((uint32x4_t)vmlaq_s32(high, direction, load(h, i))));
    }
}

size_t poly_hint_positions(uint8_t *positions, const poly *h) {
    size_t count = 0;
    ROLLED for (size_t first = 0; first < MLDSA_N; first += 64) {
        uint8x16_t flags[4];
        EACH (j, 4)
            flags[j] = -load_bytes(h, first / 4 + 4 * j);
        for (uint64_t ones = vget_lane_u64((uint64x1_t)bits_of(flags), 0); ones; ones &= ones - 1)
            positions[count++] = (uint8_t)(first + (size_t)__builtin_ctzll(ones));
    }
    return count;
}
