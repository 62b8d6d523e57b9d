/* The whole scheme, with good, damaged and non-canonical inputs. */
#include "pqbench.h"
#include "support.h"

/* Enough that, even with four entries, several matrices need a fourth SHAKE block. */
#define TRIALS 150

typedef struct {
    uint8_t *ek, *dk, *m, *c, *secret;
} exchange;

static exchange new_exchange(void) {
    exchange x;
    x.ek = new_bytes(EK_BYTES);
    x.dk = new_bytes(DK_BYTES);
    x.m = new_bytes(SEED_BYTES);
    x.c = new_bytes(CIPHERTEXT_BYTES);
    x.secret = new_bytes(SEED_BYTES);
    CHECK(pqb_mlkem_keygen(x.ek, x.dk, new_bytes(2 * SEED_BYTES)) == 0);
    CHECK(pqb_mlkem_encaps_checked(x.c, x.secret, x.ek, x.m) == 0);
    record_bytes(x.dk, DK_BYTES);
    record_bytes(x.c, CIPHERTEXT_BYTES);
    record_bytes(x.secret, SEED_BYTES);
    return x;
}

static void flip_a_bit(uint8_t *bytes, uint32_t length) {
    const uint32_t bit = random_below(8 * length);
    bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
}

static void round_trip(exchange x) {
    uint8_t *secret = new_bytes(SEED_BYTES);
    CHECK(pqb_mlkem_decaps_checked(secret, x.c, x.dk) == 0);
    CHECK(memcmp(secret, x.secret, SEED_BYTES) == 0);
}

static void damaged_ciphertext(exchange x) {
    uint8_t z_c[SEED_BYTES + CIPHERTEXT_BYTES], rejection[SEED_BYTES];
    flip_a_bit(x.c, CIPHERTEXT_BYTES);
    memcpy(z_c, x.dk + DK_BYTES - SEED_BYTES, SEED_BYTES);
    memcpy(z_c + SEED_BYTES, x.c, CIPHERTEXT_BYTES);
    sponge_hash(SHAKE256, rejection, SEED_BYTES, z_c, sizeof z_c);
    CHECK(pqb_mlkem_decaps(x.secret, x.c, x.dk) == 0);
    CHECK(memcmp(x.secret, rejection, SEED_BYTES) == 0);
}

static void damaged_dk(exchange x) {
    flip_a_bit(x.dk + VECTOR_BYTES, EK_BYTES + SEED_BYTES);
    CHECK(pqb_mlkem_decaps_checked(x.secret, x.c, x.dk) == -1);
    CHECK(pqb_mlkem_prepare_decaps(new_aligned(pqb_mlkem_decaps_key_size()), x.dk) == -1);
}

static void set_coefficient(uint8_t *ek, uint32_t index, uint32_t value) {
    for (uint32_t i = 0, bit = 12 * index; i < 12; i++, bit++)
        ek[bit / 8] = (uint8_t)((ek[bit / 8] & ~(1u << bit % 8)) | (value >> i & 1) << bit % 8);
}

/* The check refuses x + q; without it, x + q encrypts just as x does. */
static void non_canonical_ek(exchange x) {
    const uint32_t index = random_below(MLKEM_K * MLKEM_N);
    const uint32_t value = random_below(2) * (4095 - MLKEM_Q);
    uint8_t *r = new_bytes(SEED_BYTES), *c = new_bytes(CIPHERTEXT_BYTES);
    set_coefficient(x.ek, index, value);
    pqb_mlkem_indcpa_enc(c, x.m, x.ek, r);
    set_coefficient(x.ek, index, value + MLKEM_Q);
    pqb_mlkem_indcpa_enc(x.c, x.m, x.ek, r);
    CHECK(memcmp(c, x.c, CIPHERTEXT_BYTES) == 0);
    CHECK(pqb_mlkem_encaps_checked(c, x.secret, x.ek, x.m) == -1);
    CHECK(pqb_mlkem_prepare_encaps(new_aligned(pqb_mlkem_encaps_key_size()), x.ek) == -1);
}

