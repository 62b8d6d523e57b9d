#include "symmetric.h"

#include <openssl/core_names.h>
#include <string.h>

#define NONCE_BYTES 12
#define LABEL_PREFIX "tls13 "

int symmetric_init(symmetric *s, const char *aead) {
    char digest[] = "SHA256";
    const OSSL_PARAM with_sha256[] = {OSSL_PARAM_utf8_string(OSSL_MAC_PARAM_DIGEST, digest, 6),
                                      OSSL_PARAM_END};
    EVP_MAC *mac = EVP_MAC_fetch(NULL, "HMAC", NULL);
    EVP_CIPHER *cipher = EVP_CIPHER_fetch(NULL, aead, NULL);
    const int good = mac && cipher && (s->sha256 = EVP_MD_fetch(NULL, digest, NULL)) &&
                     (s->hmac = EVP_MAC_CTX_new(mac)) &&
                     EVP_MAC_CTX_set_params(s->hmac, with_sha256) &&
                     (s->aead = EVP_CIPHER_CTX_new()) &&
                     EVP_CipherInit_ex2(s->aead, cipher, NULL, NULL, 1, NULL);
    EVP_MAC_free(mac);
    EVP_CIPHER_free(cipher);
    return !good;
}

int hmac(symmetric *s, uint8_t out[HASH_BYTES], const uint8_t key[HASH_BYTES], const uint8_t *data,
         size_t length) {
    return !EVP_MAC_init(s->hmac, key, HASH_BYTES, NULL) ||
           !EVP_MAC_update(s->hmac, data, length) ||
           !EVP_MAC_final(s->hmac, out, &length, HASH_BYTES);
}

int expand_label(symmetric *s, uint8_t out[HASH_BYTES], size_t length,
                 const uint8_t secret[HASH_BYTES], const char *label, const uint8_t *hash) {
    const size_t prefix = strlen(LABEL_PREFIX), rest = strlen(label);
    uint8_t info[64] = {0, (uint8_t)length, (uint8_t)(prefix + rest)}, *end = info + 3;
    end = (uint8_t *)memcpy(end, LABEL_PREFIX, prefix) + prefix;
    end = (uint8_t *)memcpy(end, label, rest) + rest;
    *end++ = hash ? HASH_BYTES : 0;
    if (hash) {
        end = (uint8_t *)memcpy(end, hash, HASH_BYTES) + HASH_BYTES;
    }
    *end++ = 1; /* HKDF's block counter */
    return hmac(s, out, secret, info, (size_t)(end - info));
}

static int transform(symmetric *s, int encrypt, uint8_t *out, const uint8_t *in, size_t length,
                     const uint8_t *secret, const uint8_t *header, size_t header_length) {
    uint8_t key[HASH_BYTES], nonce[HASH_BYTES];
    int written;
    return expand_label(s, key, (size_t)EVP_CIPHER_CTX_get_key_length(s->aead), secret, "key",
                        NULL) ||
           expand_label(s, nonce, NONCE_BYTES, secret, "iv", NULL) ||
           !EVP_CipherInit_ex2(s->aead, NULL, key, nonce, encrypt, NULL) ||
           !EVP_CipherUpdate(s->aead, NULL, &written, header, (int)header_length) ||
           !EVP_CipherUpdate(s->aead, out, &written, in, (int)length);
}

int protect(symmetric *s, uint8_t *out, const uint8_t *text, size_t length,
            const uint8_t secret[HASH_BYTES], const uint8_t *header, size_t header_length) {
    int written;
    return transform(s, 1, out, text, length, secret, header, header_length) ||
           !EVP_CipherFinal_ex(s->aead, out + length, &written) ||
           EVP_CIPHER_CTX_ctrl(s->aead, EVP_CTRL_AEAD_GET_TAG, TAG_BYTES, out + length) <= 0;
}

int unprotect(symmetric *s, uint8_t *text, const uint8_t *in, size_t length,
              const uint8_t secret[HASH_BYTES], const uint8_t *header, size_t header_length) {
    uint8_t tag[TAG_BYTES];
    int written;
    memcpy(tag, in + length, TAG_BYTES);
    return transform(s, 0, text, in, length, secret, header, header_length) ||
           EVP_CIPHER_CTX_ctrl(s->aead, EVP_CTRL_AEAD_SET_TAG, TAG_BYTES, tag) <= 0 ||
           !EVP_CipherFinal_ex(s->aead, text + length, &written);
}
