/* Encoding and compression. */
#include "fields.h"
#include "simd.h"

/* Four coefficients fill three 16-bit words, which the structured loads and stores deal out. */

void poly_tobytes(uint8_t bytes[restrict POLY_BYTES], const poly *f) {
    ASSERT_REDUCED(f);
    EACH (group, GROUPS) {
        uint16x8_t x[4];
        EACH (j, 4)
            x[j] = (uint16x8_t)load(f, 4 * group + j);
        const uint16x8x3_t words = {{vsliq_n_u16(x[0], x[1], 12), vsliq_n_u16(x[1] >> 4, x[2], 8),
                                     vsliq_n_u16(x[2] >> 8, x[3], 4)}};
        vst3q_u16((void *)(bytes + 48 * group), words);
    }
}

void poly_frombytes(poly *restrict f, const uint8_t bytes[POLY_BYTES]) {
    EACH (group, GROUPS) {
        const uint16x8x3_t words = vld3q_u16((const void *)(bytes + 48 * group));
        const uint16x8_t a = words.val[0], b = words.val[1], c = words.val[2];
        store(f, 4 * group, (vector)(a & 0xfff));
        store(f, 4 * group + 1, (vector)(vsliq_n_u16(a >> 12, b, 4) & 0xfff));
        store(f, 4 * group + 2, (vector)(vsliq_n_u16(b >> 8, c, 8) & 0xfff));
        store(f, 4 * group + 3, (vector)(c >> 4));
    }
}

/* Equation 4.7, perhaps with 2^d in place of 0. x / q to six bits is close enough to round. */
INLINE uint16x8_t compress_dv(vector x) {
    const vector fraction = vqdmulhq_s16(x, vdupq_n_s16(((1 << 21) + MLKEM_Q / 2) / MLKEM_Q));
    return vrshrq_n_u16((uint16x8_t)fraction, 6 - MLKEM_DV);
}

/* Likewise. The estimate is the result or one less, and the remainder says which. */
INLINE uint16x8_t compress_du(vector x, vector q) {
    const vector estimate = vqdmulhq_s16(x, vdupq_n_s16((1 << (15 + MLKEM_DU)) / MLKEM_Q));
    const vector remainder = subtract_multiple(vshlq_n_s16(x, MLKEM_DU), estimate, q);
    return (uint16x8_t)estimate - vcgtq_s16(remainder, vdupq_n_s16(MLKEM_Q / 2));
}

void poly_compress_dv(uint8_t bytes[restrict ENCODED_BYTES(MLKEM_DV)], const poly *f) {
    ASSERT_REDUCED(f);
    UNROLL for (int i = 0; i < REGISTERS; i += 4) {
        uint16x8_t x[4];
        UNROLL for (int j = 0; j < 4; j++) {
            x[j] = compress_dv(load(f, i + j));
        }
        const uint8x16_t narrow[2] = {low_bytes(x[0], x[1]), low_bytes(x[2], x[3])};
        if (MLKEM_DV == 4) {
            vst1q_u8(bytes + 4 * i, join_half_bytes(narrow[0], narrow[1]));
            continue;
        }
        UNROLL for (int j = 0; j < 2; j++) {
            const uint16x8_t twos = JOIN_8(narrow[j], MLKEM_DV);
            const uint32x4_t fours = JOIN_16(twos, 2 * MLKEM_DV);
            write_halves(bytes, i / 2 + j, JOIN_32(fours, 4 * MLKEM_DV), 8 * MLKEM_DV, MLKEM_DV);
        }
    }
}

void poly_compress_du(uint8_t bytes[restrict ENCODED_BYTES(MLKEM_DU)], const poly *f) {
    ASSERT_REDUCED(f);
    const vector q = splat(MLKEM_Q);
    UNROLL for (int i = 0; i < REGISTERS; i++) {
        const uint16x8_t fields = compress_du(load(f, i), q);
        const uint32x4_t twos = JOIN_16(fields, MLKEM_DU);
        write_halves(bytes, i, JOIN_32(twos, 2 * MLKEM_DU), 4 * MLKEM_DU, MLKEM_DU);
    }
}

/* The fields of register i, each ending at bit 14, amid junk. */
INLINE uint16x8_t read_fractions(const uint8_t *bytes, int i, int d) {
    const int position = load_position(d * i, d), first = 8 * (d * i - position);
    const uint8x16_t raw = vld1q_u8(bytes + position);
    if (d != 11)
        return spread_16(raw, first, d, 15 - d);
    /* Some span three bytes, so each two are first moved to meet in the middle of 32 bits. */
    const uint16x8_t meeting = (uint16x8_t)spread_32(raw, first, 2 * d, 16 - d);
    return vshlq_u16(meeting, (vector){-1, 4, -1, 4, -1, 4, -1, 4});
}

/* Equation 4.8 is one rounding multiplication, of y / 2^d as a 15-bit fraction. */
INLINE void decompress_poly(poly *restrict f, const uint8_t *bytes, int d) {
    const uint16x8_t field = (uint16x8_t)splat(((1 << d) - 1) << (15 - d));
    const vector q = splat(MLKEM_Q);
    UNROLL for (int i = 0; i < REGISTERS; i++) {
        store(f, i, vqrdmulhq_s16((vector)(read_fractions(bytes, i, d) & field), q));
    }
    ASSERT_REDUCED(f);
}

void poly_decompress_dv(poly *f, const uint8_t bytes[ENCODED_BYTES(MLKEM_DV)]) {
    decompress_poly(f, bytes, MLKEM_DV);
}

void poly_decompress_du(poly *f, const uint8_t bytes[ENCODED_BYTES(MLKEM_DU)]) {
    decompress_poly(f, bytes, MLKEM_DU);
}

/* All ones where x compresses to 1: from 833 to 2496, which after the offset is 13 steps of 128. */
INLINE uint8x16_t message_flags(vector x, vector y) {
    const vector first = vdupq_n_s16((MLKEM_Q + 3) / 4);
    const uint8x8_t low = vshrn_n_u16((uint16x8_t)(x - first), 7);
    return vcltq_u8(vshrn_high_n_u16(low, (uint16x8_t)(y - first), 7), vdupq_n_u8(13));
}

void poly_tomsg(uint8_t m[restrict SEED_BYTES], const poly *f) {
    ASSERT_REDUCED(f);
    UNROLL for (size_t i = 0; i < REGISTERS; i += 8) {
        uint8x16_t flags[4];
        EACH (j, 4)
            flags[j] = message_flags(load(f, i + 2 * j), load(f, i + 2 * j + 1));
        vst1_u8(m + i, bits_of(flags));
    }
}

/* One broadcast of 16 bits serves two registers. */
void poly_frommsg(poly *restrict f, const uint8_t m[SEED_BYTES]) {
    const uint16x8_t bits = {1, 2, 4, 8, 16, 32, 64, 128};
    const vector half = splat((MLKEM_Q + 1) / 2);
    UNROLL for (size_t i = 0; i < REGISTERS; i += 2) {
        const uint16x8_t words = (uint16x8_t)vld1q_u8(m + i / 16 * 16);
        const uint16x8_t word = vdupq_n_u16(words[i / 2 % 8]);
        store(f, i, (vector)vtstq_u16(word, bits) & half);
        store(f, i + 1, (vector)vtstq_u16(word, bits << 8) & half);
    }
}
