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

INLINE int16x8_t load(const poly *f, size_t i) {
    return vld1q_s16(f->coeffs + 8 * i);
}

INLINE void store(poly *f, size_t i, int16x8_t x) {
    vst1q_s16(f->coeffs + 8 * i, x);
}

INLINE int16x8_t splat(int value) {
    int16x8_t x = vdupq_n_s16((int16_t)value);
    HIDE(x);
    return x;
}

/* Mod 2^16, where a signed product would overflow. */
INLINE int16x8_t wrapping_product(int16x8_t a, int16x8_t b) {
    return (int16x8_t)vmulq_u16((uint16x8_t)a, (uint16x8_t)b);
}

/* x - multiple * q. */
INLINE int16x8_t subtract_multiple(int16x8_t x, int16x8_t multiple, int16x8_t q) {
    x = (int16x8_t)vmlsq_u16((uint16x8_t)x, (uint16x8_t)multiple, (uint16x8_t)q);
    HIDE(x);
    return x;
}

typedef struct {
    int16x8_t factor, quotient;
} multiplier;

/* Barrett's product: x * w mod q, of magnitude at most q / 2 + |x| q / 2^16. */
INLINE int16x8_t times(int16x8_t x, multiplier w, int16x8_t q) {
    int16x8_t low = wrapping_product(x, w.factor);
    HIDE(low);
    return subtract_multiple(low, vqrdmulhq_s16(x, w.quotient), q);
}

/* Subtracts q * round(10x / 2^15), which leaves at most q / 2 + |x| / 62. */
INLINE int16x8_t shrink(int16x8_t x, int16x8_t q) {
    return subtract_multiple(x, vqrdmulhq_s16(x, vdupq_n_s16(10)), q);
}

#endif
