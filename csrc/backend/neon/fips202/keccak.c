/* Chooses between the two permutations. One state is faster in general registers, unless every
 * vector unit has the SHA3 instructions. */
#include "fips202/kernels.h"
#include "registers.h"

/* In assembly. They are handed the constants, as ELF and Mach-O spell an address differently. */
#pragma GCC visibility push(hidden)
void keccak_permute_one(uint64_t state[KECCAK_WORDS], const uint64_t *constants);
void keccak_permute_two(keccak_batch *batch, const uint64_t *constants);
#pragma GCC visibility pop

void keccak_permute(uint64_t state[KECCAK_WORDS]) {
    if (!SHA3_IN_EVERY_UNIT) {
        keccak_permute_one(state, keccak_round_constants);
        return;
    }
    keccak_batch batch;
    EACH (i, KECCAK_WORDS) {
        batch.rows[i] = (keccak_row){state[i], 0};
    }
    keccak_permute_two(&batch, keccak_round_constants);
    EACH (i, KECCAK_WORDS)
        state[i] = batch.words[i][0];
}

static void permute_lane(keccak_batch *batch, unsigned lane) {
    uint64_t state[KECCAK_WORDS];
    EACH (i, KECCAK_WORDS)
        state[i] = batch->words[i][lane];
    keccak_permute_one(state, keccak_round_constants);
    EACH (i, KECCAK_WORDS) {
        batch->rows[i] = (keccak_row){state[i], state[i]};
    }
}

void keccak_permute_batch(keccak_batch *batch, unsigned live) {
    if (SHA3_IN_EVERY_UNIT || live == 3)
        keccak_permute_two(batch, keccak_round_constants);
    else
        permute_lane(batch, live >> 1);
}

void keccak_read_batch(keccak_block blocks[KECCAK_LANES], const keccak_batch *batch,
                       unsigned wanted) {
    (void)wanted;
    UNROLL for (size_t i = 0; i < KECCAK_MAX_RATE / 8; i += 2) {
        const uint64x2_t x = (uint64x2_t)batch->rows[i], y = (uint64x2_t)batch->rows[i + 1];
        vst1q_u8(blocks[0].bytes + 8 * i, (uint8x16_t)vzip1q_u64(x, y));
        vst1q_u8(blocks[1].bytes + 8 * i, (uint8x16_t)vzip2q_u64(x, y));
    }
}
