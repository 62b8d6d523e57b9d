#include "keys.h"

#include <openssl/core_names.h>
#include <openssl/param_build.h>
#include <openssl/rand.h>
#include <openssl/rsa.h>
#include <stdio.h>
#include <string.h>

#include "migration/migration.h"

#if OPENSSL_VERSION_MAJOR < 3
#error "these are not the headers of OpenSSL 3"
#endif

int pqb_openssl_version(char *text, size_t size) {
    return snprintf(text, size, "%s", OpenSSL_version(OPENSSL_VERSION_STRING)) < 0;
}

int pqb_openssl_coins(uint8_t *coins, size_t count) {
    return RAND_bytes(coins, (int)count) != 1;
}

EVP_PKEY_CTX *renew_context(EVP_PKEY_CTX **context, EVP_PKEY *key) {
    EVP_PKEY_CTX_free(*context);
    return *context = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
}

int keys_for_curve(keys *k, const char *curve) {
    const int is_nist = strcmp(curve, "X25519") != 0;
    /* Any key will do as the pattern of new ones, and as the holder of a peer's point. */
    k->peer =
        is_nist ? EVP_PKEY_Q_keygen(NULL, NULL, "EC", curve) : EVP_PKEY_Q_keygen(NULL, NULL, curve);
    return !k->peer ||
           !EVP_PKEY_get_octet_string_param(k->peer, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, NULL, 0,
                                            &k->public_bytes) ||
           !renew_context(&k->generator, k->peer) || EVP_PKEY_keygen_init(k->generator) <= 0;
}

int keys_for_rsa(keys *k, size_t bits) {
    k->rsa_bits = bits;
    k->public_bytes = bits / 8;
    k->generator = EVP_PKEY_CTX_new_from_name(NULL, "RSA", NULL);
    k->importer = EVP_PKEY_CTX_new_from_name(NULL, "RSA", NULL);
    return k->public_bytes > MOST_RSA_BYTES || !k->generator || !k->importer ||
           EVP_PKEY_keygen_init(k->generator) <= 0 ||
           EVP_PKEY_CTX_set_rsa_keygen_bits(k->generator, (int)bits) <= 0 ||
           EVP_PKEY_fromdata_init(k->importer) <= 0;
}

static int encode(const keys *k, uint8_t *public_key) {
    size_t length = 0;
    if (!k->rsa_bits) {
        EVP_PKEY_get_octet_string_param(k->own, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY, public_key,
                                        k->public_bytes, &length);
        return length != k->public_bytes;
    }
    BIGNUM *n = NULL;
    if (EVP_PKEY_get_bn_param(k->own, OSSL_PKEY_PARAM_RSA_N, &n) &&
        (size_t)BN_num_bytes(n) == k->public_bytes) {
        length = (size_t)BN_bn2bin(n, public_key);
    }
    BN_free(n);
    return length != k->public_bytes;
}

static void forget(EVP_PKEY **key) {
    EVP_PKEY_free(*key);
    *key = NULL;
}

int keys_generate(keys *k, uint8_t *public_key) {
    forget(&k->own);
    return EVP_PKEY_generate(k->generator, &k->own) <= 0 || encode(k, public_key);
}

enum { N, E, D, P, Q, D_MOD_P, D_MOD_Q, Q_INVERSE, RSA_NUMBERS };
#define PUBLIC_NUMBERS 2

static int import_rsa(keys *k, EVP_PKEY **key, BIGNUM *const *numbers, size_t count) {
    static const char *const names[RSA_NUMBERS] = {
        OSSL_PKEY_PARAM_RSA_N,         OSSL_PKEY_PARAM_RSA_E,
        OSSL_PKEY_PARAM_RSA_D,         OSSL_PKEY_PARAM_RSA_FACTOR1,
        OSSL_PKEY_PARAM_RSA_FACTOR2,   OSSL_PKEY_PARAM_RSA_EXPONENT1,
        OSSL_PKEY_PARAM_RSA_EXPONENT2, OSSL_PKEY_PARAM_RSA_COEFFICIENT1};
    OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
    int good = builder != NULL;
    for (size_t i = 0; i < count; i++) {
        good = good && OSSL_PARAM_BLD_push_BN(builder, names[i], numbers[i]);
    }
    OSSL_PARAM *parameters = good ? OSSL_PARAM_BLD_to_param(builder) : NULL;
    const int parts = count == RSA_NUMBERS ? EVP_PKEY_KEYPAIR : EVP_PKEY_PUBLIC_KEY;
    forget(key);
    good = parameters && EVP_PKEY_fromdata(k->importer, key, parts, parameters) > 0;
    OSSL_PARAM_free(parameters);
    OSSL_PARAM_BLD_free(builder);
    return !good;
}

int keys_from_primes(keys *k, uint8_t *public_key, const uint8_t *p, const uint8_t *q) {
    BN_CTX *pool = BN_CTX_new();
    if (!pool) {
        return -1;
    }
    BN_CTX_start(pool);
    BIGNUM *v[RSA_NUMBERS];
    for (size_t i = 0; i < RSA_NUMBERS; i++) {
        v[i] = BN_CTX_get(pool);
    }
    BIGNUM *below_p = BN_CTX_get(pool), *below_q = BN_CTX_get(pool), *phi = BN_CTX_get(pool);
    const int half = (int)k->public_bytes / 2;
    const int good =
        phi && BN_bin2bn(p, half, v[P]) && BN_bin2bn(q, half, v[Q]) && BN_set_word(v[E], RSA_F4) &&
        BN_mul(v[N], v[P], v[Q], pool) && BN_sub(below_p, v[P], BN_value_one()) &&
        BN_sub(below_q, v[Q], BN_value_one()) && BN_mul(phi, below_p, below_q, pool) &&
        BN_mod_inverse(v[D], v[E], phi, pool) && BN_mod(v[D_MOD_P], v[D], below_p, pool) &&
        BN_mod(v[D_MOD_Q], v[D], below_q, pool) && BN_mod_inverse(v[Q_INVERSE], v[Q], v[P], pool) &&
        !import_rsa(k, &k->own, v, RSA_NUMBERS) && !encode(k, public_key);
    BN_CTX_end(pool);
    BN_CTX_free(pool);
    return !good;
}

int keys_load(keys *k, const uint8_t *public_key) {
    if (!k->rsa_bits) {
        return EVP_PKEY_set1_encoded_public_key(k->peer, public_key, k->public_bytes) <= 0;
    }
    BIGNUM *v[PUBLIC_NUMBERS] = {BN_bin2bn(public_key, (int)k->public_bytes, NULL), BN_new()};
    const int status =
        !v[N] || !v[E] || !BN_set_word(v[E], RSA_F4) || import_rsa(k, &k->peer, v, PUBLIC_NUMBERS);
    BN_free(v[N]);
    BN_free(v[E]);
    return status;
}
