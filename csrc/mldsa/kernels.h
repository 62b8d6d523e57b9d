/* What a back end supplies for ML-DSA's arithmetic. Every back end works between these ranges.
 *
 * Order. All polynomials, in the NTT domain too, are in the standard's order.
 *
 * Time. A kernel may branch on or index by its data only where it says that they are public.
 *
 * Memory. Byte strings have exactly the stated length and any alignment. An output overlaps no
 * input, unless it is the same parameter. */
#ifndef MLDSA_KERNELS_H
#define MLDSA_KERNELS_H

#include <stdbool.h>

#include "bounds.h"
#include "fips202/sponge.h"
#include "mldsa/params.h"

typedef struct {
    _Alignas(64) int32_t coeffs[MLDSA_N];
} poly;

/* All bounds are exclusive. Each of the NTT's eight layers adds at most a little over q. */
#define NTT_BOUND (10 * MLDSA_Q)
/* So tight that a value below q / 4 - 1 in magnitude can only come out as itself. */
#define INVERSE_BOUND (3 * (MLDSA_Q / 4) + 2)

/* ---- Arithmetic ---- */

/* NTT (Algorithm 41), with no final reduction. In: |x| < q. Out: |x| < NTT_BOUND. */
void poly_ntt(poly *f);

/* NTT^-1 (Algorithm 42), times 2^32. In: |x| < q. Out: |x| < INVERSE_BOUND. */
void poly_invntt(poly *f);

/* product[i] = 2^-32 * sum over j < columns of a[columns * i + j] * b[j], for each i < rows.
 * `columns` is 1, l or l + 1. In: |b| < NTT_BOUND; |a| < q, but < NTT_BOUND in one column, so that
 * a sum is below 170 q^2. Out: |x| < q. */
void poly_dot(poly *product, const poly *a, const poly *b, size_t columns, size_t rows);

void poly_zero(poly *f);

/* f += g, unreduced. */
void poly_add(poly *f, const poly *g);

/* Whether any |x| >= bound. In: |x| < q. */
bool poly_exceeds(const poly *f, int32_t bound);

/* ---- Products with the challenge, which is public ---- */

/* X^position or its negative. */
typedef struct {
    uint8_t position, negative;
} term;

/* The e for which a term is X^e, given that X^n = -1: position + n * negative, in one load. */
static inline size_t exponent_of(term t) {
    uint16_t little_endian;
    memcpy(&little_endian, &t, sizeof t);
    return little_endian;
}

/* The one place to spare is scratch for the sampler. */
typedef struct {
    term terms[MLDSA_TAU + 1];
} challenge;

/* A polynomial of s1 or s2, laid out for these products. */
typedef struct {
    _Alignas(64) uint8_t bytes[5 * MLDSA_N / 2];
} rotations;

/* Lays out sign * s, where `sign` is 1 or -1. In: |x| <= eta. A damaged key may have more; its
 * products are then wrong, but below 512 in magnitude and the same in every back end. */
void poly_rotations(rotations *table, const poly *s, int sign);

/* f += c * s, exactly. */
void poly_add_product(poly *f, const challenge *c, const rotations *s);

/* ---- Rounding (section 7.4). r stands for r mod q. In: |r| < q. ---- */

/* Algorithm 35. */
void poly_power2round(poly *r1, poly *r0, const poly *r);

/* Algorithm 36. */
void poly_decompose(poly *r1, poly *r0, const poly *r);

/* Algorithm 39, where decompose gave r1, and r0 has since moved to |r0| < 2 gamma2: h is 1 just
 * where r1 is no longer the high bits. Returns the number of ones. */
unsigned poly_make_hint(poly *h, const poly *r0, const poly *r1);

/* Algorithm 40. h is 0 or 1. */
void poly_use_hint(poly *r1, const poly *r, const poly *h);

/* Writes the positions of the ones in a public h, and returns how many. It may overwrite up to
 * POSITIONS_SLACK bytes after them. */
#define POSITIONS_SLACK 8
size_t poly_hint_positions(uint8_t *positions, const poly *h);

/* ---- Sampling: each takes one block, appends to `count` < n values, and returns the count. ----
 */

/* The loop of RejNTTPoly (Algorithm 30), on public bytes. It stops at n. Out: [0, q). */
size_t sample_uniform(poly *f, size_t count, const keccak_block *block);

/* A block has 272 candidates, rounded up here to whole cache lines. */
#define BOUNDED_CAPACITY (MLDSA_N + 288)

/* The loop of RejBoundedPoly (Algorithm 31). Which half-bytes it rejects says nothing about the
 * others, and is declared public. Past n it may stop or go on. Out: |x| <= eta. */
size_t sample_bounded(int16_t accepted[BOUNDED_CAPACITY], size_t count, const keccak_block *block);

/* `narrow` is aligned as a poly is. */
void poly_widen(poly *f, const int16_t narrow[MLDSA_N]);

/* ---- Packing (Algorithms 16 to 19). What is packed is in the range that its name implies. ---- */

void poly_pack_eta(uint8_t bytes[PACKED_BYTES(ETA_BITS)], const poly *s);
void poly_pack_t1(uint8_t bytes[PACKED_BYTES(T1_BITS)], const poly *t1);
void poly_pack_t0(uint8_t bytes[PACKED_BYTES(MLDSA_D)], const poly *t0);
void poly_pack_z(uint8_t bytes[PACKED_BYTES(Z_BITS)], const poly *z);
void poly_pack_w1(uint8_t bytes[PACKED_BYTES(W1_BITS)], const poly *w1);

void poly_unpack_eta(poly *s, const uint8_t bytes[PACKED_BYTES(ETA_BITS)]);
/* Gives t1 * 2^d. */
void poly_unpack_t1(poly *t1, const uint8_t bytes[PACKED_BYTES(T1_BITS)]);
void poly_unpack_t0(poly *t0, const uint8_t bytes[PACKED_BYTES(MLDSA_D)]);
void poly_unpack_z(poly *z, const uint8_t bytes[PACKED_BYTES(Z_BITS)]);
void poly_unpack_w1(poly *w1, const uint8_t bytes[PACKED_BYTES(W1_BITS)]);

#endif
