/* From random bytes to coefficients. */
#include "compaction.h"
#include "fields.h"
#include "simd.h"

INLINE size_t append_uniform(int16_t *accepted, size_t count, const uint8_t *bytes,
                             size_t registers) {
    const uint16x8_t q = vdupq_n_u16(MLKEM_Q);
    vector values[8];
    uint8x16_t good[4] = {{0}};
    UNROLL for (size_t i = 0; i < registers; i += 2) {
        const uint16x8_t x = spread_16(vld1q_u8(bytes + 12 * i), 0, 12, 0) & 0xfff;
        const uint16x8_t y = spread_16(vld1q_u8(bytes + 12 * i + 12), 0, 12, 0) & 0xfff;
        good[i / 2] = low_bytes(vcltq_u16(x, q), vcltq_u16(y, q));
        values[i] = (vector)x;
        values[i + 1] = (vector)y;
    }
    return append_kept(accepted, count, values, registers, bits_of(good));
}

/* No early exit: a mispredicted branch costs more than the steps that it would save. */
size_t sample_uniform(int16_t accepted[restrict UNIFORM_CAPACITY], size_t count,
                      const keccak_block *block) {
    count = append_uniform(accepted, count, block->bytes, 8);
    return append_uniform(accepted, count, block->bytes + 8 * 12, UNIFORM_BLOCK_BYTES / 12 - 8);
}

void poly_import_ntt(poly *restrict f, const int16_t standard[MLKEM_N]) {
    EACH (group, GROUPS) {
        const int16x8x4_t x = vld4q_s16(standard + 32 * group);
        EACH (j, 4)
            store(f, 4 * group + j, x.val[j]);
    }
}

/* Looks values up in a register, which takes the same time for any index. */
static void cbd2(poly *restrict f, const uint8_t *bytes) {
    const int8x16_t by_half_byte = {0, 1, 1, 2, -1, 0, 0, 1, -1, 0, 0, 1, -2, -1, -1, 0};
    EACH (group, GROUPS) {
        const uint8x16x2_t halves = split_bytes(vld1q_u8(bytes + 16 * group));
        EACH (j, 2) {
            const int8x16_t values = vqtbl1q_s8(by_half_byte, halves.val[j]);
            store(f, 4 * group + 2 * j, vmovl_s8(vget_low_s8(values)));
            store(f, 4 * group + 2 * j + 1, vmovl_high_s8(values));
        }
    }
}

/* With its upper three bits inverted, a field of six has three more ones than its value. Where in a
 * byte they are does not matter. */
static void cbd3(poly *restrict f, const uint8_t *bytes) {
    const uint8x16_t three = vdupq_n_u8(3);
    UNROLL for (size_t i = 0; i < REGISTERS; i += 8) {
        const uint8x16x3_t raw = vld3q_u8(bytes + 6 * i);
        const uint8x16_t a = raw.val[0] ^ 0x38, b = raw.val[1] ^ 0x8e, c = raw.val[2] ^ 0xe3;
        const uint8x16x2_t even = vzipq_u8(vcntq_u8(a << 2), vcntq_u8(vsriq_n_u8(c << 6, b, 4)));
        const uint8x16x2_t odd = vzipq_u8(vcntq_u8(vsriq_n_u8(b << 4, a, 6)), vcntq_u8(c >> 2));
        EACH (j, 4) {
            const uint8x16_t ones = vzipq_u8(even.val[j / 2], odd.val[j / 2]).val[j % 2];
            store(f, i + 2 * j, (vector)vsubl_u8(vget_low_u8(ones), vget_low_u8(three)));
            store(f, i + 2 * j + 1, (vector)vsubl_high_u8(ones, three));
        }
    }
}

void poly_cbd(poly *f, const uint8_t *bytes, unsigned eta) {
    if (eta == 2)
        cbd2(f, bytes);
    else
        cbd3(f, bytes);
}
