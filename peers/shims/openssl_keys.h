/* OpenSSL's API works on key objects, so a call from bytes makes one, and a prepared key keeps one.
 * Define FAMILY first. */
#include <openssl/core_names.h>
#include <openssl/evp.h>
#include <openssl/provider.h>

#include "peer.h"

#define TEXT(set) #set
#define ALGORITHM(set) FAMILY TEXT(set)
#define BYTES(name, data, length) OSSL_PARAM_octet_string(name, (void *)(data), length)

static OSSL_LIB_CTX *library;
/* The algorithm, looked up once. It holds no key. */
static EVP_PKEY_CTX *importer;

/* A context of our own, so that the system's configuration plays no part. By default, each import
 * of an ML-KEM private key would add an encapsulation and a decapsulation as a pairwise test. */
__attribute__((constructor(101))) static void start(void) {
    OSSL_PARAM settings[] = {OSSL_PARAM_utf8_string("ml-kem.import_pct_type", "none", 4),
                             OSSL_PARAM_END};
    OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, NULL);
    library = OSSL_LIB_CTX_new();
    OSSL_PROVIDER_load_ex(library, "default", settings);
    importer = EVP_PKEY_CTX_new_from_name(library, ALGORITHM(PEER_SET), NULL);
    EVP_PKEY_fromdata_init(importer);
}

/* NULL if OpenSSL refuses the key. */
static EVP_PKEY *import(int selection, const char *part, const uint8_t *bytes, size_t length) {
    OSSL_PARAM parts[] = {BYTES(part, bytes, length), OSSL_PARAM_END};
    EVP_PKEY *key = NULL;
    return EVP_PKEY_fromdata(importer, &key, selection, parts) > 0 ? key : NULL;
}

static int finish(int succeeded, EVP_PKEY *key, EVP_PKEY_CTX *context) {
    EVP_PKEY_CTX_free(context);
    EVP_PKEY_free(key);
    return succeeded ? 0 : -1;
}

/* A prepared key: a key object, and a context for one operation on it. */
typedef struct {
    EVP_PKEY *key;
    EVP_PKEY_CTX *context;
} kept_key;

/* Returns whether it has both. */
static int keep(kept_key *kept, EVP_PKEY *key) {
    *kept = (kept_key){key, key ? EVP_PKEY_CTX_new_from_pkey(library, key, NULL) : NULL};
    return kept->context != NULL;
}

static int end_preparation(int succeeded, kept_key *kept) {
    return succeeded ? 0 : finish(0, kept->key, kept->context);
}

#define SIZE_AND_RELEASE(size, release)                                                            \
    EXPORT size_t size(void) {                                                                     \
        return sizeof(kept_key);                                                                   \
    }                                                                                              \
    EXPORT void release(kept_key *kept) {                                                          \
        finish(1, kept->key, kept->context);                                                       \
    }

static int generate(const char *seed_name, const uint8_t *seed, size_t seed_bytes, uint8_t *pk,
                    size_t pk_bytes, uint8_t *sk, size_t sk_bytes) {
    OSSL_PARAM parts[] = {BYTES(OSSL_PKEY_PARAM_PUB_KEY, pk, pk_bytes),
                          BYTES(OSSL_PKEY_PARAM_PRIV_KEY, sk, sk_bytes), OSSL_PARAM_END};
    EVP_PKEY *key = import(EVP_PKEY_KEYPAIR, seed_name, seed, seed_bytes);
    return finish(key && EVP_PKEY_get_params(key, parts) > 0, key, NULL);
}
