/* From random bytes to coefficients. */
#include "compaction.h"
#include "declassify.h"
#include "simd.h"

#define UNIFORM_REGISTERS (SHAKE128_RATE / 12)

INLINE vector candidates(const uint8_t *bytes) {
    const uint8x16_t triples = {0, 1, 2, 0xff, 3, 4, 5, 0xff, 6, 7, 8, 0xff, 9, 10, 11, 0xff};
    return (vector)vqtbl1q_u8(vld1q_u8(bytes), triples) & 0x7fffff;
}

/* A register at a time, from register i on. */
__attribute__((noinline)) static size_t append_with_care(poly *f, size_t count,
                                                         const keccak_block *block, size_t i) {
    for (; i < UNIFORM_REGISTERS && count < MLDSA_N; i++) {
        const vector z = candidates(block->bytes + 12 * i);
        if (count + 4 <= MLDSA_N && vmaxvq_s32(z) < MLDSA_Q) {
            vst1q_s32(f->coeffs + count, z);
            count += 4;
            continue;
        }
        for (size_t j = 0; j < 4 && count < MLDSA_N; j++) {
            f->coeffs[count] = z[j];
            count += z[j] < MLDSA_Q;
        }
    }
    return count;
}

/* Only one candidate in a thousand is rejected, so nineteen blocks in twenty are kept whole. */
INLINE size_t append_all(poly *f, size_t count, const keccak_block *block, size_t registers) {
    vector z[UNIFORM_REGISTERS], largest[2];
    EACH (i, registers) {
        z[i] = candidates(block->bytes + 12 * i);
        largest[i % 2] = i < 2 ? z[i] : vmaxq_s32(largest[i % 2], z[i]);
    }
    if (__builtin_expect(vmaxvq_s32(vmaxq_s32(largest[0], largest[1])) >= MLDSA_Q, 0))
        return append_with_care(f, count, block, 0);
    int32_t *next = f->coeffs + count;
    EACH (i, registers)
        vst1q_s32(next + 4 * i, z[i]);
    count += 4 * registers;
    if (registers == UNIFORM_REGISTERS || count == MLDSA_N)
        return count;
    return append_with_care(f, count, block, registers);
}

size_t sample_uniform(poly *f, size_t count, const keccak_block *block) {
    enum { USUAL_REST = REGISTERS % UNIFORM_REGISTERS };
    if (count + 4 * UNIFORM_REGISTERS <= MLDSA_N)
        return append_all(f, count, block, UNIFORM_REGISTERS);
    if (count + 4 * USUAL_REST <= MLDSA_N)
        return append_all(f, count, block, USUAL_REST);
    return append_with_care(f, count, block, 0);
}

/* Four bytes make a register. */
INLINE size_t append_bounded(int16_t *accepted, size_t count, const uint8_t *bytes,
                             size_t registers) {
    /* CoeffFromHalfByte (Algorithm 15), looked up in a register. */
    const int8x16_t by_half_byte =
        MLDSA_ETA == 2 ? (int8x16_t){2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 0}
                       : (int8x16_t){4, 3, 2, 1, 0, -1, -2, -3, -4};
    int16x8_t values[8];
    uint8x16_t flags[4] = {{0}};
    EACH (i, registers / 2) {
        const uint8x16_t halves = split_bytes(vld1q_u8(bytes + i / 2 * 16)).val[i % 2];
        const int8x16_t narrow = vqtbl1q_s8(by_half_byte, halves);
        flags[i] = vcltq_u8(halves, vdupq_n_u8(MLDSA_ETA == 2 ? 15 : 9));
        values[2 * i] = vmovl_s8(vget_low_s8(narrow));
        values[2 * i + 1] = vmovl_high_s8(narrow);
    }
    uint8x8_t good = bits_of(flags);
    DECLASSIFY(&good, sizeof good);
    return append_kept(accepted, count, values, registers, good);
}

size_t sample_bounded(int16_t accepted[restrict BOUNDED_CAPACITY], size_t count,
                      const keccak_block *block) {
    enum { WHOLE = SHAKE256_RATE / 32 * 32 };
    ROLLED for (size_t i = 0; i < WHOLE; i += 32) {
        count = append_bounded(accepted, count, block->bytes + i, 8);
        if (count >= MLDSA_N)
            return count;
    }
    return append_bounded(accepted, count, block->bytes + WHOLE, (SHAKE256_RATE - WHOLE) / 4);
}

void poly_widen(poly *restrict f, const int16_t narrow[MLDSA_N]) {
    EACH (i, REGISTERS / 2) {
        const int16x8_t x = vld1q_s16(narrow + 8 * i);
        store(f, 2 * i, vmovl_s16(vget_low_s16(x)));
        store(f, 2 * i + 1, vmovl_high_s16(x));
    }
}
