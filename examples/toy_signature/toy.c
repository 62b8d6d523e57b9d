#include <string.h>

#include "api.h"

#define WORD 8
#define DIGEST_BITS 32

int randombytes(uint8_t *out, size_t length);

/* FNV-1a. */
static uint64_t hash(const uint8_t *bytes, size_t length) {
    uint64_t state = 0xcbf29ce484222325;
    while (length--)
        state = (state ^ *bytes++) * 0x100000001b3;
    return state;
}

/* Where a key has the word for one bit of a digest. */
static size_t place(uint64_t digest, size_t bit) {
    return WORD * (2 * bit + (digest >> bit & 1));
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, CRYPTO_SECRETKEYBYTES);
    for (size_t at = 0; at < CRYPTO_SECRETKEYBYTES; at += WORD) {
        const uint64_t image = hash(sk + at, WORD);
        memcpy(pk + at, &image, WORD);
    }
    return 0;
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    const uint64_t digest = hash(m, mlen);
    for (size_t bit = 0; bit < DIGEST_BITS; bit++)
        memcpy(sig + WORD * bit, sk + place(digest, bit), WORD);
    *siglen = CRYPTO_BYTES;
    return 0;
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    const uint64_t digest = hash(m, mlen);
    int wrong = siglen != CRYPTO_BYTES;
    for (size_t bit = 0; bit < DIGEST_BITS && !wrong; bit++) {
        const uint64_t image = hash(sig + WORD * bit, WORD);
        wrong = memcmp(&image, pk + place(digest, bit), WORD) != 0;
    }
    return -wrong;
}
