/* A private copy of wolfSSL's ML-KEM. Its functions return 0 on success. */
#include "wolfssl_private.h"

#include <wolfcrypt/src/wc_mlkem.c>

#include "peer.h"

#define BYTES(what) IN_SET(WC_ML_KEM_, _##what##_SIZE)

static int start(MlKemKey *key) {
    return wc_MlKemKey_Init(key, IN_SET(WC_ML_KEM_, ), NULL, INVALID_DEVID);
}

/* Both make FIPS 203's check of the key. */
static int load_ek(MlKemKey *key, const uint8_t *ek) {
    return start(key) || wc_MlKemKey_DecodePublicKey(key, ek, BYTES(PUBLIC_KEY));
}

static int load_dk(MlKemKey *key, const uint8_t *dk) {
    return start(key) || wc_MlKemKey_DecodePrivateKey(key, dk, BYTES(PRIVATE_KEY));
}

static int encaps(uint8_t *c, uint8_t *secret, MlKemKey *key, const uint8_t *m) {
    return wc_MlKemKey_EncapsulateWithRandom(key, c, secret, m, 32);
}

static int decaps(uint8_t *secret, const uint8_t *c, MlKemKey *key) {
    return wc_MlKemKey_Decapsulate(key, secret, c, BYTES(CIPHER_TEXT));
}
