/* ML-DSA.Sign_internal (FIPS 204, Algorithm 7).
 *
 * An attempt's commitment hash and challenge are a chain of 8 or 10 permutations. Later attempts
 * depend on nothing that it gives, so their masks are expanded in the lanes beside it. With lanes
 * to spare, two attempts commit and hash together. They are still judged in the standard's order.
 *
 * Declared public: the c~ of each attempt that is judged, which test rejects it and in which
 * polynomial, and the signature once it has passed them all. */
#include "declassify.h"
#include "mldsa/message.h"
#include "mldsa/sampling.h"
#include "pqbench.h"
#include "wipe.h"

/* How many attempts go together. A second is wasted whenever the first succeeds, and pays only in
 * lanes that would be idle. */
#if KECCAK_LANES >= 8 && !defined(PQB_UNSCHEDULED)
#define TOGETHER 2
#else
#define TOGETHER 1
#endif
/* Enough to keep every lane busy. */
#define MASKS_AHEAD (2 * TOGETHER)
#define MASKS (MASKS_AHEAD + TOGETHER)
/* The counter kappa has 16 bits. Only a damaged key can use them up. */
#define MOST_ATTEMPTS (65536 / (2 * MLDSA_L) * 2)

/* A prepared key: all that signing derives from the key alone. */
typedef struct {
    poly a[MLDSA_K * MLDSA_L], t0[MLDSA_K]; /* in the NTT domain */
    rotations s1[MLDSA_L], minus_s2[MLDSA_K];
    uint8_t seeds[SK_S]; /* rho || K || tr */
} signing_key;

typedef struct {
    poly w0[MLDSA_K];
    uint8_t packed_w1[MLDSA_K * PACKED_BYTES(W1_BITS)];
    const mask_sampler *mask;
    challenge_seed seed;
} attempt;

/* All but the matrix. */
static void decode_key(signing_key *key, const uint8_t *sk) {
    poly s;
    memcpy(key->seeds, sk, sizeof key->seeds);
    for (size_t j = 0; j < MLDSA_L; j++) {
        poly_unpack_eta(&s, sk + SK_S + j * PACKED_BYTES(ETA_BITS));
        poly_rotations(&key->s1[j], &s, 1);
    }
    for (size_t i = 0; i < MLDSA_K; i++) {
        poly_unpack_eta(&s, sk + SK_S + (MLDSA_L + i) * PACKED_BYTES(ETA_BITS));
        poly_rotations(&key->minus_s2[i], &s, -1);
        poly_unpack_t0(&key->t0[i], sk + SK_T0 + i * PACKED_BYTES(MLDSA_D));
        poly_ntt(&key->t0[i]);
    }
    WIPE(s);
}

/* w = A y, as its high and low bits. Two rows of A serve all attempts while in the cache. */
static void commit(attempt attempts[TOGETHER], const signing_key *key) {
    poly y[TOGETHER][MLDSA_L], w[2], w1;
    for (size_t n = 0; n < TOGETHER; n++) {
        for (size_t j = 0; j < MLDSA_L; j++) {
            poly_unpack_z(&y[n][j], attempts[n].mask->packed[j]);
            poly_ntt(&y[n][j]);
        }
    }
    for (size_t first = 0; first < MLDSA_K; first += 2) {
        for (size_t n = 0; n < TOGETHER; n++) {
            attempt *x = &attempts[n];
            poly_dot(w, &key->a[MLDSA_L * first], y[n], MLDSA_L, 2);
            for (size_t i = first; i < first + 2; i++) {
                poly_invntt(&w[i - first]);
                poly_decompose(&w1, &x->w0[i], &w[i - first]);
                poly_pack_w1(x->packed_w1 + i * PACKED_BYTES(W1_BITS), &w1);
            }
        }
    }
    WIPE(y);
    WIPE(w);
    WIPE(w1);
}

/* c~ = H(mu || w1), and then the bytes of the challenge. */
static void hash_commitments(schedule *lanes, attempt attempts[TOGETHER], const uint8_t *mu) {
    hash_job jobs[TOGETHER];
    for (size_t n = 0; n < TOGETHER; n++) {
        attempt *x = &attempts[n];
        hash_queue(lanes, &jobs[n], SHAKE256, x->seed.c_tilde, C_TILDE_BYTES, mu, WIDE_BYTES,
                   x->packed_w1, sizeof x->packed_w1, sizeof x->packed_w1);
    }
    for (size_t n = 0; n < TOGETHER; n++) {
        hash_await(lanes, &jobs[n]);
        challenge_queue(lanes, &jobs[n], &attempts[n].seed);
    }
    for (size_t n = 0; n < TOGETHER; n++)
        hash_await(lanes, &jobs[n]);
}

