/* The constants of ML-DSA's NEON transforms. */
#ifndef NEON_MLDSA_TWIDDLES_H
#define NEON_MLDSA_TWIDDLES_H

#include "simd.h"

#include "butterflies.h"

#define ROWS_A_GROUP 10

#pragma GCC visibility push(hidden)
/* By the index of the zeta. In inverse_outer, 0 is the scale 2^32 / 256, and 1 includes it. */
extern const twiddles forward_outer[2], inverse_outer[2];
/* For each group: two rows laid out like the outer ones, for lengths 16, 8 and 4. Then for each
 * pair of registers, a row for length 2 and one for length 1. */
extern const twiddles forward_inner[8 * ROWS_A_GROUP], inverse_inner[8 * ROWS_A_GROUP];
#pragma GCC visibility pop

#endif