/* All ones, then anything: no key or ciphertext may take a kernel out of its range. */
static void arbitrary_bytes(exchange x) {
    uint8_t *dk = new_bytes(DK_BYTES), *c = new_bytes(CIPHERTEXT_BYTES);
    if (random_below(4) == 0) {
        memset(dk, 0xff, DK_BYTES);
        memset(c, 0xff, CIPHERTEXT_BYTES);
    }
    CHECK(pqb_mlkem_decaps(x.secret, c, dk) == 0);
    pqb_mlkem_indcpa_dec(x.m, c, dk);
    memcpy(x.ek, dk, EK_BYTES);
    CHECK(pqb_mlkem_encaps(c, x.secret, x.ek, x.m) == 0);
    record_bytes(c, CIPHERTEXT_BYTES);
}

/* Prepares a copy of the key, moves the result and spoils both, so that no pointer can serve. */
static const void *prepared_from(int (*prepare)(void *, const uint8_t *), size_t size,
                                 const uint8_t *key, size_t key_length) {
    uint8_t *copy = memcpy(new_bytes(key_length), key, key_length);
    void *first = new_aligned(size);
    CHECK(prepare(first, copy) == 0);
    const void *moved = memcpy(new_aligned(size), first, size);
    memset(first, 0xff, size);
    memset(copy, 0xff, key_length);
    return moved;
}

/* Each key serves twice: for an accepted ciphertext, and for a rejected one. */
static void prepared_keys(exchange x) {
    const void *ek =
        prepared_from(pqb_mlkem_prepare_encaps, pqb_mlkem_encaps_key_size(), x.ek, EK_BYTES);
    const void *dk =
        prepared_from(pqb_mlkem_prepare_decaps, pqb_mlkem_decaps_key_size(), x.dk, DK_BYTES);
    for (int damaged = 0; damaged < 2; damaged++) {
        uint8_t *c = new_bytes(CIPHERTEXT_BYTES), *secret = new_bytes(SEED_BYTES);
        CHECK(pqb_mlkem_encaps_prepared(c, secret, ek, x.m) == 0);
        CHECK(memcmp(c, x.c, CIPHERTEXT_BYTES) == 0 && memcmp(secret, x.secret, SEED_BYTES) == 0);
        if (damaged)
            flip_a_bit(c, CIPHERTEXT_BYTES);
        uint8_t *from_prepared = new_bytes(SEED_BYTES);
        CHECK(pqb_mlkem_decaps_prepared(from_prepared, c, dk) == 0);
        CHECK(pqb_mlkem_decaps(secret, c, x.dk) == 0);
        CHECK(memcmp(from_prepared, secret, SEED_BYTES) == 0);
    }
}

static void pke_round_trip(exchange x) {
    uint8_t *dk_pke = new_bytes(VECTOR_BYTES), *m = new_bytes(SEED_BYTES);
    pqb_mlkem_indcpa_keygen(x.ek, dk_pke, new_bytes(SEED_BYTES));
    pqb_mlkem_indcpa_enc(x.c, x.m, x.ek, new_bytes(SEED_BYTES));
    pqb_mlkem_indcpa_dec(m, x.c, dk_pke);
    CHECK(memcmp(m, x.m, SEED_BYTES) == 0);
}

static void repeat(const char *name, void (*scenario)(exchange)) {
    for (int trial = 0; trial < TRIALS; trial++) {
        scenario(new_exchange());
        release_all();
    }
    print_record(name);
}

void test_scheme(void) {
    repeat("round_trip", round_trip);
    repeat("damaged_ciphertext", damaged_ciphertext);
    repeat("damaged_dk", damaged_dk);
    repeat("non_canonical_ek", non_canonical_ek);
    repeat("arbitrary_bytes", arbitrary_bytes);
    repeat("prepared_keys", prepared_keys);
    repeat("pke_round_trip", pke_round_trip);
}
