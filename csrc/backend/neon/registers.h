/* What the NEON kernels of all schemes share. A cast between vector types keeps the bits. */
#ifndef NEON_REGISTERS_H
#define NEON_REGISTERS_H

#include <arm_neon.h>

#include "backend/inline.h"

#define EACH(i, count) _Pragma("GCC unroll 64") for (size_t i = 0; i < (count); i++)
#define ROLLED _Pragma("GCC unroll 1")

/* Hides where a value came from, at no cost. Otherwise compilers expand a product with a constant
 * into shifts and additions. */
#define HIDE(x) __asm__("" : "+w"(x))

/* Vector literals, from a function of the element's index. */
#define FOUR(f, at, ...)                                                                           \
    f(at, __VA_ARGS__), f(at + 1, __VA_ARGS__), f(at + 2, __VA_ARGS__), f(at + 3, __VA_ARGS__)
#define EIGHT(f, at, ...) FOUR(f, at, __VA_ARGS__), FOUR(f, at + 4, __VA_ARGS__)
#define SIXTEEN(f, ...) EIGHT(f, 0, __VA_ARGS__), EIGHT(f, 8, __VA_ARGS__)

/* The 32 half-bytes of 16 bytes, in order, one to a byte. */
INLINE uint8x16x2_t split_bytes(uint8x16_t bytes) {
    return vzipq_u8(bytes & 15, bytes >> 4);
}

/* The inverse. The upper half of each byte is ignored. */
INLINE uint8x16_t join_half_bytes(uint8x16_t first, uint8x16_t second) {
    return vsliq_n_u8(vuzp1q_u8(first, second), vuzp2q_u8(first, second), 4);
}

/* The low byte of each element. */
INLINE uint8x16_t low_bytes(uint16x8_t first, uint16x8_t second) {
    return vuzp1q_u8((uint8x16_t)first, (uint8x16_t)second);
}

/* A bit for each of 64 bytes that are 0 or all ones. */
INLINE uint8x8_t bits_of(const uint8x16_t flags[4]) {
    const uint8x16_t weights = (uint8x16_t)vdupq_n_u64(0x8040201008040201);
    const uint8x16_t fours = vpaddq_u8(vpaddq_u8(flags[0] & weights, flags[1] & weights),
                                       vpaddq_u8(flags[2] & weights, flags[3] & weights));
    return vget_low_u8(vpaddq_u8(fours, fours));
}

#endif
