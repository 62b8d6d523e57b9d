/* Exports the parts of ML-KEM that are timed on their own. kem.c exports the whole. */
#include "fips202/kernels.h"
#include "mlkem/pke.h"
#include "mlkem/sampling.h"
#include "mlkem/vector.h"
#include "pqbench.h"

void pqb_mlkem_ntt(int16_t *f) {
    poly_ntt((poly *)f, 1);
}

void pqb_mlkem_invntt(int16_t *f) {
    poly_invntt((poly *)f, 1);
}

void pqb_mlkem_basemul(int16_t *product, const int16_t *vector_a, const int16_t *vector_b) {
    poly_basemul((poly *)product, (const poly *)vector_a, (const poly *)vector_b, 1);
}

void pqb_mlkem_frommsg(int16_t *f, const uint8_t *message) {
    poly_frommsg((poly *)f, message);
}

void pqb_mlkem_tomsg(uint8_t *message, const int16_t *f) {
    poly_tomsg(message, (const poly *)f);
}

void pqb_mlkem_poly_compress(uint8_t *bytes, const int16_t *f) {
    poly_compress_dv(bytes, (const poly *)f);
}

void pqb_mlkem_poly_decompress(int16_t *f, const uint8_t *bytes) {
    poly_decompress_dv((poly *)f, bytes);
}

void pqb_mlkem_polyvec_compress(uint8_t *bytes, const int16_t *vector) {
    vector_compress(bytes, (const poly *)vector);
}

void pqb_mlkem_polyvec_decompress(int16_t *vector, const uint8_t *bytes) {
    vector_decompress((poly *)vector, bytes);
}

void pqb_mlkem_gen_a(int16_t *matrix, const uint8_t *rho, int transposed) {
    matrix_sampler sampler;
    matrix_prepare(&sampler, (poly *)matrix, rho, transposed != 0);
    streams_run(&sampler.streams);
}

void pqb_mlkem_noise(int16_t *f, const uint8_t *seed, uint8_t nonce) {
    sample_one_noise((poly *)f, MLKEM_ETA1, seed, nonce);
}

void pqb_mlkem_noise_eta2(int16_t *f, const uint8_t *seed, uint8_t nonce) {
    sample_one_noise((poly *)f, MLKEM_ETA2, seed, nonce);
}

void pqb_mlkem_noise_batch(int16_t *polys, const uint8_t *seed) {
    noise_sampler sampler;
    encryption_noise_prepare(&sampler, (poly *)polys, seed);
    streams_run(&sampler.streams);
}

void pqb_mlkem_noise_keygen(int16_t *polys, const uint8_t *seed) {
    noise_sampler sampler;
    keygen_noise_prepare(&sampler, (poly *)polys, seed);
    streams_run(&sampler.streams);
}

void pqb_mlkem_keccak(uint64_t *state) {
    keccak_permute(state);
}

void pqb_mlkem_keccak_batch(uint64_t *rows) {
    keccak_permute_batch((keccak_batch *)rows, (1u << KECCAK_LANES) - 1);
}

void pqb_mlkem_indcpa_keygen(uint8_t *ek, uint8_t *dk_pke, const uint8_t *d) {
    schedule lanes;
    schedule_open(&lanes);
    pke_keygen(&lanes, ek, dk_pke, d, NULL);
}

void pqb_mlkem_indcpa_enc(uint8_t *c, const uint8_t *m, const uint8_t *ek, const uint8_t *r) {
    schedule lanes;
    expanded_key key;
    matrix_sampler matrix;
    schedule_open(&lanes);
    pke_expand(&lanes, &key, &matrix, ek);
    pke_encrypt(&lanes, c, &key, &matrix, m, r);
}

void pqb_mlkem_indcpa_dec(uint8_t *m, const uint8_t *c, const uint8_t *dk_pke) {
    poly s[MLKEM_K];
    vector_frombytes(s, dk_pke);
    pke_decrypt(m, c, s);
}
