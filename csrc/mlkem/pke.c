#include "mlkem/pke.h"

#include "declassify.h"
#include "mlkem/vector.h"
#include "wipe.h"

/* K-PKE.KeyGen (Algorithm 13), a row at a time: one row is hashed while the next is expanded. */
void pke_keygen(schedule *lanes, uint8_t *ek, uint8_t *dk_pke, const uint8_t *d,
                hash_job *ek_hash) {
    uint8_t d_k[SEED_BYTES + 1], rho_sigma[2 * SEED_BYTES];
    const uint8_t *rho = rho_sigma, *sigma = rho_sigma + SEED_BYTES;
    poly a[MLKEM_K * MLKEM_K], s_e[2 * MLKEM_K], t;
    poly *s = s_e, *e = s_e + MLKEM_K;
    matrix_sampler matrix;
    noise_sampler noise;

    memcpy(d_k, d, SEED_BYTES);
    d_k[SEED_BYTES] = MLKEM_K;
    sponge_hash(SHA3_512, rho_sigma, sizeof rho_sigma, d_k, sizeof d_k);
    DECLASSIFY(rho, SEED_BYTES);
    memcpy(ek + VECTOR_BYTES, rho, SEED_BYTES);

    matrix_prepare(&matrix, a, rho, false);
    keygen_noise_prepare(&noise, s_e, sigma);
    for (unsigned i = 0; i < MLKEM_K; i++) {
        streams_queue(lanes, &matrix.streams, MLKEM_K);
        streams_queue(lanes, &noise.streams, i == 0 ? MLKEM_K + 1 : 1);
    }

    streams_await(lanes, &noise.streams, MLKEM_K + 1);
    poly_ntt(s, MLKEM_K + 1);
    for (unsigned i = 0; i < MLKEM_K; i++) {
        streams_await(lanes, &matrix.streams, MLKEM_K * (i + 1));
        if (i > 0) {
            streams_await(lanes, &noise.streams, MLKEM_K + i + 1);
            poly_ntt(&e[i], 1);
        }
        poly_basemul(&t, &a[MLKEM_K * i], s, 1);
        poly_to_montgomery(&t);     /* cancels the product's 2^-16 */
        poly_add_reduce(&t, &e[i]); /* below q + NTT_BOUND */
        poly_tobytes(ek + i * POLY_BYTES, &t);
        if (ek_hash)
            hash_supply(ek_hash, i < MLKEM_K - 1 ? POLY_BYTES : POLY_BYTES + SEED_BYTES);
    }

    for (size_t i = 0; i < MLKEM_K; i++)
        poly_reduce(&s[i]);
    vector_tobytes(dk_pke, s);
    WIPE(d_k);
    WIPE(rho_sigma);
    WIPE(s_e);
    WIPE(noise);
}

void pke_expand(schedule *lanes, expanded_key *key, matrix_sampler *matrix, const uint8_t *ek) {
    vector_frombytes(key->a_t + MLKEM_K * MLKEM_K, ek);
    matrix_prepare(matrix, key->a_t, ek + VECTOR_BYTES, true);
    streams_queue(lanes, &matrix->streams, MLKEM_K * MLKEM_K);
}

/* Decoding and encoding again gives the same bytes just when no coefficient needs reducing. */
bool pke_is_canonical(const expanded_key *key) {
    bool canonical = true;
    for (size_t i = 0; i < MLKEM_K; i++)
        canonical &= poly_is_reduced(&key->a_t[MLKEM_K * MLKEM_K + i]);
    return canonical;
}

/* K-PKE.Encrypt (Algorithm 14). */
void pke_encrypt(schedule *lanes, uint8_t *c, const expanded_key *key, matrix_sampler *matrix,
                 const uint8_t *m, const uint8_t *r) {
    poly y_e[2 * MLKEM_K + 1], u_v[MLKEM_K + 1], mu;
    poly *y = y_e, *e = y_e + MLKEM_K, *u = u_v, *v = u_v + MLKEM_K;
    noise_sampler noise;

    encryption_noise_prepare(&noise, y_e, r);
    streams_await(lanes, &noise.streams, 2 * MLKEM_K + 1);
    if (matrix)
        streams_await(lanes, &matrix->streams, MLKEM_K * MLKEM_K);
    poly_frommsg(&mu, m);
    poly_add(&e[MLKEM_K], &mu);

    poly_ntt(y, MLKEM_K);
    poly_basemul(u_v, key->a_t, y, MLKEM_K + 1);
    poly_invntt(u_v, MLKEM_K + 1);
    for (size_t i = 0; i < MLKEM_K + 1; i++)
        poly_add_reduce(&u_v[i], &e[i]); /* below LAZY_BOUND + q */

    vector_compress(c, u);
    poly_compress_dv(c + C1_BYTES, v);
    WIPE(y_e);
    WIPE(u_v);
    WIPE(mu);
    WIPE(noise);
}

/* K-PKE.Decrypt (Algorithm 15). */
void pke_decrypt(uint8_t *m, const uint8_t *c, const poly s[MLKEM_K]) {
    poly u[MLKEM_K], w, s_times_u;

    vector_decompress(u, c);
    poly_decompress_dv(&w, c + C1_BYTES);

    poly_ntt(u, MLKEM_K);
    poly_basemul(&s_times_u, s, u, 1);
    poly_invntt(&s_times_u, 1);
    poly_sub_reduce(&w, &s_times_u); /* below q + LAZY_BOUND */
    poly_tomsg(m, &w);
    WIPE(w);
    WIPE(s_times_u);
}
