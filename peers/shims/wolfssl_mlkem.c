/* wolfSSL's ML-KEM from and to bytes. Each call has a key object of its own, on the stack. */
#include "wolfssl_mlkem.h"

static int finish(int failed, MlKemKey *key) {
    wc_MlKemKey_Free(key);
    return -failed;
}

EXPORT int MLKEM(keygen)(uint8_t *ek, uint8_t *dk, const uint8_t *d_and_z) {
    MlKemKey key;
    int failed = start(&key) || wc_MlKemKey_MakeKeyWithRandom(&key, d_and_z, 64) ||
                 wc_MlKemKey_EncodePrivateKey(&key, dk, BYTES(PRIVATE_KEY));
    /* dk ends with ek, H(ek) and z. Copying is quicker than encoding ek again. */
    memcpy(ek, dk + BYTES(PRIVATE_KEY) - 64 - BYTES(PUBLIC_KEY), BYTES(PUBLIC_KEY));
    return finish(failed, &key);
}

EXPORT int MLKEM(encaps)(uint8_t *c, uint8_t *secret, const uint8_t *ek, const uint8_t *m) {
    MlKemKey key;
    return finish(load_ek(&key, ek) || encaps(c, secret, &key, m), &key);
}

EXPORT int MLKEM(decaps)(uint8_t *secret, const uint8_t *c, const uint8_t *dk) {
    MlKemKey key;
    return finish(load_dk(&key, dk) || decaps(secret, c, &key), &key);
}
