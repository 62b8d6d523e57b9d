/* What a back end supplies for ML-KEM's arithmetic. Every back end works between these ranges.
 *
 * Order. Ordinary polynomials are in the standard's order. In the NTT domain the order is private
 * to the back end: only poly_import_ntt, poly_frombytes and poly_tobytes cross that border.
 *
 * Time. Only sample_uniform and poly_is_reduced, whose inputs are public, may branch on or index by
 * their data.
 *
 * Memory. Byte strings have exactly the stated length and any alignment. An output overlaps no
 * input, unless it is the same parameter. */
#ifndef MLKEM_KERNELS_H
#define MLKEM_KERNELS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "bounds.h"
#include "fips202/sponge.h"
#include "mlkem/params.h"

typedef struct {
    _Alignas(64) int16_t coeffs[MLKEM_N];
} poly;

/* All bounds are exclusive. */
#define DECODED_BOUND 4096
/* A layer takes a bound B to at most B + q/2 + Bq/2^16; seven take q to just under 5.5q. */
#define NTT_BOUND (11 * MLKEM_Q / 2)
/* Two values within this bound add up without overflow. */
#define LAZY_BOUND (1 << 14)

/* ---- Arithmetic ---- */

/* The transforms take `count` polynomials, so that a back end may interleave them. */

/* NTT (Algorithm 9), with no final reduction. In: |x| < q. Out: |x| < NTT_BOUND. */
void poly_ntt(poly *f, size_t count);

/* NTT^-1 (Algorithm 10), times 2^16. In and out: |x| < LAZY_BOUND. */
void poly_invntt(poly *f, size_t count);

/* product[i] = 2^-16 * sum over j < k of a[k * i + j] * b[j] (Algorithm 11), for each i < rows,
 * with no final reduction. Taking all rows at once lets a back end multiply b by its twiddles once.
 * In: |a| < DECODED_BOUND, |b| < NTT_BOUND. Out: |x| < LAZY_BOUND. */
void poly_basemul(poly *product, const poly *a, const poly b[MLKEM_K], size_t rows);

/* Multiplies by 2^16. In: anything. Out: |x| < q. */
void poly_to_montgomery(poly *f);

/* In: anything. Out: [0, q). */
void poly_reduce(poly *f);

/* f += g, unreduced: the sums must fit in 16 bits. */
void poly_add(poly *f, const poly *g);

/* f += g and f -= g, likewise, and then poly_reduce. */
void poly_add_reduce(poly *f, const poly *g);
void poly_sub_reduce(poly *f, const poly *g);

/* Whether every coefficient is below q. In: [0, DECODED_BOUND). */
bool poly_is_reduced(const poly *f);

/* ---- Sampling ---- */

#define UNIFORM_BLOCK_BYTES SHAKE128_RATE
/* A block has 112 candidates, rounded up here to whole cache lines. */
#define UNIFORM_CAPACITY (MLKEM_N + 128)

/* The loop of SampleNTT (Algorithm 7) over one block. Appends to the `count` < n values already in
 * `accepted` and returns the new count. Once that reaches n it may stop or go on, and whatever
 * lies past the count is scratch. Out: [0, q). */
size_t sample_uniform(int16_t accepted[UNIFORM_CAPACITY], size_t count, const keccak_block *block);

/* Copies NTT-domain coefficients from the standard's order into the back end's. `standard` is
 * aligned as a poly is. */
void poly_import_ntt(poly *f, const int16_t standard[MLKEM_N]);

/* SamplePolyCBD (Algorithm 8), from 64 * eta bytes, for eta 2 or 3. Out: |x| <= eta. */
void poly_cbd(poly *f, const uint8_t *bytes, unsigned eta);

/* ---- Encoding (Algorithms 5 and 6) and compression (equations 4.7 and 4.8) ---- */

/* ByteEncode12 of an NTT-domain polynomial. In: [0, q). */
void poly_tobytes(uint8_t bytes[POLY_BYTES], const poly *f);

/* ByteDecode12 into the NTT domain, congruent but not reduced. Out: [0, DECODED_BOUND). */
void poly_frombytes(poly *f, const uint8_t bytes[POLY_BYTES]);

/* Compress and encode, at 1, dv and du bits. In: [0, q). */
void poly_tomsg(uint8_t m[SEED_BYTES], const poly *f);
void poly_compress_dv(uint8_t bytes[ENCODED_BYTES(MLKEM_DV)], const poly *f);
void poly_compress_du(uint8_t bytes[ENCODED_BYTES(MLKEM_DU)], const poly *f);

/* Decode and decompress, likewise. Out: [0, q). */
void poly_frommsg(poly *f, const uint8_t m[SEED_BYTES]);
void poly_decompress_dv(poly *f, const uint8_t bytes[ENCODED_BYTES(MLKEM_DV)]);
void poly_decompress_du(poly *f, const uint8_t bytes[ENCODED_BYTES(MLKEM_DU)]);

#define ASSERT_REDUCED(f) ASSERT_RANGE(f, 1, 0, MLKEM_Q)

#endif
