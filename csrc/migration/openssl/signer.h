/* A party to a signature scheme: it signs with its own key, and verifies with one that it loads. */
#ifndef MIGRATION_SIGNER_H
#define MIGRATION_SIGNER_H

#include "migration/party.h"

/* ML-DSA-87's. */
#define MOST_SIGNATURE_BYTES 4627
#define MOST_SIGNER_KEY_BYTES 2592

struct pqb_signer {
    int (*keygen)(pqb_signer *signer, uint8_t *public_key);
    int (*load)(pqb_signer *signer, const uint8_t *public_key);
    int (*sign)(pqb_signer *signer, uint8_t *signature, size_t *signature_length,
                const uint8_t *message, size_t length);
    int (*verify)(pqb_signer *signer, const uint8_t *signature, size_t signature_length,
                  const uint8_t *message, size_t length);
    size_t public_key_bytes;
};

#endif
