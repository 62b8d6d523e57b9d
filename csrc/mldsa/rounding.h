/* Section 7.4 of FIPS 204, with no branch and no division, for one coefficient or a vector of them.
 * The file that includes this first defines `coefficient`, a signed type of 32-bit elements, and
 * for it is_negative(x), which is all ones or 0, and scaled(x, constant), their product. */
#ifndef MLDSA_ROUNDING_H
#define MLDSA_ROUNDING_H

#include "mldsa/params.h"

static inline coefficient mod_q(coefficient r) {
    return r + (is_negative(r) & MLDSA_Q);
}

/* Algorithm 35. */
static inline coefficient power2round(coefficient *r0, coefficient r) {
    r = mod_q(r);
    const coefficient r1 = (r + ((1 << (MLDSA_D - 1)) - 1)) >> MLDSA_D;
    *r0 = r - (r1 << MLDSA_D);
    return r1;
}

/* r / (2 gamma2) for r in [0, q), with ties rounded down: HIGH_VALUES at the very top. 2 gamma2 is
 * 2^11 * 93 or 2^9 * 1023; after the shift, a reciprocal of 25 bits divides exactly. */
static inline coefficient nearest_multiple(coefficient r) {
    enum { SHIFT = BY_SET(11, 9, 9), RECIPROCAL = (1 << 25) / (2 * MLDSA_GAMMA2 >> SHIFT) + 1 };
    return scaled((r + (MLDSA_GAMMA2 - 1)) >> SHIFT, RECIPROCAL) >> 25;
}

/* Algorithm 36. */
static inline coefficient decompose(coefficient *r0, coefficient r) {
    r = mod_q(r);
    const coefficient r1 = nearest_multiple(r), wraps = is_negative(HIGH_VALUES - 1 - r1);
    *r0 = r - scaled(r1, 2 * MLDSA_GAMMA2) + wraps;
    return r1 & ~wraps;
}

/* 0 or 1. The low bits run from 1 - gamma2 to gamma2, and one lower where the high bits are 0. */
static inline coefficient make_hint(coefficient r0, coefficient r1) {
    const coefficient lowest = 1 - MLDSA_GAMMA2 + is_negative(r1 - 1);
    return is_negative((r0 - lowest) | (MLDSA_GAMMA2 - r0)) & 1;
}

/* Algorithm 40. At the very top the low bits are not positive, whether or not they lose their 1. */
static inline coefficient use_hint(coefficient r, coefficient h) {
    r = mod_q(r);
    coefficient r1 = nearest_multiple(r);
    const coefficient rises = is_negative(scaled(r1, 2 * MLDSA_GAMMA2) - r);
    r1 += rises - (h ^ rises);
    if (HIGH_VALUES == 16)
        return r1 & 15;
    r1 += is_negative(r1) & HIGH_VALUES;
    return r1 & is_negative(r1 - HIGH_VALUES);
}

#endif
