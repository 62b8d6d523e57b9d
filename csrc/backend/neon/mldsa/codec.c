/* Packing. Fields are first narrowed to the smallest elements that hold them. */
#include "fields.h"
#include "simd.h"

/* Sixteen fields of up to 8 bits, from register i on. */
INLINE uint8x16_t byte_fields(const poly *f, int i, int32_t top, int32_t sign) {
    return sign < 0 ? (uint8_t)top - load_bytes(f, i) : load_bytes(f, i);
}

/* These are macros because the joins take only literals. */
#define PACK_BYTES(bits)                                                                           \
    UNROLL for (int i = 0; i < REGISTERS; i += 4) {                                                \
        const uint8x16_t fields = byte_fields(f, i, top, sign);                                    \
        const uint16x8_t twos = JOIN_8(fields, bits);                                              \
        const uint32x4_t fours = JOIN_16(twos, 2 * (bits));                                        \
        write_halves(bytes, i / 4, JOIN_32(fours, 4 * (bits)), 8 * (bits), bits);                  \
    }

#define PACK_HALFWORDS(bits)                                                                       \
    UNROLL for (int i = 0; i < REGISTERS; i += 2) {                                                \
        const uint16x8_t fields =                                                                  \
            sign < 0 ? (uint16_t)top - load_narrow(f, i) : load_narrow(f, i);                      \
        const uint32x4_t twos = JOIN_16(fields, bits);                                             \
        write_halves(bytes, i / 2, JOIN_32(twos, 2 * (bits)), 4 * (bits), bits);                   \
    }

INLINE void pack(uint8_t *restrict bytes, const poly *f, int bits, int32_t top, int32_t sign) {
    if (bits == 3) {
        PACK_BYTES(3)
    } else if (bits == 4) {
        UNROLL for (int i = 0; i < REGISTERS; i += 8) {
            vst1q_u8(bytes + 2 * i, join_half_bytes(byte_fields(f, i, top, sign),
                                                    byte_fields(f, i + 4, top, sign)));
        }
    } else if (bits == 6) {
        PACK_BYTES(6)
    } else if (bits == T1_BITS) {
        PACK_HALFWORDS(T1_BITS)
    } else if (bits == MLDSA_D) {
        PACK_HALFWORDS(MLDSA_D)
    } else {
        EACH (i, REGISTERS) {
            const vector fields = top + sign * load(f, i);
            write_halves(bytes, (int)i, JOIN_32(fields, Z_BITS), 2 * Z_BITS, Z_BITS);
        }
    }
}

/* Up to 16 bits, one load serves two registers. The scale is 1, -1 or 2^d. */
INLINE void unpack(poly *restrict f, const uint8_t *bytes, int bits, int32_t top, int32_t scale) {
    const int target = scale > 1 ? MLDSA_D : 0;
    const vector field = splat(((1 << bits) - 1) << target);
    UNROLL for (int i = 0; i < REGISTERS / 2; i++) {
        UNROLL for (int half = 0; half < 2; half++) {
            const int position = load_position(bits * i + (bits > 16 ? bits / 2 * half : 0), bits);
            const int first = bits * (8 * i + 4 * half) - 8 * position;
            const vector x =
                (vector)spread_32(vld1q_u8(bytes + position), first, bits, target) & field;
            store(f, 2 * i + half, scale < 0 ? top - x : x);
        }
    }
}

#include "mldsa/packing.h"
