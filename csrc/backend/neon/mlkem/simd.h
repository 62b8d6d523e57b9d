/* What ML-KEM's NEON kernels share. A polynomial is 32 registers of 8 coefficients.
 *
 * NTT-domain order: in each group of four registers, register j holds the coefficients 4i + j. The
 * two halves of a pair are then in different registers, as the widening products want them. */
#ifndef NEON_MLKEM_SIMD_H
#define NEON_MLKEM_SIMD_H

#include "mlkem/kernels.h"
#include "registers.h"

#define REGISTERS (MLKEM_N / 8)
#define GROUPS (REGISTERS / 4)
#define ELEMENTS 8

typedef int16x8_t vector;

INLINE vector load(const poly *f, size_t i) {
    return vld1q_s16(f->coeffs + 8 * i);
}

INLINE void store(poly *f, size_t i, vector x) {
    vst1q_s16(f->coeffs + 8 * i, x);
}

INLINE vector splat(int value) {
    vector x = vdupq_n_s16((int16_t)value);
    HIDE(x);
    return x;
}

/* Mod 2^16, where a signed product would overflow. */
INLINE vector wrapping_product(vector a, vector b) {
    return (vector)vmulq_u16((uint16x8_t)a, (uint16x8_t)b);
}

/* x - multiple * q. */
INLINE vector subtract_multiple(vector x, vector multiple, vector q) {
    return vmlsq_s16(x, multiple, q);
}

/* Subtracts q * round(10x / 2^15), which leaves at most q / 2 + |x| / 62. */
INLINE vector shrink(vector x, vector q) {
    return subtract_multiple(x, vqrdmulhq_s16(x, vdupq_n_s16(10)), q);
}

#endif
