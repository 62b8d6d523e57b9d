#include <openssl/rsa.h>
#include <string.h>

#include "keys.h"
#include "signer.h"

#define SEED_BYTES 32

/* ---- ML-DSA, hedged, from another library. ---- */

typedef struct {
    pqb_signer signer;
    int (*keygen)(uint8_t *, uint8_t *, const uint8_t *);
    int (*sign)(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *, size_t,
                const uint8_t *, const uint8_t *);
    int (*verify)(const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *, size_t,
                  const uint8_t *);
    int (*prepare)(void *, const uint8_t *);
    uint8_t *secret_key, *signing_key; /* one and the same, unless the key is prepared */
    const uint8_t *peer_key;
} mldsa;

static int mldsa_keygen(pqb_signer *signer, uint8_t *public_key) {
    mldsa *self = (mldsa *)signer;
    uint8_t seed[SEED_BYTES];
    return pqb_openssl_coins(seed, sizeof seed) ||
           self->keygen(public_key, self->secret_key, seed) ||
           (self->prepare && self->prepare(self->signing_key, self->secret_key));
}

static int mldsa_load(pqb_signer *signer, const uint8_t *public_key) {
    ((mldsa *)signer)->peer_key = public_key;
    return 0;
}

static int mldsa_sign(pqb_signer *signer, uint8_t *signature, size_t *signature_length,
                      const uint8_t *message, size_t length) {
    mldsa *self = (mldsa *)signer;
    uint8_t rnd[SEED_BYTES];
    return pqb_openssl_coins(rnd, sizeof rnd) ||
           self->sign(signature, signature_length, message, length, rnd, 0, self->signing_key, rnd);
}

static int mldsa_verify(pqb_signer *signer, const uint8_t *signature, size_t signature_length,
                        const uint8_t *message, size_t length) {
    mldsa *self = (mldsa *)signer;
    return self->verify(signature, signature_length, message, length, message, 0, self->peer_key);
}

int pqb_new_mldsa(pqb_signer **made, const pqb_function functions[4], size_t public_key_bytes,
                  size_t secret_key_bytes, size_t prepared_bytes) {
    mldsa *self = allocate_apart(sizeof *self);
    if (!self || public_key_bytes > MOST_SIGNER_KEY_BYTES ||
        !(self->secret_key = allocate_apart(secret_key_bytes))) {
        return -1;
    }
    self->signer =
        (pqb_signer){mldsa_keygen, mldsa_load, mldsa_sign, mldsa_verify, public_key_bytes};
    memcpy(&self->keygen, &functions[0], sizeof self->keygen);
    memcpy(&self->sign, &functions[1], sizeof self->sign);
    memcpy(&self->verify, &functions[2], sizeof self->verify);
    memcpy(&self->prepare, &functions[3], sizeof self->prepare);
    self->signing_key = self->prepare ? allocate_apart(prepared_bytes) : self->secret_key;
    *made = &self->signer;
    return !self->signing_key;
}

/* ---- RSA-PSS and ECDSA. ---- */

typedef struct {
    pqb_signer signer;
    keys keys;
    EVP_MD *sha256;
    EVP_PKEY_CTX *signing, *verifying;
} classical;

static int choose_encoding(const classical *self, EVP_PKEY_CTX *context) {
    return self->keys.rsa_bits &&
           (EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PSS_PADDING) <= 0 ||
            EVP_PKEY_CTX_set_signature_md(context, self->sha256) <= 0 ||
            EVP_PKEY_CTX_set_rsa_pss_saltlen(context, RSA_PSS_SALTLEN_DIGEST) <= 0);
}

static int classical_keygen(pqb_signer *signer, uint8_t *public_key) {
    classical *self = (classical *)signer;
    return keys_generate(&self->keys, public_key) ||
           !renew_context(&self->signing, self->keys.own) ||
           EVP_PKEY_sign_init(self->signing) <= 0 || choose_encoding(self, self->signing);
}

static int classical_load(pqb_signer *signer, const uint8_t *public_key) {
    classical *self = (classical *)signer;
    return keys_load(&self->keys, public_key) ||
           !renew_context(&self->verifying, self->keys.peer) ||
           EVP_PKEY_verify_init(self->verifying) <= 0 || choose_encoding(self, self->verifying);
}

static int classical_sign(pqb_signer *signer, uint8_t *signature, size_t *signature_length,
                          const uint8_t *message, size_t length) {
    classical *self = (classical *)signer;
    uint8_t hash[32];
    *signature_length = MOST_SIGNATURE_BYTES;
    return !EVP_Digest(message, length, hash, NULL, self->sha256, NULL) ||
           EVP_PKEY_sign(self->signing, signature, signature_length, hash, sizeof hash) <= 0;
}

static int classical_verify(pqb_signer *signer, const uint8_t *signature, size_t signature_length,
                            const uint8_t *message, size_t length) {
    classical *self = (classical *)signer;
    uint8_t hash[32];
    return !EVP_Digest(message, length, hash, NULL, self->sha256, NULL) ||
           EVP_PKEY_verify(self->verifying, signature, signature_length, hash, sizeof hash) != 1;
}

static int new_classical(pqb_signer **made, const char *curve, size_t rsa_bits) {
    classical *self = allocate_apart(sizeof *self);
    if (!self || !(self->sha256 = EVP_MD_fetch(NULL, "SHA256", NULL)) ||
        (curve ? keys_for_curve(&self->keys, curve) : keys_for_rsa(&self->keys, rsa_bits))) {
        return -1;
    }
    self->signer = (pqb_signer){classical_keygen, classical_load, classical_sign, classical_verify,
                                self->keys.public_bytes};
    *made = &self->signer;
    return 0;
}

int pqb_new_rsa_pss(pqb_signer **made, size_t bits) {
    return new_classical(made, NULL, bits);
}

int pqb_new_ecdsa(pqb_signer **made, const char *curve) {
    return new_classical(made, curve, 0);
}
