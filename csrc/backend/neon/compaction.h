/* Keeps the accepted ones of up to 64 candidates of 16 bits. Which they are must be public. */
#ifndef NEON_COMPACTION_H
#define NEON_COMPACTION_H

#include "backend/compaction_table.h"
#include "registers.h"

/* Byte i of `good` marks those of register i. Returns the new count; what lies past it is scratch.
 * One product sums the lengths, so that no store waits for the one before. */
INLINE size_t append_kept(int16_t *accepted, size_t count, const int16x8_t *values,
                          size_t registers, uint8x8_t good) {
    const uint64_t masks = vget_lane_u64((uint64x1_t)good, 0);
    const uint64_t ends = vget_lane_u64((uint64x1_t)vcnt_u8(good), 0) * 0x0202020202020202;
    uint8_t *start = (uint8_t *)(accepted + count);
    EACH (i, registers) {
        const uint8x16_t shuffle = vld1q_u8(compaction[masks >> 8 * i & 0xff]);
        vst1q_u8(start + (ends << 8 >> 8 * i & 0xff), vqtbl1q_u8((uint8x16_t)values[i], shuffle));
    }
    return count + (ends >> 8 * (registers - 1) & 0xff) / 2;
}

#endif
