/* wolfSSL's ML-KEM with a key object that is kept, and that holds the matrix. */
#define WOLFSSL_MLKEM_CACHE_A
#define wc_mlkem_opt_blocker prepared_opt_blocker
#include "wolfssl_mlkem.h"

/* wolfSSL keeps the matrix only of a key that it generated. This does so for a decoded one. */
static int keep_matrix(MlKemKey *key) {
    key->flags |= MLKEM_FLAG_A_SET;
    mlkem_prf_init(&key->prf);
    return mlkem_gen_matrix(&key->prf, key->a, IN_SET(WC_ML_KEM_, _K), key->pubSeed, 0);
}

EXPORT size_t MLKEM(encaps_key_size)(void) {
    return sizeof(MlKemKey);
}

EXPORT size_t MLKEM(decaps_key_size)(void) {
    return sizeof(MlKemKey);
}

EXPORT int MLKEM(prepare_encaps)(MlKemKey *key, const uint8_t *ek) {
    return -(load_ek(key, ek) || keep_matrix(key));
}

EXPORT int MLKEM(prepare_decaps)(MlKemKey *key, const uint8_t *dk) {
    return -(load_dk(key, dk) || keep_matrix(key));
}

EXPORT int MLKEM(encaps_prepared)(uint8_t *c, uint8_t *secret, MlKemKey *key, const uint8_t *m) {
    return encaps(c, secret, key, m);
}

EXPORT int MLKEM(decaps_prepared)(uint8_t *secret, const uint8_t *c, MlKemKey *key) {
    return decaps(secret, c, key);
}
