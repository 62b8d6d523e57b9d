/* The calls that every party answers, and the two kinds that need no OpenSSL. */
#include "party.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define LINE 128
#define KEYGEN_COINS 64
#define ENCAPS_COINS 32

void *allocate_apart(size_t size) {
    size = (size / LINE + 1) * LINE;
    void *memory = aligned_alloc(LINE, size);
    return memory ? memset(memory, 0, size) : NULL;
}

int pqb_party_sizes(const pqb_party *party, pqb_kem_sizes *sizes) {
    *sizes = party->sizes;
    return 0;
}

int pqb_keygen(pqb_party *party, uint8_t *public_key) {
    return party->keygen(party, public_key);
}

int pqb_load(pqb_party *party, const uint8_t *public_key) {
    return party->load(party, public_key);
}

int pqb_encaps(pqb_party *party, uint8_t *ciphertext, uint8_t *secret) {
    return party->encaps(party, ciphertext, secret);
}

int pqb_load_and_encaps(pqb_party *party, uint8_t *ciphertext, uint8_t *secret,
                        const uint8_t *public_key) {
    return party->load(party, public_key) || party->encaps(party, ciphertext, secret);
}

int pqb_decaps(pqb_party *party, uint8_t *secret, const uint8_t *ciphertext) {
    return party->decaps(party, secret, ciphertext);
}

/* ---- A KEM from another library. ---- */

typedef struct {
    pqb_party party;
    int (*keygen)(uint8_t *, uint8_t *, const uint8_t *);
    int (*encaps)(uint8_t *, uint8_t *, const uint8_t *, const uint8_t *);
    int (*decaps)(uint8_t *, const uint8_t *, const uint8_t *);
    pqb_coin_source source;
    uint64_t generator, coins[KEYGEN_COINS / 8];
    uint8_t *secret_key;
    const uint8_t *peer_key;
} kem;

/* SplitMix64: the keys protect nothing, and a shared generator would make threads queue. */
static int toss(kem *self, size_t count) {
    if (self->source) {
        return self->source((uint8_t *)self->coins, count);
    }
    for (size_t i = 0; i < count / 8; i++) {
        uint64_t z = self->generator += 0x9e3779b97f4a7c15;
        z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
        z = (z ^ z >> 27) * 0x94d049bb133111eb;
        self->coins[i] = z ^ z >> 31;
    }
    return 0;
}

static int kem_keygen(pqb_party *party, uint8_t *public_key) {
    kem *self = (kem *)party;
    return toss(self, KEYGEN_COINS) ||
           self->keygen(public_key, self->secret_key, (uint8_t *)self->coins);
}

static int kem_load(pqb_party *party, const uint8_t *public_key) {
    ((kem *)party)->peer_key = public_key;
    return 0;
}

static int kem_encaps(pqb_party *party, uint8_t *ciphertext, uint8_t *secret) {
    kem *self = (kem *)party;
    return toss(self, ENCAPS_COINS) ||
           self->encaps(ciphertext, secret, self->peer_key, (uint8_t *)self->coins);
}

static int kem_decaps(pqb_party *party, uint8_t *secret, const uint8_t *ciphertext) {
    kem *self = (kem *)party;
    return self->decaps(secret, ciphertext, self->secret_key);
}

int pqb_new_kem(pqb_party **made, const pqb_function functions[3], const pqb_kem_sizes *sizes,
                pqb_coin_source source) {
    static atomic_uint_least64_t parties;
    kem *self = allocate_apart(sizeof *self);
    if (!self || !(self->secret_key = allocate_apart(sizes->secret_key))) {
        return -1;
    }
    self->party = (pqb_party){kem_keygen, kem_load, kem_encaps, kem_decaps, *sizes};
    memcpy(&self->keygen, &functions[0], sizeof self->keygen);
    memcpy(&self->encaps, &functions[1], sizeof self->encaps);
    memcpy(&self->decaps, &functions[2], sizeof self->decaps);
    self->source = source;
    self->generator = (uintptr_t)self ^ (uint64_t)++parties << 48;
    *made = &self->party;
    return 0;
}

/* ---- Two parties as one. ---- */

typedef struct {
    pqb_party party;
    pqb_party *first, *second;
} hybrid;

static int hybrid_keygen(pqb_party *party, uint8_t *public_key) {
    hybrid *self = (hybrid *)party;
    return pqb_keygen(self->first, public_key) ||
           pqb_keygen(self->second, public_key + self->first->sizes.public_key);
}

static int hybrid_load(pqb_party *party, const uint8_t *public_key) {
    hybrid *self = (hybrid *)party;
    return pqb_load(self->first, public_key) ||
           pqb_load(self->second, public_key + self->first->sizes.public_key);
}

static int hybrid_encaps(pqb_party *party, uint8_t *ciphertext, uint8_t *secret) {
    hybrid *self = (hybrid *)party;
    const pqb_kem_sizes *skip = &self->first->sizes;
    return pqb_encaps(self->first, ciphertext, secret) ||
           pqb_encaps(self->second, ciphertext + skip->ciphertext, secret + skip->secret);
}

static int hybrid_decaps(pqb_party *party, uint8_t *secret, const uint8_t *ciphertext) {
    hybrid *self = (hybrid *)party;
    const pqb_kem_sizes *skip = &self->first->sizes;
    return pqb_decaps(self->first, secret, ciphertext) ||
           pqb_decaps(self->second, secret + skip->secret, ciphertext + skip->ciphertext);
}

int pqb_new_hybrid(pqb_party **made, pqb_party *first, pqb_party *second) {
    hybrid *self = allocate_apart(sizeof *self);
    if (!self) {
        return -1;
    }
    const pqb_kem_sizes a = first->sizes, b = second->sizes;
    const pqb_kem_sizes sizes = {a.public_key + b.public_key, a.secret_key + b.secret_key,
                                 a.ciphertext + b.ciphertext, a.secret + b.secret};
    *self =
        (hybrid){{hybrid_keygen, hybrid_load, hybrid_encaps, hybrid_decaps, sizes}, first, second};
    *made = &self->party;
    return 0;
}
