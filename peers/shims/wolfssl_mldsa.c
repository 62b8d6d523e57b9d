/* wolfSSL's ML-DSA from and to bytes. Each call has a key object of its own, on the stack. */
#include "wolfssl_mldsa.h"

static int finish(int failed, wc_MlDsaKey *key) {
    wc_MlDsaKey_Free(key);
    return -failed;
}

EXPORT int MLDSA(keygen)(uint8_t *pk, uint8_t *sk, const uint8_t *xi) {
    wc_MlDsaKey key;
    word32 pk_bytes = BYTES(PUB_KEY), sk_bytes = BYTES(KEY);
    int failed = start(&key) || wc_MlDsaKey_MakeKeyFromSeed(&key, xi) ||
                 wc_MlDsaKey_ExportKey(&key, sk, &sk_bytes, pk, &pk_bytes);
    return finish(failed, &key);
}

EXPORT int MLDSA(sign)(uint8_t *signature, size_t *signature_length, MESSAGE, const uint8_t *sk,
                       const uint8_t *rnd) {
    wc_MlDsaKey key;
    int failed = load_sk(&key, sk) ||
                 sign(signature, signature_length, m, m_length, ctx, ctx_length, &key, rnd);
    return finish(failed, &key);
}

EXPORT int MLDSA(verify)(const uint8_t *signature, size_t signature_length, MESSAGE,
                         const uint8_t *pk) {
    wc_MlDsaKey key;
    int failed = load_pk(&key, pk) ||
                 verify(signature, signature_length, m, m_length, ctx, ctx_length, &key);
    return finish(failed, &key);
}
