/* The kernels that multiply s1 and s2 by the challenge, with no NTT. The file that includes this
 * first defines `chunk`, which is uint64_t or a vector of them, and add_bytes(f, bytes, count, x),
 * which adds x to each coefficient i of f, and bytes[n * j + i] for each j < count.
 *
 * The product with one term X^e is a rotation of s in which what wraps round changes its sign, and
 * so a window on the sequence s, -s, s. The product with c is the sum of tau such windows. With eta
 * added, a coefficient fits in half a byte; byte i of the table has elements i and i + n / 2 of the
 * sequence, so that a window is only n / 2 bytes long. */
#ifndef MLDSA_SPARSE_H
#define MLDSA_SPARSE_H

#include "mldsa/kernels.h"

#define HALF (MLDSA_N / 2)
#define WINDOW_CHUNKS (HALF / sizeof(chunk))
/* How many terms of at most 2 eta add up within half a byte. It divides tau. */
#define GROUP (15 / (2 * MLDSA_ETA))
/* How many parts the sum has, so that each stays within a byte. */
#define PARTS (2 * MLDSA_BETA / 256 + 1)

#define EACH_CHUNK(i) _Pragma("GCC unroll 16") for (size_t i = 0; i < WINDOW_CHUNKS; i++)

static inline uint8_t biased_pair(int8_t low, int8_t high) {
    return (uint8_t)(0x11 * MLDSA_ETA + low + 16 * high);
}

void poly_rotations(rotations *restrict table, const poly *s, int sign) {
    for (size_t i = 0; i < HALF; i++) {
        const int8_t a = (int8_t)s->coeffs[i], b = (int8_t)s->coeffs[HALF + i];
        const uint8_t first = biased_pair((int8_t)(sign * a), (int8_t)(sign * b));
        table->bytes[i] = table->bytes[4 * HALF + i] = first;
        table->bytes[HALF + i] = biased_pair((int8_t)(sign * b), (int8_t)(-sign * a));
        table->bytes[2 * HALF + i] = biased_pair((int8_t)(-sign * a), (int8_t)(-sign * b));
        table->bytes[3 * HALF + i] = biased_pair((int8_t)(-sign * b), (int8_t)(sign * a));
    }
}

static inline chunk window_chunk(const rotations *table, term t, size_t i) {
    const uint8_t *window = table->bytes + 2 * MLDSA_N - exponent_of(t);
    chunk x;
    memcpy(&x, window + i * sizeof x, sizeof x);
    return x;
}

/* A byte for each coefficient. The low halves are never picked out: their sum is what remains of
 * the sum of whole chunks. */
static inline void sum_windows(uint8_t sums[MLDSA_N], const rotations *table, const term *terms,
                               size_t count) {
    chunk whole[WINDOW_CHUNKS] = {0}, high[WINDOW_CHUNKS] = {0};
#pragma GCC unroll 4
    for (size_t first = 0; first < count; first += GROUP) {
        EACH_CHUNK(i) {
            chunk x = window_chunk(table, terms[first], i);
            for (size_t j = 1; j < GROUP; j++)
                x += window_chunk(table, terms[first + j], i);
            whole[i] += x;
            high[i] += x >> 4 & UINT64_C(0x0f0f0f0f0f0f0f0f);
        }
    }
    EACH_CHUNK(i) {
        const chunk low = whole[i] - (high[i] << 4), upper = high[i];
        memcpy(sums + i * sizeof low, &low, sizeof low);
        memcpy(sums + HALF + i * sizeof upper, &upper, sizeof upper);
    }
}

void poly_add_product(poly *restrict f, const challenge *c, const rotations *s) {
    _Alignas(64) uint8_t sums[PARTS * MLDSA_N];
#pragma GCC unroll 2
    for (size_t part = 0; part < PARTS; part++) {
        const size_t first = MLDSA_TAU * part / PARTS, end = MLDSA_TAU * (part + 1) / PARTS;
        sum_windows(sums + MLDSA_N * part, s, c->terms + first, end - first);
    }
    add_bytes(f, sums, PARTS, -MLDSA_BETA);
}

#endif
