#include <stdlib.h>

#include "signatures/signatures.h"
#include "tls.h"

/* ML-KEM-1024's key and ciphertext. */
#define MOST_BYTES 1568

struct pqb_key_share {
    const char *kem;
    uint8_t *bytes;
    size_t length;
};

int pqb_new_key_share(pqb_key_share **made, const char *kem) {
    pqb_key_share *self = *made = malloc(sizeof *self);
    EVP_PKEY *key = generate_key(kem);
    if (!self || !key)
        return -1;
    self->kem = kem;
    self->length = EVP_PKEY_get1_encoded_public_key(key, &self->bytes);
    EVP_PKEY_free(key);
    return self->length == 0;
}

int pqb_answer_key_share(pqb_key_share *self) {
    uint8_t ciphertext[MOST_BYTES], secret[32];
    size_t ciphertext_bytes = sizeof ciphertext, secret_bytes = sizeof secret;
    EVP_PKEY *key =
        EVP_PKEY_new_raw_public_key_ex(NULL, self->kem, NULL, self->bytes, self->length);
    EVP_PKEY_CTX *context = key ? EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL) : NULL;
    const int failed =
        !context || EVP_PKEY_encapsulate_init(context, NULL) <= 0 ||
        EVP_PKEY_encapsulate(context, ciphertext, &ciphertext_bytes, secret, &secret_bytes) <= 0;
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
    return failed;
}
