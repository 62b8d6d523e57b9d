/* ML-KEM (FIPS 203, sections 6 and 7), with its randomness passed in. Each call queues its long
 * hash and the matrix first, so that they run side by side. */
#include "mlkem/constant_time.h"
#include "mlkem/pke.h"
#include "mlkem/vector.h"
#include "pqbench.h"
#include "wipe.h"

/* dk = dk_pke || ek || H(ek) || z */
#define DK_EK VECTOR_BYTES
#define DK_H (DK_EK + EK_BYTES)
#define DK_Z (DK_H + SEED_BYTES)

/* Prepared keys: all that a call derives from ek or dk alone. */
typedef struct {
    expanded_key pke;
    uint8_t h[SEED_BYTES];
} encaps_key;

typedef struct {
    encaps_key ek;
    poly s[MLKEM_K];
    uint8_t z[SEED_BYTES];
} decaps_key;

/* h = H(ek), of which `ready` bytes exist. */
static void queue_h(schedule *lanes, hash_job *job, uint8_t *h, const uint8_t *ek, size_t ready) {
    hash_queue(lanes, job, SHA3_256, h, SEED_BYTES, NULL, 0, ek, EK_BYTES, ready);
}

/* (K, r) = G(m || h), then c = Encrypt(ek, m, r): the part that both sides compute. */
static void derive_and_encrypt(schedule *lanes, uint8_t *c, uint8_t *secret, const encaps_key *key,
                               matrix_sampler *matrix, const uint8_t *m) {
    uint8_t k_r[2 * SEED_BYTES];
    hash_job g;
    hash_queue(lanes, &g, SHA3_512, k_r, sizeof k_r, m, SEED_BYTES, key->h, SEED_BYTES, SEED_BYTES);
    hash_await(lanes, &g);
    pke_encrypt(lanes, c, &key->pke, matrix, m, k_r + SEED_BYTES);
    memcpy(secret, k_r, SEED_BYTES);
    WIPE(k_r);
    WIPE(g);
}

/* ML-KEM.KeyGen_internal (Algorithm 16). */
int pqb_mlkem_keygen(uint8_t *ek, uint8_t *dk, const uint8_t *d_and_z) {
    schedule lanes;
    hash_job h_job;
    schedule_open(&lanes);
    queue_h(&lanes, &h_job, dk + DK_H, ek, 0);
    pke_keygen(&lanes, ek, dk, d_and_z, &h_job);
    hash_await(&lanes, &h_job);
    memcpy(dk + DK_EK, ek, EK_BYTES);
    memcpy(dk + DK_Z, d_and_z + SEED_BYTES, SEED_BYTES);
    WIPE(lanes);
    return 0;
}

/* Leaves the matrix running. False if `checked`, and ek fails the modulus check (7.2). */
static bool expand_ek(schedule *lanes, encaps_key *key, matrix_sampler *matrix, const uint8_t *ek,
                      bool checked) {
    hash_job h_job;
    schedule_open(lanes);
    queue_h(lanes, &h_job, key->h, ek, EK_BYTES);
    pke_expand(lanes, &key->pke, matrix, ek);
    if (checked && !pke_is_canonical(&key->pke))
        return false;
    hash_await(lanes, &h_job);
    return true;
}

/* ML-KEM.Encaps_internal (Algorithm 17). */
static int encaps(uint8_t *c, uint8_t *secret, const uint8_t *ek, const uint8_t *m, bool checked) {
    schedule lanes;
    encaps_key key;
    matrix_sampler matrix;
    if (!expand_ek(&lanes, &key, &matrix, ek, checked))
        return -1;
    derive_and_encrypt(&lanes, c, secret, &key, &matrix, m);
    WIPE(lanes);
    return 0;
}

/* Leaves the matrix running. */
static void expand_dk(schedule *lanes, decaps_key *key, matrix_sampler *matrix, const uint8_t *dk) {
    pke_expand(lanes, &key->ek.pke, matrix, dk + DK_EK);
    vector_frombytes(key->s, dk);
    memcpy(key->ek.h, dk + DK_H, SEED_BYTES);
    memcpy(key->z, dk + DK_Z, SEED_BYTES);
}

/* The hash check (7.3), on the public parts of dk. `job` is H(ek). */
static bool passes_hash_check(schedule *lanes, hash_job *job, const uint8_t *dk) {
    hash_await(lanes, job);
    return memcmp(job->out, dk + DK_H, SEED_BYTES) == 0;
}

