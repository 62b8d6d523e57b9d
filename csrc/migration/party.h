/* What each kind of party implements. Its own struct begins with this one. */
#ifndef MIGRATION_PARTY_H
#define MIGRATION_PARTY_H

#include "migration.h"

struct pqb_party {
    int (*keygen)(pqb_party *party, uint8_t *public_key);
    int (*load)(pqb_party *party, const uint8_t *public_key);
    int (*encaps)(pqb_party *party, uint8_t *ciphertext, uint8_t *secret);
    int (*decaps)(pqb_party *party, uint8_t *secret, const uint8_t *ciphertext);
    pqb_kem_sizes sizes;
};

/* Zeroed, and in cache lines of its own, so that no two threads share one. NULL if none is left. */
void *allocate_apart(size_t size);

#endif
