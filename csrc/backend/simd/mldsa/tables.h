/* The constants of ML-DSA's SIMD kernels, for a register of WIDTH coefficients.
 * scripts/tables/mldsa.py says how each is derived. */
#ifndef SIMD_MLDSA_TABLES_H
#define SIMD_MLDSA_TABLES_H

#include <stdint.h>

#include "backend.h"

#define WIDTH (REGISTER_BYTES / 4)
#define REGISTERS (256 / WIDTH)
#define INNER_LAYERS (WIDTH == 16 ? 4 : 3)

/* w, of magnitude below q / 2, and w * 2^32 / q, rounded. */
typedef struct {
    int32_t factor, quotient;
} twiddle;

typedef struct {
    _Alignas(64) int32_t quotient[WIDTH];
    int32_t factor[WIDTH];
} twiddle_row;

/* For a register of fields. Byte indices count from the first byte that their shuffle can see. */
typedef struct {
    _Alignas(64) uint8_t spread[REGISTER_BYTES]; /* gives each element the bytes of its field */
    uint32_t skipped[WIDTH];                     /* the bits below the field there */
    uint64_t lowering[WIDTH / 2];                /* takes a pair from bit 32 - d to its own bit */
    uint8_t gather[2][REGISTER_BYTES]; /* the packed bytes from even pairs, and from odd ones */
} field_layout;

#pragma GCC visibility push(hidden)
/* By the index of the zeta. In inverse_outer, 0 is the final scale, and 1 includes it. */
extern const twiddle forward_outer[REGISTERS], inverse_outer[REGISTERS];
/* By layer, from the longest, and by pair of registers. */
extern const twiddle_row forward_inner[INNER_LAYERS * REGISTERS / 2];
extern const twiddle_row inverse_inner[INNER_LAYERS * REGISTERS / 2];
extern const field_layout fields_3, fields_4, fields_6, fields_10, fields_13, fields_18, fields_20;
#pragma GCC visibility pop

#endif
