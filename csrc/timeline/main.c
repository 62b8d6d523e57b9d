/* Prints what each Keccak lane does at each permutation of one encapsulation: a line of step, lane,
 * rate, suffix and stream. It holds the real schedule, with the permutations diverted through here.
 */
#include <stdio.h>

#include "fips202/kernels.h"
#include "mlkem/params.h"
#include "pqbench.h"

static void traced_batch(keccak_batch *batch, unsigned live);
static void traced_state(uint64_t *state);

#define keccak_permute_batch traced_batch
#define keccak_permute traced_state
#include "fips202/schedule.c"
#include "fips202/sponge.c"
#undef keccak_permute_batch
#undef keccak_permute

#define NO_STREAM (-1)

static bool is_tracing;
static unsigned steps;

static void print_lane(unsigned lane, sponge_kind kind, int stream_index) {
    if (is_tracing)
        printf("%u %u %u %u %d\n", steps, lane, kind.rate, kind.suffix, stream_index);
}

/* A batch is the first member of its schedule. */
static void traced_batch(keccak_batch *batch, unsigned live) {
    const schedule *s = (const schedule *)batch;
    for (unsigned lane = 0; lane < KECCAK_LANES; lane++)
        if (s->streaming >> lane & 1)
            print_lane(lane, s->streams[lane].set->kind, (int)s->streams[lane].index);
    for (unsigned i = 0; i < s->hash_count; i++)
        if (s->hashes[i]->stage != HASH_WAITING)
            print_lane(s->hashes[i]->lane, s->hashes[i]->sponge.kind, NO_STREAM);
    steps += is_tracing;
    keccak_permute_batch(batch, live);
}

/* A lone state is the first member of its sponge. */
static void traced_state(uint64_t *state) {
    print_lane(0, ((const sponge *)state)->kind, NO_STREAM);
    steps += is_tracing;
    keccak_permute(state);
}

int main(void) {
    static uint8_t seed[64], ek[EK_BYTES], dk[DK_BYTES], c[CIPHERTEXT_BYTES], secret[SEED_BYTES];
    pqb_mlkem_keygen(ek, dk, seed);
    is_tracing = true;
    return pqb_mlkem_encaps(c, secret, ek, seed);
}
