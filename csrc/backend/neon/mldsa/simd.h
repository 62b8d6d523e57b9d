/* What ML-DSA's NEON kernels share. A polynomial is 64 registers of 4 coefficients. */
#ifndef NEON_MLDSA_SIMD_H
#define NEON_MLDSA_SIMD_H

#include "mldsa/kernels.h"
#include "registers.h"

#define REGISTERS (MLDSA_N / 4)
#define ELEMENTS 4

typedef int32x4_t vector;

/* Every register, eight to a turn of the loop; `step` counts those eight. */
#define EACH_REGISTER(i)                                                                           \
    ROLLED for (size_t first = 0; first < REGISTERS; first += 8)                                   \
        UNROLL for (size_t step = 0, i = first; step < 8; step++, i++)

INLINE vector load(const poly *f, size_t i) {
    return vld1q_s32(f->coeffs + 4 * i);
}

INLINE void store(poly *f, size_t i, vector x) {
    vst1q_s32(f->coeffs + 4 * i, x);
}

INLINE vector splat(int32_t value) {
    vector x = vdupq_n_s32(value);
    HIDE(x);
    return x;
}

/* Mod 2^32, where a signed product would overflow. */
INLINE vector wrapping_product(vector a, vector b) {
    return (vector)vmulq_u32((uint32x4_t)a, (uint32x4_t)b);
}

/* x - multiple * q. */
INLINE vector subtract_multiple(vector x, vector multiple, vector q) {
    return vmlsq_s32(x, multiple, q);
}

/* The low half of each element of registers i and i + 1. */
INLINE uint16x8_t load_narrow(const poly *f, size_t i) {
    return vuzp1q_u16((uint16x8_t)load(f, i), (uint16x8_t)load(f, i + 1));
}

/* The low byte of each element of registers i to i + 3. */
INLINE uint8x16_t load_bytes(const poly *f, size_t i) {
    return low_bytes(load_narrow(f, i), load_narrow(f, i + 2));
}

#endif
