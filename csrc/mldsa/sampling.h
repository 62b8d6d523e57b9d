/* Expands seeds into polynomials. A sampler is prepared here, and run by a schedule. */
#ifndef MLDSA_SAMPLING_H
#define MLDSA_SAMPLING_H

#include "fips202/schedule.h"
#include "mldsa/kernels.h"

#define MASK_BLOCKS 5

typedef struct {
    stream_set streams;
    poly *a;
    unsigned row_length;
} matrix_sampler;

typedef struct {
    stream_set streams;
    poly *s;
    _Alignas(64) int16_t accepted[KECCAK_LANES][BOUNDED_CAPACITY];
} secret_sampler;

/* y stays packed: signing needs it twice, and unpacking costs less than keeping a copy. */
typedef struct {
    stream_set streams;
    uint8_t packed[MLDSA_L][MASK_BLOCKS * SHAKE256_RATE];
} mask_sampler;

/* ExpandA (Algorithm 32), into the first l of each `row_length` polynomials. */
void matrix_prepare(matrix_sampler *, poly *a, unsigned row_length, const uint8_t rho[SEED_BYTES]);

/* ExpandS (Algorithm 33): s1, then s2. */
void secret_prepare(secret_sampler *, poly s[MLDSA_L + MLDSA_K], const uint8_t seed[WIDE_BYTES]);

/* ExpandMask (Algorithm 34). */
void mask_prepare(mask_sampler *, const uint8_t seed[WIDE_BYTES], unsigned kappa);

/* c~, and the start of H(c~), which is all but certain to be enough for SampleInBall. */
typedef struct {
    uint8_t c_tilde[C_TILDE_BYTES], bytes[SHAKE256_RATE - 8];
} challenge_seed;

/* Queues the hash that fills in the bytes. */
static inline void challenge_queue(schedule *lanes, hash_job *job, challenge_seed *seed) {
    hash_queue(lanes, job, SHAKE256, seed->bytes, sizeof seed->bytes, NULL, 0, seed->c_tilde,
               C_TILDE_BYTES, C_TILDE_BYTES);
}

/* SampleInBall (Algorithm 29), of a public seed. */
void sample_in_ball(challenge *c, const challenge_seed *seed);

/* sign * c with all its coefficients, where `sign` is 1 or -1. */
void challenge_to_poly(poly *f, const challenge *c, int sign);

#endif
