/* The constants of ML-KEM's NEON kernels. */
#ifndef NEON_MLKEM_TWIDDLES_H
#define NEON_MLKEM_TWIDDLES_H

#include "simd.h"

#include "butterflies.h"

#pragma GCC visibility push(hidden)
/* By the index of the zeta. In inverse_outer, 0 is the scale 2^16 / 128. */
extern const twiddles forward_outer[1], inverse_outer[1];
/* For each group: the three zetas of lengths 16 and 8, a row for length 4, and one for length 2. */
extern const twiddles forward_inner[24], inverse_inner[24];
/* For each group, the gammas of its even pairs. Those of the odd pairs are their negatives. */
extern const int16_t gammas[8][8];
#pragma GCC visibility pop

#endif
