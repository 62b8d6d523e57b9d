/* Classical keys, and their bytes on the wire. Whatever can be prepared once is, since OpenSSL 3
 * spends microseconds on looking an algorithm up. Functions return 0 on success. */
#ifndef MIGRATION_KEYS_H
#define MIGRATION_KEYS_H

#include <openssl/evp.h>
#include <stdint.h>

#define MOST_RSA_BYTES 2048

typedef struct {
    /* 0 for a curve. */
    size_t rsa_bits;
    size_t public_bytes;
    EVP_PKEY_CTX *generator, *importer;
    EVP_PKEY *own, *peer;
} keys;

int keys_for_curve(keys *k, const char *curve);
int keys_for_rsa(keys *k, size_t bits);
/* Each replaces `own`. */
int keys_generate(keys *k, uint8_t *public_key);
int keys_from_primes(keys *k, uint8_t *public_key, const uint8_t *p, const uint8_t *q);
/* Replaces `peer`, or its value. A point must be on the curve. */
int keys_load(keys *k, const uint8_t *public_key);
/* Replaces *context with a new one for `key`. NULL on failure. */
EVP_PKEY_CTX *renew_context(EVP_PKEY_CTX **context, EVP_PKEY *key);

#endif
