#include "signatures.h"

#include <openssl/core_names.h>
#include <openssl/crypto.h>
#include <openssl/rsa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct pqb_signing_key {
    const char *name;
    EVP_PKEY *key;
    /* Each call works on a copy of one of the first two, which spares it their set-up. */
    EVP_MD_CTX *signing, *verifying, *copy;
    size_t length;
    uint8_t signature[];
};

EVP_PKEY *generate_key(const char *name) {
    if (strcmp(name, "ECDSA-256") == 0)
        return EVP_PKEY_Q_keygen(NULL, NULL, "EC", "P-256");
    if (strcmp(name, "RSA-2048") == 0)
        return EVP_PKEY_Q_keygen(NULL, NULL, "RSA", (size_t)2048);
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, name, NULL);
    if (context && EVP_PKEY_keygen_init(context) > 0)
        EVP_PKEY_generate(context, &key);
    EVP_PKEY_CTX_free(context);
    return key;
}

const char *digest_of(const EVP_PKEY *key) {
    return EVP_PKEY_is_a(key, "EC") || EVP_PKEY_is_a(key, "RSA") ? "SHA256" : NULL;
}

int pqb_openssl_version(char *text, size_t size) {
    return snprintf(text, size, "%s", OpenSSL_version(OPENSSL_VERSION_STRING)) < 0;
}

static int choose_padding(const EVP_PKEY *key, EVP_PKEY_CTX *context) {
    return EVP_PKEY_is_a(key, "RSA") &&
           (EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PSS_PADDING) <= 0 ||
            EVP_PKEY_CTX_set_rsa_pss_saltlen(context, RSA_PSS_SALTLEN_DIGEST) <= 0);
}

int pqb_new_signing_key(pqb_signing_key **made, const char *name) {
    EVP_PKEY *key = generate_key(name);
    pqb_signing_key *self = key ? malloc(sizeof *self + (size_t)EVP_PKEY_get_size(key)) : NULL;
    if (!self)
        return -1;
    *self = (pqb_signing_key){name, key, EVP_MD_CTX_new(), EVP_MD_CTX_new(), EVP_MD_CTX_new(), 0};
    *made = self;
    EVP_PKEY_CTX *context;
    const char *digest = digest_of(key);
    return !self->signing || !self->verifying || !self->copy ||
           EVP_DigestSignInit_ex(self->signing, &context, digest, NULL, NULL, key, NULL) <= 0 ||
           choose_padding(key, context) ||
           EVP_DigestVerifyInit_ex(self->verifying, &context, digest, NULL, NULL, key, NULL) <= 0 ||
           choose_padding(key, context);
}

int pqb_generate(pqb_signing_key *self) {
    EVP_PKEY *key = generate_key(self->name);
    const int failed = !key;
    EVP_PKEY_free(key);
    return failed;
}

static int start_from(pqb_signing_key *self, const EVP_MD_CTX *ready) {
    const int failed = !EVP_MD_CTX_reset(self->copy) || !EVP_MD_CTX_copy_ex(self->copy, ready);
    /* Or else OpenSSL copies the context once more, so that it could be used again. */
    EVP_MD_CTX_set_flags(self->copy, EVP_MD_CTX_FLAG_FINALISE);
    return failed;
}

int pqb_sign(pqb_signing_key *self, const uint8_t *message, size_t length) {
    self->length = (size_t)EVP_PKEY_get_size(self->key);
    return start_from(self, self->signing) ||
           EVP_DigestSign(self->copy, self->signature, &self->length, message, length) <= 0;
}

int pqb_verify(pqb_signing_key *self, const uint8_t *message, size_t length) {
    return start_from(self, self->verifying) ||
           EVP_DigestVerify(self->copy, self->signature, self->length, message, length) != 1;
}

int pqb_signing_sizes(const pqb_signing_key *self, size_t sizes[2]) {
    sizes[1] = self->length;
    if (EVP_PKEY_is_a(self->key, "RSA")) {
        sizes[0] = (size_t)EVP_PKEY_get_size(self->key);
        return 0;
    }
    return !EVP_PKEY_get_octet_string_param(self->key, OSSL_PKEY_PARAM_PUB_KEY, NULL, 0, sizes);
}
