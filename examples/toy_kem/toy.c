/* A toy behind NIST's KEM API: Diffie-Hellman modulo a 61-bit prime, which anyone can break. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* pqbench supplies it. */
int randombytes(uint8_t *out, size_t length);

static const uint64_t PRIME = ((uint64_t)1 << 61) - 1, GENERATOR = 37;

static uint64_t power(uint64_t base, uint64_t exponent) {
    uint64_t result = 1;
    for (int bit = 63; bit >= 0; bit--) {
        result = (unsigned __int128)result * result % PRIME;
        if (exponent >> bit & 1)
            result = (unsigned __int128)result * base % PRIME;
    }
    return result;
}

static uint64_t load(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static void store(uint8_t *bytes, uint64_t word) {
    memcpy(bytes, &word, sizeof word);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, 8);
    store(pk, power(GENERATOR, load(sk)));
    return 0;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t ephemeral[8];
    crypto_kem_keypair(ct, ephemeral);
    store(ss, power(load(pk), load(ephemeral)));
    return 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    store(ss, power(load(ct), load(sk)));
    return 0;
}
