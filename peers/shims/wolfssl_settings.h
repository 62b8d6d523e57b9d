/* wolfSSL's user_settings.h: wolfCrypt alone, with its x86-64 assembly. */
#define WOLFCRYPT_ONLY
#define WOLFSSL_X86_64_BUILD
#define USE_INTEL_SPEEDUP
#define WOLFSSL_SHA3
#define WOLFSSL_SHAKE128
#define WOLFSSL_SHAKE256
#define WOLFSSL_MLDSA_NO_ASN1
#define WC_NO_RNG
#define NO_RSA
#define NO_DH
#define NO_DSA
/* It calls malloc itself, with no hook between. */
#define NO_WOLFSSL_MEMORY

/* A key object has room for the largest parameter set that is built, and all of it is wiped. */
#if PEER_SET != 512
#define WOLFSSL_NO_ML_KEM_512
#endif
#if PEER_SET != 768
#define WOLFSSL_NO_ML_KEM_768
#endif
#if PEER_SET != 1024
#define WOLFSSL_NO_ML_KEM_1024
#endif
#if PEER_SET != 44
#define WOLFSSL_NO_ML_DSA_44
#endif
#if PEER_SET != 65
#define WOLFSSL_NO_ML_DSA_65
#endif
#if PEER_SET != 87
#define WOLFSSL_NO_ML_DSA_87
#endif
