/* What ML-DSA's NEON kernels share. A polynomial is 64 registers of 4 coefficients. */
#ifndef NEON_MLDSA_SIMD_H
#define NEON_MLDSA_SIMD_H

#include "mldsa/kernels.h"
#include "registers.h"

#define REGISTERS (MLDSA_N / 4)

/* Every register, eight to a turn of the loop. */
#define EACH_REGISTER(i)                                                                           \
    ROLLED for (size_t first = 0; first < REGISTERS; first += 8)                                   \
        UNROLL for (size_t step = 0, i = first; step < 8; step++, i++)

INLINE int32x4_t load(const poly *f, size_t i) {
    return vld1q_s32(f->coeffs + 4 * i);
}

INLINE void store(poly *f, size_t i, int32x4_t x) {
    vst1q_s32(f->coeffs + 4 * i, x);
}

INLINE int32x4_t splat(int32_t value) {
    int32x4_t x = vdupq_n_s32(value);
    HIDE(x);
    return x;
}

/* Mod 2^32, where a signed product would overflow. */
INLINE int32x4_t wrapping_product(int32x4_t a, int32x4_t b) {
    return (int32x4_t)vmulq_u32((uint32x4_t)a, (uint32x4_t)b);
}

/* x - multiple * q. */
INLINE int32x4_t subtract_multiple(int32x4_t x, int32x4_t multiple, int32x4_t q) {
    x = (int32x4_t)vmlsq_u32((uint32x4_t)x, (uint32x4_t)multiple, (uint32x4_t)q);
    HIDE(x);
    return x;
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
