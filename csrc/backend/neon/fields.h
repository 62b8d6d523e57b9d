/* Strings of 256 fields, of d bits each. Every argument but the data must be a constant. */
#ifndef NEON_FIELDS_H
#define NEON_FIELDS_H

#include <string.h>

#include "registers.h"

/* Where to load 16 bytes that begin at `wanted`, or else end with the string. */
INLINE int load_position(int wanted, int d) {
    return wanted + 16 <= 32 * d ? wanted : 32 * d - 16;
}

/* Element e of `size` bytes gets the bytes from the one that has the bit `first + e * step`. */
INLINE uint8_t window_byte(int byte, int size, int first, int step) {
    return (uint8_t)((first + byte / size * step) / 8 + byte % size);
}

/* And this shift, to the left, takes that bit to bit `target`. */
INLINE int16_t window_shift(int element, int first, int step, int target) {
    return (int16_t)(target - (first + element * step) % 8);
}

/* Eight runs of `step` bits from bit `first` of `raw`, each moved to bit `target`, amid junk. */
INLINE uint16x8_t spread_16(uint8x16_t raw, int first, int step, int target) {
    const uint8x16_t windows = vqtbl1q_u8(raw, (uint8x16_t){SIXTEEN(window_byte, 2, first, step)});
    return vshlq_u16((uint16x8_t)windows, (int16x8_t){EIGHT(window_shift, 0, first, step, target)});
}

/* Likewise four. */
INLINE uint32x4_t spread_32(uint8x16_t raw, int first, int step, int target) {
    const uint8x16_t windows = vqtbl1q_u8(raw, (uint8x16_t){SIXTEEN(window_byte, 4, first, step)});
    return vshlq_u32((uint32x4_t)windows, (int32x4_t){FOUR(window_shift, 0, first, step, target)});
}

/* ---- Writing. A field may have junk above it, and so may each result. ---- */

/* Macros, as these instructions take only a literal. */
#define JOIN_8(x, d) vsliq_n_u16((uint16x8_t)(x), (uint16x8_t)(x) >> 8, d)
#define JOIN_16(x, d) vsliq_n_u32((uint32x4_t)(x), (uint32x4_t)(x) >> 16, d)
#define JOIN_32(x, d) vsliq_n_u64((uint64x2_t)(x), (uint64x2_t)(x) >> 32, d)

INLINE uint8_t joined_byte(int byte, int width) {
    return (uint8_t)(byte < width / 8 ? byte : 8 + byte - width / 8);
}

INLINE uint8_t shared_byte(int byte, int width) {
    return (uint8_t)(byte == width / 8 ? byte : 0xff);
}

/* Writes run i, which is the low `width` bits of each half; `width` is a multiple of 4. A store
 * goes on into the next bytes, except at the end, so runs must be written in rising order. */
INLINE void write_halves(uint8_t *bytes, int i, uint64x2_t halves, int width, int d) {
    const int length = width / 4, position = length * i, whole = length <= 8 ? 8 : 16;
    if (width % 8 != 0) {
        /* The byte that the halves share is at the top of one and the bottom of the other. */
        const uint64x2_t clean = halves & (UINT64_MAX >> (64 - width));
        halves = vshlq_u64(clean, (int64x2_t){0, 4});
    }
    uint8x16_t run = vqtbl1q_u8((uint8x16_t)halves, (uint8x16_t){SIXTEEN(joined_byte, width)});
    if (width % 8 != 0)
        run |= vqtbl1q_u8((uint8x16_t)halves, (uint8x16_t){SIXTEEN(shared_byte, width)});
    memcpy(bytes + position, &run, (size_t)(position + whole <= 32 * d ? whole : length));
}

#endif
