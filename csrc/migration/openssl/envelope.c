/* Hybrid encryption. Each secret protects one message, so the nonce is derived, not sent. */
#include "migration/party.h"
#include "symmetric.h"

struct pqb_envelope {
    pqb_party *party;
    symmetric symmetric;
    uint8_t *secret;
};

int pqb_new_envelope(pqb_envelope **made, pqb_party *party) {
    pqb_envelope *self = *made = allocate_apart(sizeof *self);
    return !self || !(self->party = party) ||
           !(self->secret = allocate_apart(party->sizes.secret)) ||
           symmetric_init(&self->symmetric, "ChaCha20-Poly1305");
}

static int extract(pqb_envelope *self, uint8_t key[HASH_BYTES]) {
    static const uint8_t no_salt[HASH_BYTES];
    return hmac(&self->symmetric, key, no_salt, self->secret, self->party->sizes.secret);
}

/* The KEM's ciphertext is the associated data. `length` is the message's, here and below. */
int pqb_seal(pqb_envelope *self, uint8_t *sealed, const uint8_t *message, size_t length) {
    const size_t header = self->party->sizes.ciphertext;
    uint8_t key[HASH_BYTES];
    return pqb_encaps(self->party, sealed, self->secret) || extract(self, key) ||
           protect(&self->symmetric, sealed + header, message, length, key, sealed, header);
}

int pqb_open(pqb_envelope *self, uint8_t *message, const uint8_t *sealed, size_t length) {
    const size_t header = self->party->sizes.ciphertext;
    uint8_t key[HASH_BYTES];
    return pqb_decaps(self->party, self->secret, sealed) || extract(self, key) ||
           unprotect(&self->symmetric, message, sealed + header, length, key, sealed, header);
}
