/* Products with the challenge. */
#include "simd.h"

typedef uint64x2_t chunk;

INLINE void add_bytes(poly *restrict f, const uint8_t *bytes, size_t count, int32_t x) {
    ROLLED for (size_t first = 0; first < REGISTERS; first += 4) {
        uint16x8_t sums[2] = {vdupq_n_u16((uint16_t)x), vdupq_n_u16((uint16_t)x)};
        EACH (j, count) {
            const uint8x16_t narrow = vld1q_u8(bytes + MLDSA_N * j + 4 * first);
            sums[0] = vaddw_u8(sums[0], vget_low_u8(narrow));
            sums[1] = vaddw_high_u8(sums[1], narrow);
        }
        EACH (half, 2) {
            const size_t i = first + 2 * half;
            store(f, i, vaddw_s16(load(f, i), vget_low_s16((int16x8_t)sums[half])));
            store(f, i + 1, vaddw_high_s16(load(f, i + 1), (int16x8_t)sums[half]));
        }
    }
}

#include "mldsa/sparse.h"