static bool rejected(bool verdict) {
    DECLASSIFY(&verdict, sizeof verdict);
    return verdict;
}

/* HintBitPack (Algorithm 20), of at most omega ones. */
static void pack_hints(uint8_t bytes[HINT_BYTES], const poly h[MLDSA_K]) {
    uint8_t positions[MLDSA_OMEGA + POSITIONS_SLACK] = {0};
    size_t count = 0;
    for (size_t i = 0; i < MLDSA_K; i++) {
        count += poly_hint_positions(positions + count, &h[i]);
        bytes[MLDSA_OMEGA + i] = (uint8_t)count;
    }
    memset(positions + count, 0, POSITIONS_SLACK);
    memcpy(bytes, positions, MLDSA_OMEGA);
}

/* The hints, where x->w0 has become w0 - c s2. False if the attempt is rejected. */
static bool make_hints(poly h[MLDSA_K], attempt *x, const signing_key *key, const challenge *c) {
    poly c_hat, product, w1;
    unsigned ones = 0;
    challenge_to_poly(&c_hat, c, 1);
    poly_ntt(&c_hat);
    for (size_t i = 0; i < MLDSA_K; i++) {
        poly_dot(&product, &key->t0[i], &c_hat, 1, 1);
        poly_invntt(&product); /* exact, as c t0 is far below q / 4 */
        if (rejected(poly_exceeds(&product, MLDSA_GAMMA2)))
            return false;
        poly_add(&x->w0[i], &product);
        poly_unpack_w1(&w1, x->packed_w1 + i * PACKED_BYTES(W1_BITS));
        ones += poly_make_hint(&h[i], &x->w0[i], &w1);
    }
    return !rejected(ones > MLDSA_OMEGA);
}

/* The rest of an attempt, with the test that fails most often first. Writes the signature only if
 * all tests pass. w0 - c s2 is the standard's r0 whenever either of the two passes its test. z and
 * h are workspace. */
static bool respond(uint8_t *signature, attempt *x, const signing_key *key, poly z[MLDSA_L],
                    poly h[MLDSA_K]) {
    challenge c;
    DECLASSIFY(&x->seed, sizeof x->seed);
    sample_in_ball(&c, &x->seed);
    for (size_t i = 0; i < MLDSA_K; i++) {
        poly_add_product(&x->w0[i], &c, &key->minus_s2[i]);
        if (rejected(poly_exceeds(&x->w0[i], MLDSA_GAMMA2 - MLDSA_BETA)))
            return false;
    }
    for (size_t j = 0; j < MLDSA_L; j++) {
        poly_unpack_z(&z[j], x->mask->packed[j]);
        poly_add_product(&z[j], &c, &key->s1[j]);
        if (rejected(poly_exceeds(&z[j], MLDSA_GAMMA1 - MLDSA_BETA)))
            return false;
    }
    if (!make_hints(h, x, key, &c))
        return false;

    DECLASSIFY(h, MLDSA_K * sizeof *h);
    memcpy(signature, x->seed.c_tilde, C_TILDE_BYTES);
    for (size_t j = 0; j < MLDSA_L; j++)
        poly_pack_z(signature + C_TILDE_BYTES + j * PACKED_BYTES(Z_BITS), &z[j]);
    pack_hints(signature + SIGNATURE_H, h);
    return true;
}

static void queue_masks(schedule *lanes, mask_sampler masks[MASKS], const uint8_t *seed,
                        unsigned first, unsigned count) {
    for (unsigned number = first; number < first + count; number++) {
        mask_prepare(&masks[number % MASKS], seed, number * MLDSA_L);
        streams_queue(lanes, &masks[number % MASKS].streams, MLDSA_L);
    }
}

