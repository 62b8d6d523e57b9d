/* The AVX-512 kernels' constants. scripts/tables/avx512.py says how each is derived. */
#ifndef AVX512_TABLES_H
#define AVX512_TABLES_H

#include <stdint.h>

/* For each element of a register: w * 2^16 mod q, and that times q^-1 mod 2^16. */
typedef struct {
    _Alignas(64) int16_t factor[32];
    int16_t twisted[32];
} twiddle;

/* Byte indices for a register of 32 fields of d bits, which fill 4d bytes. A "quad" is a 64-bit
 * element, with four fields. */
typedef struct {
    _Alignas(64) uint8_t spread[64]; /* gives each quad the eight bytes that hold its fields */
    uint8_t select[64];              /* the bit offsets that bring each field to its element */
    uint8_t gather[2][64];           /* the packed bytes from even quads, and from odd ones */
    uint64_t gather_mask[2];
    /* Without VBMI: the word in which each element's 16 bits begin, and the bit within it. */
    _Alignas(64) uint16_t words[32];
    uint16_t shifts[32];
} field_layout;

#pragma GCC visibility push(hidden)
extern const twiddle forward_outer[7], forward_inner[16];
extern const twiddle inverse_outer[7], inverse_inner[16], inverse_scale[1];
extern const twiddle gammas[8], montgomery_squared[1];
/* Fields to decompress end at bit 14; those of 6 bits start at bit 8, and those of 12 at bit 0. */
extern const field_layout fields_4, fields_5, fields_6, fields_10, fields_11, fields_12;
/* SamplePolyCBD of the low 4 bits of the index, and of its 6 bits. */
extern const _Alignas(64) int16_t cbd2_values[32];
extern const _Alignas(64) int8_t cbd3_values[64];
/* Two registers in the NTT domain's order: their pairs' places, and their bytes at 12 bits. */
extern const _Alignas(64) uint32_t import_order[2][16];
extern const _Alignas(64) uint8_t decode_order[2][64], encode_order[2][64];
#pragma GCC visibility pop

#endif
