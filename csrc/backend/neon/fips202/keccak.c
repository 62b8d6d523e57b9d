/* Chooses a permutation for the number of states. scripts/model_keccak.py shows what each costs in
 * LLVM's models of the Neoverse cores. */
#include "fips202/kernels.h"
#include "registers.h"

/* In assembly. A lane is given by its first word, and a pair is lanes 0 and 1, or 2 and 3. They are
 * handed the constants, as ELF and Mach-O spell an address differently. */
#pragma GCC visibility push(hidden)
void keccak_permute_one(uint64_t state[KECCAK_WORDS], const uint64_t *constants);
void keccak_permute_lane(uint64_t *lane, const uint64_t *constants);
void keccak_permute_pair(uint64_t *pair, const uint64_t *constants);
void keccak_permute_two(uint64_t *lane, const uint64_t *constants, uint64_t *other);
void keccak_permute_three(uint64_t *lane, const uint64_t *constants, uint64_t *pair);
void keccak_permute_four(uint64_t *lanes, const uint64_t *constants);
#pragma GCC visibility pop

#if SHA3_IN_EVERY_UNIT

/* Even one state is faster in vector registers. */
void keccak_permute(uint64_t state[KECCAK_WORDS]) {
    keccak_batch batch;
    EACH (i, KECCAK_WORDS) {
        batch.rows[i] = (keccak_row){state[i], 0};
    }
    keccak_permute_pair(batch.words[0], keccak_round_constants);
    EACH (i, KECCAK_WORDS)
        state[i] = batch.words[i][0];
}

void keccak_permute_batch(keccak_batch *batch, unsigned live) {
    (void)live;
    keccak_permute_pair(batch->words[0], keccak_round_constants);
}

#else

void keccak_permute(uint64_t state[KECCAK_WORDS]) {
    keccak_permute_one(state, keccak_round_constants);
}

/* Without SHA3, the vector units alone are slower than scalar code on most cores. Not inlined, so
 * that the other cases need no frame. */
static __attribute__((noinline)) void permute_two(uint64_t *lane, uint64_t *other) {
#ifdef __ARM_FEATURE_SHA3
    keccak_permute_two(lane, keccak_round_constants, other);
#else
    keccak_permute_lane(lane, keccak_round_constants);
    keccak_permute_lane(other, keccak_round_constants);
#endif
}

void keccak_permute_batch(keccak_batch *batch, unsigned live) {
    uint64_t *lanes = (uint64_t *)batch;
    const unsigned first = (unsigned)__builtin_ctz(live), others = live & (live - 1);
    if (others == 0) {
        keccak_permute_lane(lanes + first, keccak_round_constants);
    } else if (live == 15) {
        keccak_permute_four(lanes, keccak_round_constants);
    } else if ((others & (others - 1)) == 0) {
        permute_two(lanes + first, lanes + __builtin_ctz(others));
    } else {
        const unsigned idle = (unsigned)__builtin_ctz(~live);
        keccak_permute_three(lanes + (idle ^ 1), keccak_round_constants, lanes + (~idle & 2));
    }
}

#endif

void keccak_read_batch(keccak_block blocks[KECCAK_LANES], const keccak_batch *batch,
                       unsigned wanted) {
    for (unsigned lane = 0; lane < KECCAK_LANES; lane += 2) {
        if ((wanted >> lane & 3) == 0)
            continue;
        UNROLL for (size_t i = 0; i < KECCAK_MAX_RATE / 8; i += 2) {
            const uint64x2_t x = vld1q_u64(&batch->words[i][lane]);
            const uint64x2_t y = vld1q_u64(&batch->words[i + 1][lane]);
            vst1q_u8(blocks[lane].bytes + 8 * i, (uint8x16_t)vzip1q_u64(x, y));
            vst1q_u8(blocks[lane + 1].bytes + 8 * i, (uint8x16_t)vzip2q_u64(x, y));
        }
    }
}
