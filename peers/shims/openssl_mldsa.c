/* OpenSSL's ML-DSA. */
#define FAMILY "ML-DSA-"
#include "openssl_keys.h"

#define BY_SET(small, middle, large) (PEER_SET == 44 ? small : PEER_SET == 65 ? middle : large)
#define PK_BYTES BY_SET(1312, 1952, 2592)
#define SK_BYTES BY_SET(2560, 4032, 4896)
#define SIGNATURE_BYTES BY_SET(2420, 3309, 4627)
#define CONTEXT BYTES(OSSL_SIGNATURE_PARAM_CONTEXT_STRING, ctx, ctx_length)

static EVP_SIGNATURE *algorithm;

/* Runs after start(). */
__attribute__((constructor(102))) static void look_up(void) {
    algorithm = EVP_SIGNATURE_fetch(library, ALGORITHM(PEER_SET), NULL);
}

EXPORT int MLDSA(keygen)(uint8_t *pk, uint8_t *sk, const uint8_t *xi) {
    return generate(OSSL_PKEY_PARAM_ML_DSA_SEED, xi, 32, pk, PK_BYTES, sk, SK_BYTES);
}

EXPORT int MLDSA(sign)(uint8_t *signature, size_t *signature_length, MESSAGE, const uint8_t *sk,
                       const uint8_t *rnd) {
    OSSL_PARAM given[] = {CONTEXT, BYTES(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, rnd, 32),
                          OSSL_PARAM_END};
    *signature_length = SIGNATURE_BYTES;
    EVP_PKEY *key = import(EVP_PKEY_KEYPAIR, OSSL_PKEY_PARAM_PRIV_KEY, sk, SK_BYTES);
    EVP_PKEY_CTX *context = key ? EVP_PKEY_CTX_new_from_pkey(library, key, NULL) : NULL;
    int succeeded = context && EVP_PKEY_sign_message_init(context, algorithm, given) > 0 &&
                    EVP_PKEY_sign(context, signature, signature_length, m, m_length) > 0;
    return finish(succeeded, key, context);
}

EXPORT int MLDSA(verify)(const uint8_t *signature, size_t signature_length, MESSAGE,
                         const uint8_t *pk) {
    OSSL_PARAM given[] = {CONTEXT, OSSL_PARAM_END};
    EVP_PKEY *key = import(EVP_PKEY_PUBLIC_KEY, OSSL_PKEY_PARAM_PUB_KEY, pk, PK_BYTES);
    EVP_PKEY_CTX *context = key ? EVP_PKEY_CTX_new_from_pkey(library, key, NULL) : NULL;
    int succeeded = context && EVP_PKEY_verify_message_init(context, algorithm, given) > 0 &&
                    EVP_PKEY_verify(context, signature, signature_length, m, m_length) > 0;
    return finish(succeeded, key, context);
}

SIZE_AND_RELEASE(MLDSA(sign_key_size), MLDSA(release_sign))
SIZE_AND_RELEASE(MLDSA(verify_key_size), MLDSA(release_verify))

EXPORT int MLDSA(prepare_sign)(kept_key *kept, const uint8_t *sk) {
    EVP_PKEY *key = import(EVP_PKEY_KEYPAIR, OSSL_PKEY_PARAM_PRIV_KEY, sk, SK_BYTES);
    return end_preparation(
        keep(kept, key) && EVP_PKEY_sign_message_init(kept->context, algorithm, NULL) > 0, kept);
}

EXPORT int MLDSA(prepare_verify)(kept_key *kept, const uint8_t *pk) {
    EVP_PKEY *key = import(EVP_PKEY_PUBLIC_KEY, OSSL_PKEY_PARAM_PUB_KEY, pk, PK_BYTES);
    return end_preparation(
        keep(kept, key) && EVP_PKEY_verify_message_init(kept->context, algorithm, NULL) > 0, kept);
}

EXPORT int MLDSA(sign_prepared)(uint8_t *signature, size_t *signature_length, MESSAGE,
                                kept_key *kept, const uint8_t *rnd) {
    OSSL_PARAM given[] = {CONTEXT, BYTES(OSSL_SIGNATURE_PARAM_TEST_ENTROPY, rnd, 32),
                          OSSL_PARAM_END};
    *signature_length = SIGNATURE_BYTES;
    int succeeded = EVP_PKEY_CTX_set_params(kept->context, given) > 0 &&
                    EVP_PKEY_sign(kept->context, signature, signature_length, m, m_length) > 0;
    return succeeded - 1;
}

EXPORT int MLDSA(verify_prepared)(const uint8_t *signature, size_t signature_length, MESSAGE,
                                  kept_key *kept) {
    OSSL_PARAM given[] = {CONTEXT, OSSL_PARAM_END};
    int succeeded = EVP_PKEY_CTX_set_params(kept->context, given) > 0 &&
                    EVP_PKEY_verify(kept->context, signature, signature_length, m, m_length) > 0;
    return succeeded - 1;
}
