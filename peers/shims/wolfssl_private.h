/* Makes the public functions of the wolfSSL source that is included next private to this file.
 * Its caches are chosen at compile time, and slow a call from bytes. So a library holds a scheme
 * twice: without them, and with them for prepared keys. */
#include <wolfssl/wolfcrypt/libwolfssl_sources.h>

#include <wolfssl/wolfcrypt/cpuid.h>
#include <wolfssl/wolfcrypt/hash.h>
#include <wolfssl/wolfcrypt/memory.h>
#include <wolfssl/wolfcrypt/random.h>
#include <wolfssl/wolfcrypt/sha3.h>

#undef WOLFSSL_API
#define WOLFSSL_API static __attribute__((unused))
