/* wolfSSL's ML-DSA with a key object that is kept, and that holds the matrix and the vectors. */
#define WC_MLDSA_CACHE_MATRIX_A
#define WC_MLDSA_CACHE_PRIV_VECTORS
#define WC_MLDSA_CACHE_PUB_VECTORS
#define WC_MLDSA_FIXED_ARRAY
/* These are not among its public functions, yet both copies define them. */
#define mldsa_get_oid_sum prepared_get_oid_sum
#define wc_mldsa_encode_w1_32 prepared_encode_w1_32
#define wc_mldsa_encode_w1_88 prepared_encode_w1_88
#include "wolfssl_mldsa.h"

EXPORT size_t MLDSA(sign_key_size)(void) {
    return sizeof(wc_MlDsaKey);
}

EXPORT size_t MLDSA(verify_key_size)(void) {
    return sizeof(wc_MlDsaKey);
}

EXPORT int MLDSA(prepare_sign)(wc_MlDsaKey *key, const uint8_t *sk) {
    return -load_sk(key, sk);
}

EXPORT int MLDSA(prepare_verify)(wc_MlDsaKey *key, const uint8_t *pk) {
    return -load_pk(key, pk);
}

EXPORT int MLDSA(sign_prepared)(uint8_t *signature, size_t *signature_length, MESSAGE,
                                wc_MlDsaKey *key, const uint8_t *rnd) {
    return -sign(signature, signature_length, m, m_length, ctx, ctx_length, key, rnd);
}

EXPORT int MLDSA(verify_prepared)(const uint8_t *signature, size_t signature_length, MESSAGE,
                                  wc_MlDsaKey *key) {
    return -verify(signature, signature_length, m, m_length, ctx, ctx_length, key);
}
