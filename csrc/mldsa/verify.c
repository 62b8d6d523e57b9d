/* ML-DSA.Verify_internal (FIPS 204, Algorithm 8), in which everything is public. The matrix is
 * expanded beside the hash of the key, and each row of w1 is hashed while the next is made. */
#include "mldsa/message.h"
#include "mldsa/sampling.h"
#include "pqbench.h"

/* With t1 * 2^d as one more column of A, and -c under z, w comes out of one product. */
#define COLUMNS (MLDSA_L + 1)

/* A prepared key: all that verification derives from the key alone. */
typedef struct {
    poly a_t1[MLDSA_K * COLUMNS]; /* in the NTT domain */
    uint8_t tr[WIDE_BYTES];
} verifying_key;

/* A key on its way from bytes. */
typedef struct {
    verifying_key *key;
    const uint8_t *pk;
    hash_job tr;
    matrix_sampler matrix;
} key_decoder;

static void queue_key(schedule *lanes, key_decoder *d) {
    hash_queue(lanes, &d->tr, SHAKE256, d->key->tr, WIDE_BYTES, NULL, 0, d->pk, PK_BYTES, PK_BYTES);
    matrix_prepare(&d->matrix, d->key->a_t1, COLUMNS, d->pk);
    streams_queue(lanes, &d->matrix.streams, MLDSA_K * MLDSA_L);
}

static void await_row(schedule *lanes, key_decoder *d, unsigned i) {
    poly *t1 = &d->key->a_t1[COLUMNS * i + MLDSA_L];
    streams_await(lanes, &d->matrix.streams, MLDSA_L * (i + 1));
    poly_unpack_t1(t1, d->pk + SEED_BYTES + i * PACKED_BYTES(T1_BITS));
    poly_ntt(t1);
}

/* The checks of HintBitUnpack (Algorithm 21), which leave one encoding for each hint. */
static bool hints_are_well_formed(const uint8_t bytes[HINT_BYTES]) {
    size_t start = 0;
    for (size_t i = 0; i < MLDSA_K; i++) {
        const size_t end = bytes[MLDSA_OMEGA + i];
        if (end < start || end > MLDSA_OMEGA)
            return false;
        for (size_t j = start + 1; j < end; j++)
            if (bytes[j - 1] >= bytes[j])
                return false;
        start = end;
    }
    for (; start < MLDSA_OMEGA; start++)
        if (bytes[start] != 0)
            return false;
    return true;
}

static void unpack_hint(poly *h, const uint8_t bytes[HINT_BYTES], size_t row) {
    poly_zero(h);
    for (size_t j = row > 0 ? bytes[MLDSA_OMEGA + row - 1] : 0; j < bytes[MLDSA_OMEGA + row]; j++)
        h->coeffs[bytes[j]] = 1;
}

/* z in the NTT domain. False if it is too long. */
static bool decode_response(poly z[MLDSA_L], const uint8_t *signature) {
    for (size_t j = 0; j < MLDSA_L; j++) {
        poly_unpack_z(&z[j], signature + C_TILDE_BYTES + j * PACKED_BYTES(Z_BITS));
        if (poly_exceeds(&z[j], MLDSA_GAMMA1 - MLDSA_BETA))
            return false;
        poly_ntt(&z[j]);
    }
    return true;
}

/* The key is either `prepared` or still to come from `decoder`; the other is NULL. */
static int verify(const uint8_t *signature, size_t length, message *m,
                  const verifying_key *prepared, key_decoder *decoder) {
    const verifying_key *key = decoder ? decoder->key : prepared;
    uint8_t mu[WIDE_BYTES], c_tilde[C_TILDE_BYTES], packed[MLDSA_K * PACKED_BYTES(W1_BITS)];
    poly z_c[COLUMNS], w, h, w1;
    schedule lanes;
    hash_job job;
    challenge_seed seed;
    challenge c;

    if (length != SIGNATURE_BYTES || !hints_are_well_formed(signature + SIGNATURE_H) ||
        !decode_response(z_c, signature))
        return -1;

    schedule_open(&lanes);
    memcpy(seed.c_tilde, signature, C_TILDE_BYTES);
    challenge_queue(&lanes, &job, &seed);
    if (decoder) {
        queue_key(&lanes, decoder);
        hash_await(&lanes, &decoder->tr);
    }
    memcpy(m->prefix, key->tr, WIDE_BYTES);
    message_hash(&lanes, mu, m);
    hash_await(&lanes, &job);
    sample_in_ball(&c, &seed);
    challenge_to_poly(&z_c[MLDSA_L], &c, -1);
    poly_ntt(&z_c[MLDSA_L]);

    hash_queue(&lanes, &job, SHAKE256, c_tilde, C_TILDE_BYTES, mu, WIDE_BYTES, packed,
               sizeof packed, 0);
    for (unsigned i = 0; i < MLDSA_K; i++) {
        if (decoder)
            await_row(&lanes, decoder, i);
        unpack_hint(&h, signature + SIGNATURE_H, i);
        poly_dot(&w, &key->a_t1[COLUMNS * i], z_c, COLUMNS, 1);
        poly_invntt(&w);
        poly_use_hint(&w1, &w, &h);
        poly_pack_w1(packed + i * PACKED_BYTES(W1_BITS), &w1);
        hash_supply(&job, PACKED_BYTES(W1_BITS));
    }
    hash_await(&lanes, &job);
    return memcmp(c_tilde, signature, C_TILDE_BYTES) == 0 ? 0 : -1;
}

static int verify_from_bytes(const uint8_t *signature, size_t length, message *m,
                             const uint8_t *pk) {
    verifying_key key;
    key_decoder decoder;
    decoder.key = &key;
    decoder.pk = pk;
    return verify(signature, length, m, NULL, &decoder);
}

int pqb_mldsa_verify(const uint8_t *signature, size_t signature_length, const uint8_t *m,
                     size_t m_length, const uint8_t *ctx, size_t ctx_length, const uint8_t *pk) {
    message whole;
    if (!message_in_context(&whole, m, m_length, ctx, ctx_length))
        return -1;
    return verify_from_bytes(signature, signature_length, &whole, pk);
}

int pqb_mldsa_verify_internal(const uint8_t *signature, size_t signature_length, const uint8_t *m,
                              size_t m_length, const uint8_t *pk) {
    message whole;
    message_whole(&whole, m, m_length);
    return verify_from_bytes(signature, signature_length, &whole, pk);
}

size_t pqb_mldsa_verify_key_size(void) {
    return sizeof(verifying_key);
}

int pqb_mldsa_prepare_verify(void *prepared, const uint8_t *pk) {
    schedule lanes;
    key_decoder decoder;
    decoder.key = prepared;
    decoder.pk = pk;
    schedule_open(&lanes);
    queue_key(&lanes, &decoder);
    for (unsigned i = 0; i < MLDSA_K; i++)
        await_row(&lanes, &decoder, i);
    hash_await(&lanes, &decoder.tr);
    return 0;
}

int pqb_mldsa_verify_prepared(const uint8_t *signature, size_t signature_length, const uint8_t *m,
                              size_t m_length, const uint8_t *ctx, size_t ctx_length,
                              const void *prepared) {
    message whole;
    if (!message_in_context(&whole, m, m_length, ctx, ctx_length))
        return -1;
    return verify(signature, signature_length, &whole, prepared, NULL);
}
