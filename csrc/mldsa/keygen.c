/* ML-DSA.KeyGen_internal (FIPS 204, Algorithm 6), a row at a time: one row of the public key is
 * hashed while the next rows of the matrix are expanded. */
#include "declassify.h"
#include "mldsa/sampling.h"
#include "pqbench.h"
#include "wipe.h"

int pqb_mldsa_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *xi) {
    uint8_t xi_k_l[SEED_BYTES + 2], seeds[2 * SEED_BYTES + WIDE_BYTES];
    const uint8_t *rho = seeds, *rho_prime = rho + SEED_BYTES, *key = rho_prime + WIDE_BYTES;
    poly a[MLDSA_K * MLDSA_L], s[MLDSA_L + MLDSA_K], t, t1, t0;
    schedule lanes;
    hash_job tr;
    matrix_sampler matrix;
    secret_sampler secret;

    memcpy(xi_k_l, xi, SEED_BYTES);
    xi_k_l[SEED_BYTES] = MLDSA_K;
    xi_k_l[SEED_BYTES + 1] = MLDSA_L;
    sponge_hash(SHAKE256, seeds, sizeof seeds, xi_k_l, sizeof xi_k_l);
    DECLASSIFY(seeds, SEED_BYTES);
    memcpy(pk, rho, SEED_BYTES);
    memcpy(sk, rho, SEED_BYTES);
    memcpy(sk + SK_KEY, key, SEED_BYTES);

    schedule_open(&lanes);
    hash_queue(&lanes, &tr, SHAKE256, sk + SK_TR, WIDE_BYTES, NULL, 0, pk, PK_BYTES, SEED_BYTES);
    matrix_prepare(&matrix, a, MLDSA_L, rho);
    secret_prepare(&secret, s, rho_prime);
    for (unsigned i = 0; i < MLDSA_K; i++) {
        streams_queue(&lanes, &matrix.streams, MLDSA_L);
        streams_queue(&lanes, &secret.streams, i == 0 ? MLDSA_L + 1 : 1);
    }

    streams_await(&lanes, &secret.streams, MLDSA_L);
    for (size_t j = 0; j < MLDSA_L; j++) {
        poly_pack_eta(sk + SK_S + j * PACKED_BYTES(ETA_BITS), &s[j]);
        poly_ntt(&s[j]);
    }
    for (unsigned i = 0; i < MLDSA_K; i++) {
        streams_await(&lanes, &matrix.streams, MLDSA_L * (i + 1));
        streams_await(&lanes, &secret.streams, MLDSA_L + i + 1);
        poly_dot(&t, &a[MLDSA_L * i], s, MLDSA_L, 1);
        poly_invntt(&t);
        poly_add(&t, &s[MLDSA_L + i]); /* below INVERSE_BOUND + eta */
        poly_power2round(&t1, &t0, &t);
        poly_pack_t1(pk + SEED_BYTES + i * PACKED_BYTES(T1_BITS), &t1);
        hash_supply(&tr, PACKED_BYTES(T1_BITS));
        poly_pack_eta(sk + SK_S + (MLDSA_L + i) * PACKED_BYTES(ETA_BITS), &s[MLDSA_L + i]);
        poly_pack_t0(sk + SK_T0 + i * PACKED_BYTES(MLDSA_D), &t0);
    }
    hash_await(&lanes, &tr);
    WIPE(xi_k_l);
    WIPE(seeds);
    WIPE(s);
    WIPE(t);
    WIPE(t0);
    WIPE(lanes);
    WIPE(secret);
    return 0;
}
