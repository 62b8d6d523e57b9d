/* K-PKE, the encryption scheme inside ML-KEM (FIPS 203, section 5). params.h has the lengths.
 * The caller's schedule may hold hashes of its own, which then run beside the samplers. */
#ifndef MLKEM_PKE_H
#define MLKEM_PKE_H

#include "mlkem/sampling.h"

/* What encryption derives from ek alone. With t as one more row under the transpose of A, u and v
 * come out of one product. */
typedef struct {
    poly a_t[(MLKEM_K + 1) * MLKEM_K];
} expanded_key;

/* Supplies ek, row by row, to `ek_hash` if that is not NULL. */
void pke_keygen(schedule *, uint8_t *ek, uint8_t *dk_pke, const uint8_t *d, hash_job *ek_hash);

/* Decodes t, and only queues the matrix: the key is whole once the sampler has been awaited. */
void pke_expand(schedule *, expanded_key *, matrix_sampler *, const uint8_t *ek);
/* The modulus check (7.2). */
bool pke_is_canonical(const expanded_key *);
/* Awaits the key's sampler, unless that is NULL. */
void pke_encrypt(schedule *, uint8_t *c, const expanded_key *, matrix_sampler *, const uint8_t *m,
                 const uint8_t *r);

/* s is dk_pke, decoded. */
void pke_decrypt(uint8_t *m, const uint8_t *c, const poly s[MLKEM_K]);

#endif