/* ML-KEM.Decaps_internal (Algorithm 18), from its line 5 on. */
static void recover_secret(schedule *lanes, uint8_t *secret, const uint8_t *c,
                           const decaps_key *key, matrix_sampler *matrix) {
    uint8_t m[SEED_BYTES], k[SEED_BYTES], k_bar[SEED_BYTES], c_again[CIPHERTEXT_BYTES];
    hash_job j_job;
    hash_queue(lanes, &j_job, SHAKE256, k_bar, SEED_BYTES, key->z, SEED_BYTES, c, CIPHERTEXT_BYTES,
               CIPHERTEXT_BYTES);
    pke_decrypt(m, c, key->s);
    derive_and_encrypt(lanes, c_again, k, &key->ek, matrix, m);
    hash_await(lanes, &j_job);
    ct_copy_if(k, k_bar, SEED_BYTES, ct_differ(c, c_again, CIPHERTEXT_BYTES));
    memcpy(secret, k, SEED_BYTES);
    WIPE(m);
    WIPE(k);
    WIPE(k_bar);
    WIPE(c_again);
    WIPE(j_job);
}

/* If `checked`, the hash check runs beside the rest, and no secret is given out unless it passes.
 */
static int decaps(uint8_t *secret, const uint8_t *c, const uint8_t *dk, bool checked) {
    uint8_t h[SEED_BYTES], k[SEED_BYTES];
    schedule lanes;
    hash_job h_job;
    decaps_key key;
    matrix_sampler matrix;
    schedule_open(&lanes);
    if (checked)
        queue_h(&lanes, &h_job, h, dk + DK_EK, EK_BYTES);
    expand_dk(&lanes, &key, &matrix, dk);
    recover_secret(&lanes, k, c, &key, &matrix);
    const bool passes = !checked || passes_hash_check(&lanes, &h_job, dk);
    if (passes)
        memcpy(secret, k, SEED_BYTES);
    WIPE(k);
    WIPE(lanes);
    WIPE(key.s);
    WIPE(key.z);
    return passes ? 0 : -1;
}

/* No exported function calls another: such a call would go through the PLT. */

int pqb_mlkem_encaps(uint8_t *c, uint8_t *secret, const uint8_t *ek, const uint8_t *m) {
    return encaps(c, secret, ek, m, false);
}

int pqb_mlkem_decaps(uint8_t *secret, const uint8_t *c, const uint8_t *dk) {
    return decaps(secret, c, dk, false);
}

int pqb_mlkem_encaps_checked(uint8_t *c, uint8_t *secret, const uint8_t *ek, const uint8_t *m) {
    return encaps(c, secret, ek, m, true);
}

int pqb_mlkem_decaps_checked(uint8_t *secret, const uint8_t *c, const uint8_t *dk) {
    return decaps(secret, c, dk, true);
}

size_t pqb_mlkem_encaps_key_size(void) {
    return sizeof(encaps_key);
}

size_t pqb_mlkem_decaps_key_size(void) {
    return sizeof(decaps_key);
}

int pqb_mlkem_prepare_encaps(void *prepared, const uint8_t *ek) {
    schedule lanes;
    matrix_sampler matrix;
    if (!expand_ek(&lanes, prepared, &matrix, ek, true))
        return -1;
    streams_await(&lanes, &matrix.streams, MLKEM_K * MLKEM_K);
    return 0;
}

int pqb_mlkem_prepare_decaps(void *prepared, const uint8_t *dk) {
    uint8_t h[SEED_BYTES];
    schedule lanes;
    hash_job h_job;
    matrix_sampler matrix;
    schedule_open(&lanes);
    queue_h(&lanes, &h_job, h, dk + DK_EK, EK_BYTES);
    expand_dk(&lanes, prepared, &matrix, dk);
    streams_await(&lanes, &matrix.streams, MLKEM_K * MLKEM_K);
    return passes_hash_check(&lanes, &h_job, dk) ? 0 : -1;
}

int pqb_mlkem_encaps_prepared(uint8_t *c, uint8_t *secret, const void *prepared, const uint8_t *m) {
    schedule lanes;
    schedule_open(&lanes);
    derive_and_encrypt(&lanes, c, secret, prepared, NULL, m);
    WIPE(lanes);
    return 0;
}

int pqb_mlkem_decaps_prepared(uint8_t *secret, const uint8_t *c, const void *prepared) {
    schedule lanes;
    schedule_open(&lanes);
    recover_secret(&lanes, secret, c, prepared, NULL);
    WIPE(lanes);
    return 0;
}
