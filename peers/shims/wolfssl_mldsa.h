/* A private copy of wolfSSL's ML-DSA. Its functions return 0 on success. */
#include "wolfssl_private.h"

#include <wolfcrypt/src/wc_mldsa.c>

#include "peer.h"

#define BYTES(what) IN_SET(WC_MLDSA_, _##what##_SIZE)

static int start(wc_MlDsaKey *key) {
    return wc_MlDsaKey_Init(key, NULL, INVALID_DEVID) ||
           wc_MlDsaKey_SetParams(key, IN_SET(WC_ML_DSA_, ));
}

static int load_sk(wc_MlDsaKey *key, const uint8_t *sk) {
    return start(key) || wc_MlDsaKey_ImportPrivRaw(key, sk, BYTES(KEY));
}

static int load_pk(wc_MlDsaKey *key, const uint8_t *pk) {
    return start(key) || wc_MlDsaKey_ImportPubRaw(key, pk, BYTES(PUB_KEY));
}

/* wolfSSL takes the context's length as a byte, so a longer one must be refused here. */
static int sign(uint8_t *signature, size_t *signature_length, MESSAGE, wc_MlDsaKey *key,
                const uint8_t *rnd) {
    word32 length = BYTES(SIG);
    *signature_length = length;
    return ctx_length > LONGEST_CONTEXT ||
           wc_MlDsaKey_SignCtxWithSeed(key, ctx, (byte)ctx_length, signature, &length, m,
                                       (word32)m_length, rnd);
}

static int verify(const uint8_t *signature, size_t signature_length, MESSAGE, wc_MlDsaKey *key) {
    int is_valid = 0;
    return ctx_length > LONGEST_CONTEXT ||
           wc_MlDsaKey_VerifyCtx(key, signature, (word32)signature_length, ctx, (byte)ctx_length, m,
                                 (word32)m_length, &is_valid) ||
           !is_valid;
}
