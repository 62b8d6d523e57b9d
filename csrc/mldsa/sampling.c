#include "mldsa/sampling.h"

/* Every entry of the matrix takes this one path, whatever its row. Its tag says where it goes. */
static bool take_uniform(stream *entry, const keccak_block *block) {
    const matrix_sampler *sampler = (const matrix_sampler *)entry->set;
    const uint32_t tag = sampler->streams.tags[entry->index];
    poly *f = &sampler->a[(tag >> 8 & 0xff) * sampler->row_length + (tag & 0xff)];
    entry->progress = sample_uniform(f, entry->progress, block);
    return entry->progress == MLDSA_N;
}

void matrix_prepare(matrix_sampler *sampler, poly *a, unsigned row_length,
                    const uint8_t rho[SEED_BYTES]) {
    streams_init(&sampler->streams, take_uniform, SHAKE128, rho, SEED_BYTES, MLDSA_K * MLDSA_L, 5);
    sampler->a = a;
    sampler->row_length = row_length;
    for (unsigned i = 0; i < MLDSA_K; i++)
        for (unsigned j = 0; j < MLDSA_L; j++)
            sampler->streams.tags[MLDSA_L * i + j] = stream_tag(SHAKE128, j | i << 8, 2);
}

static void number_streams(stream_set *streams, unsigned first) {
    for (unsigned i = 0; i < streams->count; i++)
        streams->tags[i] = stream_tag(SHAKE256, (first + i) & 0xffff, 2);
}

static bool take_bounded(stream *secret, const keccak_block *block) {
    secret_sampler *sampler = (secret_sampler *)secret->set;
    int16_t *accepted = sampler->accepted[secret->lane];
    secret->progress = sample_bounded(accepted, secret->progress, block);
    if (secret->progress < MLDSA_N)
        return false;
    poly_widen(&sampler->s[secret->index], accepted);
    ASSERT_BELOW(&sampler->s[secret->index], 1, MLDSA_ETA + 1);
    return true;
}

void secret_prepare(secret_sampler *sampler, poly s[MLDSA_L + MLDSA_K],
                    const uint8_t seed[WIDE_BYTES]) {
    streams_init(&sampler->streams, take_bounded, SHAKE256, seed, WIDE_BYTES, MLDSA_L + MLDSA_K, 2);
    sampler->s = s;
    number_streams(&sampler->streams, 0);
}

static bool take_mask(stream *y, const keccak_block *block) {
    mask_sampler *sampler = (mask_sampler *)y->set;
    memcpy(sampler->packed[y->index] + y->progress * SHAKE256_RATE, block->bytes, SHAKE256_RATE);
    return ++y->progress == MASK_BLOCKS;
}

void mask_prepare(mask_sampler *sampler, const uint8_t seed[WIDE_BYTES], unsigned kappa) {
    streams_init(&sampler->streams, take_mask, SHAKE256, seed, WIDE_BYTES, MLDSA_L, MASK_BLOCKS);
    number_streams(&sampler->streams, kappa);
}

/* The loop of Algorithm 29, from term k on; returns how many terms there are then. `owner` has the
 * term at each position, or tau. A rejected byte places its term at i, for the next byte to place
 * again, so that no unpredictable branch is needed. */
static inline size_t place_terms(challenge *restrict c, uint8_t *restrict owner, uint64_t signs,
                                 size_t k, const uint8_t *bytes, size_t length) {
    enum { FIRST = MLDSA_N - MLDSA_TAU };
    size_t i = FIRST + k;
    for (const uint8_t *byte = bytes; byte < bytes + length && i < MLDSA_N; byte++) {
        const size_t drawn = *byte, j = drawn < i ? drawn : i;
        const uint8_t displaced = owner[j];
        owner[i] = displaced;
        c->terms[displaced].position = (uint8_t)i;
        owner[j] = (uint8_t)(i - FIRST);
        c->terms[i - FIRST] = (term){(uint8_t)j, signs >> (i - FIRST) & 1};
        i += drawn <= i;
    }
    return i - FIRST;
}

void sample_in_ball(challenge *c, const challenge_seed *seed) {
    uint8_t owner[MLDSA_N];
    memset(owner, MLDSA_TAU, sizeof owner);
    const uint64_t signs = read_word(seed->bytes);
    size_t k = place_terms(c, owner, signs, 0, seed->bytes + 8, sizeof seed->bytes - 8);
    if (k == MLDSA_TAU)
        return;

    uint8_t more[sizeof seed->bytes];
    sponge xof;
    sponge_start(&xof, SHAKE256);
    sponge_absorb(&xof, seed->c_tilde, C_TILDE_BYTES);
    sponge_finish(&xof);
    sponge_squeeze(&xof, more, sizeof more); /* those that are used up */
    while (k < MLDSA_TAU) {
        sponge_squeeze(&xof, more, sizeof more);
        k = place_terms(c, owner, signs, k, more, sizeof more);
    }
}

void challenge_to_poly(poly *f, const challenge *c, int sign) {
    poly_zero(f);
    for (size_t k = 0; k < MLDSA_TAU; k++)
        f->coeffs[c->terms[k].position] = sign * (1 - 2 * c->terms[k].negative);
}
