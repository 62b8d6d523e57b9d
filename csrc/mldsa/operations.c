/* Exports the parts of ML-DSA that are timed on their own. */
#include "mldsa/sampling.h"
#include "pqbench.h"

void pqb_mldsa_ntt(int32_t *f) {
    poly_ntt((poly *)f);
}

void pqb_mldsa_invntt(int32_t *f) {
    poly_invntt((poly *)f);
}

void pqb_mldsa_pointwise(int32_t *product, const int32_t *vector_a, const int32_t *vector_b) {
    poly_dot((poly *)product, (const poly *)vector_a, (const poly *)vector_b, MLDSA_L, 1);
}

void pqb_mldsa_power2round(int32_t *r1, int32_t *r0, const int32_t *r) {
    poly_power2round((poly *)r1, (poly *)r0, (const poly *)r);
}

void pqb_mldsa_decompose(int32_t *r1, int32_t *r0, const int32_t *r) {
    poly_decompose((poly *)r1, (poly *)r0, (const poly *)r);
}

unsigned pqb_mldsa_make_hint(int32_t *h, const int32_t *r0, const int32_t *r1) {
    return poly_make_hint((poly *)h, (const poly *)r0, (const poly *)r1);
}

void pqb_mldsa_use_hint(int32_t *r1, const int32_t *r, const int32_t *h) {
    poly_use_hint((poly *)r1, (const poly *)r, (const poly *)h);
}

void pqb_mldsa_pack_z(uint8_t *bytes, const int32_t *z) {
    poly_pack_z(bytes, (const poly *)z);
}

void pqb_mldsa_unpack_z(int32_t *z, const uint8_t *bytes) {
    poly_unpack_z((poly *)z, bytes);
}

void pqb_mldsa_pack_w1(uint8_t *bytes, const int32_t *w1) {
    poly_pack_w1(bytes, (const poly *)w1);
}

void pqb_mldsa_expand_a(int32_t *matrix, const uint8_t *rho) {
    matrix_sampler sampler;
    matrix_prepare(&sampler, (poly *)matrix, MLDSA_L, rho);
    streams_run(&sampler.streams);
}

void pqb_mldsa_expand_s(int32_t *polys, const uint8_t *seed) {
    secret_sampler sampler;
    secret_prepare(&sampler, (poly *)polys, seed);
    streams_run(&sampler.streams);
}

void pqb_mldsa_expand_mask(int32_t *vector, const uint8_t *seed, uint16_t attempt) {
    mask_sampler sampler;
    mask_prepare(&sampler, seed, MLDSA_L * (unsigned)attempt);
    streams_run(&sampler.streams);
    for (size_t j = 0; j < MLDSA_L; j++)
        poly_unpack_z((poly *)vector + j, sampler.packed[j]);
}

void pqb_mldsa_challenge(int32_t *c, const uint8_t *c_tilde) {
    challenge_seed seed;
    challenge terms;
    memcpy(seed.c_tilde, c_tilde, C_TILDE_BYTES);
    sponge_hash(SHAKE256, seed.bytes, sizeof seed.bytes, c_tilde, C_TILDE_BYTES);
    sample_in_ball(&terms, &seed);
    challenge_to_poly((poly *)c, &terms, 1);
}

void pqb_mldsa_keccak(uint64_t *state) {
    keccak_permute(state);
}

void pqb_mldsa_keccak_batch(uint64_t *rows) {
    keccak_permute_batch((keccak_batch *)rows, (1u << KECCAK_LANES) - 1);
}
