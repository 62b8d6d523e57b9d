/* OpenSSL's ML-KEM. */
#define FAMILY "ML-KEM-"
#include "openssl_keys.h"

#define K (PEER_SET / 256)
#define EK_BYTES (384 * K + 32)
#define DK_BYTES (768 * K + 96)
#define C_BYTES (K == 4 ? 1568 : 320 * K + 128)

EXPORT int MLKEM(keygen)(uint8_t *ek, uint8_t *dk, const uint8_t *d_and_z) {
    return generate(OSSL_PKEY_PARAM_ML_KEM_SEED, d_and_z, 64, ek, EK_BYTES, dk, DK_BYTES);
}

EXPORT int MLKEM(encaps)(uint8_t *c, uint8_t *secret, const uint8_t *ek, const uint8_t *m) {
    OSSL_PARAM randomness[] = {BYTES(OSSL_KEM_PARAM_IKME, m, 32), OSSL_PARAM_END};
    size_t c_bytes = C_BYTES, secret_bytes = 32;
    EVP_PKEY *key = import(EVP_PKEY_PUBLIC_KEY, OSSL_PKEY_PARAM_PUB_KEY, ek, EK_BYTES);
    EVP_PKEY_CTX *context = key ? EVP_PKEY_CTX_new_from_pkey(library, key, NULL) : NULL;
    int succeeded = context && EVP_PKEY_encapsulate_init(context, randomness) > 0 &&
                    EVP_PKEY_encapsulate(context, c, &c_bytes, secret, &secret_bytes) > 0;
    return finish(succeeded, key, context);
}

EXPORT int MLKEM(decaps)(uint8_t *secret, const uint8_t *c, const uint8_t *dk) {
    size_t secret_bytes = 32;
    EVP_PKEY *key = import(EVP_PKEY_KEYPAIR, OSSL_PKEY_PARAM_PRIV_KEY, dk, DK_BYTES);
    EVP_PKEY_CTX *context = key ? EVP_PKEY_CTX_new_from_pkey(library, key, NULL) : NULL;
    int succeeded = context && EVP_PKEY_decapsulate_init(context, NULL) > 0 &&
                    EVP_PKEY_decapsulate(context, secret, &secret_bytes, c, C_BYTES) > 0;
    return finish(succeeded, key, context);
}

SIZE_AND_RELEASE(MLKEM(encaps_key_size), MLKEM(release_encaps))
SIZE_AND_RELEASE(MLKEM(decaps_key_size), MLKEM(release_decaps))

EXPORT int MLKEM(prepare_encaps)(kept_key *kept, const uint8_t *ek) {
    EVP_PKEY *key = import(EVP_PKEY_PUBLIC_KEY, OSSL_PKEY_PARAM_PUB_KEY, ek, EK_BYTES);
    return end_preparation(keep(kept, key) && EVP_PKEY_encapsulate_init(kept->context, NULL) > 0,
                           kept);
}

EXPORT int MLKEM(prepare_decaps)(kept_key *kept, const uint8_t *dk) {
    EVP_PKEY *key = import(EVP_PKEY_KEYPAIR, OSSL_PKEY_PARAM_PRIV_KEY, dk, DK_BYTES);
    return end_preparation(keep(kept, key) && EVP_PKEY_decapsulate_init(kept->context, NULL) > 0,
                           kept);
}

EXPORT int MLKEM(encaps_prepared)(uint8_t *c, uint8_t *secret, kept_key *kept, const uint8_t *m) {
    OSSL_PARAM randomness[] = {BYTES(OSSL_KEM_PARAM_IKME, m, 32), OSSL_PARAM_END};
    size_t c_bytes = C_BYTES, secret_bytes = 32;
    int succeeded = EVP_PKEY_CTX_set_params(kept->context, randomness) > 0 &&
                    EVP_PKEY_encapsulate(kept->context, c, &c_bytes, secret, &secret_bytes) > 0;
    return succeeded - 1;
}

EXPORT int MLKEM(decaps_prepared)(uint8_t *secret, const uint8_t *c, kept_key *kept) {
    size_t secret_bytes = 32;
    return (EVP_PKEY_decapsulate(kept->context, secret, &secret_bytes, c, C_BYTES) > 0) - 1;
}
