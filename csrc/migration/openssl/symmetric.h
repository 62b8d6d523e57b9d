/* HKDF with SHA-256, and an AEAD. Functions return 0 on success. */
#ifndef MIGRATION_SYMMETRIC_H
#define MIGRATION_SYMMETRIC_H

#include <openssl/evp.h>
#include <stdint.h>

#define HASH_BYTES 32
#define TAG_BYTES 16

typedef struct {
    EVP_MD *sha256;
    EVP_MAC_CTX *hmac;
    EVP_CIPHER_CTX *aead;
} symmetric;

int symmetric_init(symmetric *s, const char *aead);
/* HMAC, which is also HKDF-Extract with `key` as the salt. */
int hmac(symmetric *s, uint8_t out[HASH_BYTES], const uint8_t key[HASH_BYTES], const uint8_t *data,
         size_t length);
/* RFC 8446's HKDF-Expand-Label, for at most HASH_BYTES. `hash` is the context, or NULL for none. */
int expand_label(symmetric *s, uint8_t out[HASH_BYTES], size_t length,
                 const uint8_t secret[HASH_BYTES], const char *label, const uint8_t *hash);
/* The one message under the key and nonce that `secret` expands to. Its tag follows the text. */
int protect(symmetric *s, uint8_t *out, const uint8_t *text, size_t length,
            const uint8_t secret[HASH_BYTES], const uint8_t *header, size_t header_length);
int unprotect(symmetric *s, uint8_t *text, const uint8_t *in, size_t length,
              const uint8_t secret[HASH_BYTES], const uint8_t *header, size_t header_length);

#endif
