/* Lamport's one-time signature of a 32-bit digest, with a hash that is no hash: a toy, which shows
 * the form that a manifest needs, and protects nothing. */
#include <stddef.h>
#include <stdint.h>

#define CRYPTO_ALGNAME "Toy-Lamport"
#define CRYPTO_PUBLICKEYBYTES 512
#define CRYPTO_SECRETKEYBYTES 512
#define CRYPTO_BYTES 256

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk);
int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk);
