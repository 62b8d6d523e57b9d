/* OpenSSL's signature schemes with a loaded key, for the experiments `signatures` and `tls`. As in
 * migration.h, every argument is a word, and each function returns 0 on success. */
#ifndef SIGNATURES_H
#define SIGNATURES_H

#include <openssl/evp.h>
#include <stdint.h>

typedef struct pqb_signing_key pqb_signing_key;

/* `name` is ECDSA-256, RSA-2048, or one of OpenSSL's, such as Ed25519. NULL if it lacks that. */
EVP_PKEY *generate_key(const char *name);
/* The hash that a key signs with, or NULL if the scheme has its own. */
const char *digest_of(const EVP_PKEY *key);

#pragma GCC visibility push(default)

int pqb_openssl_version(char *text, size_t size);

/* `name` must last as long as the key. RSA signs with PSS, as in TLS 1.3. */
int pqb_new_signing_key(pqb_signing_key **made, const char *name);
/* Makes another key of the same kind, and frees it. */
int pqb_generate(pqb_signing_key *key);
/* The key keeps its last signature, which is what pqb_verify checks. */
int pqb_sign(pqb_signing_key *key, const uint8_t *message, size_t length);
int pqb_verify(pqb_signing_key *key, const uint8_t *message, size_t length);
/* The bytes of the bare public key, and of the last signature. */
int pqb_signing_sizes(const pqb_signing_key *key, size_t sizes[2]);

#pragma GCC visibility pop

#endif
