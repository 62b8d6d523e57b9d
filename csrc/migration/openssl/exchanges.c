/* ECDH and RSA as KEMs. */
#include <openssl/core_names.h>

#include "keys.h"
#include "migration/party.h"

typedef struct {
    pqb_party party;
    keys keys;
    /* For the party's own key, made at its first use; and for RSA, one for the peer's. */
    EVP_PKEY_CTX *own, *peer;
} classical;

static int key_changed(classical *self) {
    EVP_PKEY_CTX_free(self->own);
    self->own = NULL;
    return 0;
}

static int generate(pqb_party *party, uint8_t *public_key) {
    classical *self = (classical *)party;
    return key_changed(self) || keys_generate(&self->keys, public_key);
}

/* ---- ECDH ---- */

static int ecdh_load(pqb_party *party, const uint8_t *public_key) {
    return keys_load(&((classical *)party)->keys, public_key);
}

int pqb_ecdh_derive(pqb_party *party, uint8_t *secret) {
    classical *self = (classical *)party;
    /* Loading showed that the point is on the curve, which suffices on these curves. OpenSSL's
     * further check would cost a second multiplication. */
    if (!self->own &&
        (!renew_context(&self->own, self->keys.own) || EVP_PKEY_derive_init(self->own) <= 0 ||
         EVP_PKEY_derive_set_peer_ex(self->own, self->keys.peer, 0) <= 0)) {
        return -1;
    }
    size_t length = party->sizes.secret;
    return EVP_PKEY_derive(self->own, secret, &length) <= 0 || length != party->sizes.secret;
}

static int ecdh_encaps(pqb_party *party, uint8_t *ciphertext, uint8_t *secret) {
    return generate(party, ciphertext) || pqb_ecdh_derive(party, secret);
}

static int ecdh_decaps(pqb_party *party, uint8_t *secret, const uint8_t *ciphertext) {
    classical *self = (classical *)party;
    return ecdh_load(party, ciphertext) ||
           (self->own && EVP_PKEY_derive_set_peer_ex(self->own, self->keys.peer, 0) <= 0) ||
           pqb_ecdh_derive(party, secret);
}

int pqb_new_ecdh(pqb_party **made, const char *curve) {
    classical *self = allocate_apart(sizeof *self);
    if (!self || keys_for_curve(&self->keys, curve)) {
        return -1;
    }
    const size_t point = self->keys.public_bytes;
    const size_t scalar = ((size_t)EVP_PKEY_get_bits(self->keys.peer) + 7) / 8;
    self->party =
        (pqb_party){generate, ecdh_load, ecdh_encaps, ecdh_decaps, {point, scalar, point, scalar}};
    *made = &self->party;
    return 0;
}

/* ---- RSA ---- */

static int choose_rsasve(EVP_PKEY_CTX *context) {
    return EVP_PKEY_CTX_set_kem_op(context, OSSL_KEM_PARAM_OPERATION_RSASVE) <= 0;
}

static int rsa_load(pqb_party *party, const uint8_t *public_key) {
    classical *self = (classical *)party;
    return keys_load(&self->keys, public_key) || !renew_context(&self->peer, self->keys.peer) ||
           EVP_PKEY_encapsulate_init(self->peer, NULL) <= 0 || choose_rsasve(self->peer);
}

static int rsa_encaps(pqb_party *party, uint8_t *ciphertext, uint8_t *secret) {
    size_t lengths[2] = {party->sizes.ciphertext, party->sizes.secret};
    return EVP_PKEY_encapsulate(((classical *)party)->peer, ciphertext, &lengths[0], secret,
                                &lengths[1]) <= 0;
}

static int rsa_decaps(pqb_party *party, uint8_t *secret, const uint8_t *ciphertext) {
    classical *self = (classical *)party;
    if (!self->own &&
        (!renew_context(&self->own, self->keys.own) ||
         EVP_PKEY_decapsulate_init(self->own, NULL) <= 0 || choose_rsasve(self->own))) {
        return -1;
    }
    size_t length = party->sizes.secret;
    return EVP_PKEY_decapsulate(self->own, secret, &length, ciphertext, length) <= 0;
}

int pqb_rsa_from_primes(pqb_party *party, uint8_t *public_key, const uint8_t *p, const uint8_t *q) {
    classical *self = (classical *)party;
    return key_changed(self) || keys_from_primes(&self->keys, public_key, p, q);
}

int pqb_new_rsa(pqb_party **made, size_t bits) {
    classical *self = allocate_apart(sizeof *self);
    if (!self || keys_for_rsa(&self->keys, bits)) {
        return -1;
    }
    const size_t n = bits / 8;
    self->party = (pqb_party){generate, rsa_load, rsa_encaps, rsa_decaps, {n, n, n, n}};
    *made = &self->party;
    return 0;
}