/* `matrix` has the streams that are still to fill the key's matrix, or is NULL. */
static int sign(uint8_t *signature, message *m, const signing_key *key, const uint8_t *rnd,
                stream_set *matrix) {
    uint8_t key_rnd[2 * SEED_BYTES], mu[WIDE_BYTES], seed[WIDE_BYTES];
    attempt attempts[TOGETHER];
    poly z[MLDSA_L], h[MLDSA_K];
    schedule lanes;
    hash_job job;
    mask_sampler masks[MASKS];

    schedule_open(&lanes);
    if (matrix)
        streams_queue(&lanes, matrix, MLDSA_K * MLDSA_L);
    memcpy(m->prefix, key->seeds + SK_TR, WIDE_BYTES);
    message_hash(&lanes, mu, m);
    memcpy(key_rnd, key->seeds + SK_KEY, SEED_BYTES);
    memcpy(key_rnd + SEED_BYTES, rnd, SEED_BYTES);
    hash_queue(&lanes, &job, SHAKE256, seed, WIDE_BYTES, key_rnd, sizeof key_rnd, mu, WIDE_BYTES,
               WIDE_BYTES);
    hash_await(&lanes, &job);
    queue_masks(&lanes, masks, seed, 0, MASKS_AHEAD);
    if (matrix)
        streams_await(&lanes, matrix, MLDSA_K * MLDSA_L);

    bool is_signed = false;
    for (unsigned first = 0; !is_signed && first < MOST_ATTEMPTS; first += TOGETHER) {
        for (unsigned n = 0; n < TOGETHER; n++) {
            mask_sampler *mask = &masks[(first + n) % MASKS];
            streams_await(&lanes, &mask->streams, MLDSA_L);
            attempts[n].mask = mask;
        }
        commit(attempts, key);
        queue_masks(&lanes, masks, seed, first + MASKS_AHEAD, TOGETHER);
        hash_commitments(&lanes, attempts, mu);
        for (unsigned n = 0; !is_signed && n < TOGETHER; n++)
            is_signed = respond(signature, &attempts[n], key, z, h);
    }
    WIPE(key_rnd);
    WIPE(seed);
    WIPE(attempts);
    WIPE(z);
    WIPE(h);
    WIPE(lanes);
    WIPE(job);
    WIPE(masks);
    return is_signed ? 0 : -1;
}

static int sign_from_bytes(uint8_t *signature, message *m, const uint8_t *sk, const uint8_t *rnd) {
    signing_key key;
    matrix_sampler matrix;
    decode_key(&key, sk);
    matrix_prepare(&matrix, key.a, MLDSA_L, sk);
    const int status = sign(signature, m, &key, rnd, &matrix.streams);
    WIPE(key.t0);
    WIPE(key.s1);
    WIPE(key.minus_s2);
    WIPE(key.seeds);
    return status;
}

int pqb_mldsa_sign(uint8_t *signature, size_t *signature_length, const uint8_t *m, size_t m_length,
                   const uint8_t *ctx, size_t ctx_length, const uint8_t *sk, const uint8_t *rnd) {
    message whole;
    if (!message_in_context(&whole, m, m_length, ctx, ctx_length))
        return -1;
    *signature_length = SIGNATURE_BYTES;
    return sign_from_bytes(signature, &whole, sk, rnd);
}

int pqb_mldsa_sign_internal(uint8_t *signature, const uint8_t *m, size_t m_length,
                            const uint8_t *sk, const uint8_t *rnd) {
    message whole;
    message_whole(&whole, m, m_length);
    return sign_from_bytes(signature, &whole, sk, rnd);
}

size_t pqb_mldsa_sign_key_size(void) {
    return sizeof(signing_key);
}

int pqb_mldsa_prepare_sign(void *prepared, const uint8_t *sk) {
    signing_key *key = prepared;
    matrix_sampler matrix;
    decode_key(key, sk);
    matrix_prepare(&matrix, key->a, MLDSA_L, sk);
    streams_run(&matrix.streams);
    return 0;
}

int pqb_mldsa_sign_prepared(uint8_t *signature, size_t *signature_length, const uint8_t *m,
                            size_t m_length, const uint8_t *ctx, size_t ctx_length,
                            const void *prepared, const uint8_t *rnd) {
    message whole;
    if (!message_in_context(&whole, m, m_length, ctx, ctx_length))
        return -1;
    *signature_length = SIGNATURE_BYTES;
    return sign(signature, &whole, prepared, rnd, NULL);
}
