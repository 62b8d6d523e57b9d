/* The whole scheme, with good, damaged and arbitrary inputs. */
#include <stdlib.h>

#include "pqbench.h"
#include "support.h"

#define TRIALS 12

typedef struct {
    uint8_t *pk, *sk, *m, *ctx, *signature;
    size_t m_length, ctx_length;
} signed_message;

/* A copy, with the original gone: a prepared key points at neither itself nor its bytes. */
static void *prepared_from(int (*prepare)(void *, const uint8_t *), size_t size, const uint8_t *key,
                           size_t key_length) {
    uint8_t *bytes = malloc(key_length);
    void *first = aligned_alloc(64, size), *copy = aligned_alloc(64, size);
    CHECK(prepare(first, memcpy(bytes, key, key_length)) == 0);
    memcpy(copy, first, size);
    free(first);
    free(bytes);
    return copy;
}

/* From bytes and with a prepared key, which must agree. */
static int sign(signed_message *x) {
    const uint8_t *rnd = new_bytes(SEED_BYTES);
    uint8_t *again = new_bytes(SIGNATURE_BYTES);
    void *key = prepared_from(pqb_mldsa_prepare_sign, pqb_mldsa_sign_key_size(), x->sk, SK_BYTES);
    size_t lengths[2] = {0};
    const int status = pqb_mldsa_sign(x->signature, &lengths[0], x->m, x->m_length, x->ctx,
                                      x->ctx_length, x->sk, rnd);
    CHECK(status == pqb_mldsa_sign_prepared(again, &lengths[1], x->m, x->m_length, x->ctx,
                                            x->ctx_length, key, rnd));
    free(key);
    if (status == 0) {
        CHECK(lengths[0] == SIGNATURE_BYTES && lengths[1] == SIGNATURE_BYTES);
        CHECK(memcmp(x->signature, again, SIGNATURE_BYTES) == 0);
    }
    return status;
}

/* Likewise. */
static bool verifies_at_length(signed_message x, size_t length) {
    void *key =
        prepared_from(pqb_mldsa_prepare_verify, pqb_mldsa_verify_key_size(), x.pk, PK_BYTES);
    const int status =
        pqb_mldsa_verify(x.signature, length, x.m, x.m_length, x.ctx, x.ctx_length, x.pk);
    CHECK(status == 0 || status == -1);
    CHECK(status == pqb_mldsa_verify_prepared(x.signature, length, x.m, x.m_length, x.ctx,
                                              x.ctx_length, key));
    free(key);
    return status == 0;
}

static bool verifies(signed_message x) {
    return verifies_at_length(x, SIGNATURE_BYTES);
}

/* Lengths on both sides of a word's end and of a block's. */
static signed_message new_signed(void) {
    signed_message x;
    x.m_length = random_below(random_below(2) ? 8 : 400);
    x.ctx_length = random_below(3) ? random_below(80) : MOST_CONTEXT_BYTES;
    x.m = new_bytes(x.m_length);
    x.ctx = new_bytes(x.ctx_length);
    x.pk = new_bytes(PK_BYTES);
    x.sk = new_bytes(SK_BYTES);
    x.signature = new_bytes(SIGNATURE_BYTES);
    CHECK(pqb_mldsa_keygen(x.pk, x.sk, new_bytes(SEED_BYTES)) == 0);
    CHECK(sign(&x) == 0 && verifies(x));
    record_bytes(x.sk, SK_BYTES);
    record_bytes(x.signature, SIGNATURE_BYTES);
    return x;
}

static void check_refused_with(signed_message x, uint8_t *byte, unsigned value) {
    const uint8_t before = *byte;
    *byte = (uint8_t)value;
    CHECK(verifies(x) == (*byte == before));
    *byte = before;
}

static void damage(signed_message x) {
    uint8_t *hints = x.signature + SIGNATURE_H;
    uint8_t *const places[] = {&x.signature[random_below(C_TILDE_BYTES)],
                               &x.signature[random_below(SIGNATURE_H)],
                               &x.pk[random_below(PK_BYTES)],
                               &hints[random_below(MLDSA_OMEGA)],
                               &hints[MLDSA_OMEGA - 1],
                               &hints[MLDSA_OMEGA + random_below(MLDSA_K)]};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++)
        check_refused_with(x, places[i], *places[i] ^ 1u << random_below(8));
    check_refused_with(x, &hints[HINT_BYTES - 1], 255);
    for (size_t length = SIGNATURE_BYTES - 1; length <= SIGNATURE_BYTES + 1; length += 2) {
        x.signature = new_bytes(length);
        CHECK(!verifies_at_length(x, length));
    }
}

/* Swapped or repeated positions name the same hint, and must still be refused. */
static void reorder_hints(signed_message x) {
    uint8_t *hints = x.signature + SIGNATURE_H, *counts = hints + MLDSA_OMEGA;
    if (counts[0] < 2 || counts[MLDSA_K - 1] == MLDSA_OMEGA)
        return;
    const uint8_t first = hints[0];
    hints[0] = hints[1];
    hints[1] = first;
    CHECK(!verifies(x));
    hints[1] = hints[0];
    hints[0] = first;
    memmove(hints + 1, hints, MLDSA_OMEGA - 1);
    for (size_t i = 0; i < MLDSA_K; i++)
        counts[i]++;
    CHECK(!verifies(x));
}

/* No key may take a kernel out of its range. */
static void arbitrary_keys(signed_message x) {
    memset(x.pk, 0xff, PK_BYTES);
    CHECK(!verifies(x));
    x.sk = new_bytes(SK_BYTES);
    CHECK(sign(&x) == 0);
    record_bytes(x.signature, SIGNATURE_BYTES);
    x.ctx = new_bytes(x.ctx_length = MOST_CONTEXT_BYTES + 1);
    CHECK(sign(&x) == -1 && !verifies(x));
}

void test_scheme(void) {
    for (int trial = 0; trial < TRIALS; trial++) {
        damage(new_signed());
        reorder_hints(new_signed());
        arbitrary_keys(new_signed());
        release_all();
    }
    print_record("dsa");
}
