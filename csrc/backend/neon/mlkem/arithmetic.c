/* Products in the NTT domain, sums and reduction. */
#include "simd.h"
#include "twiddles.h"

/* Eight sums of 32 bits. */
typedef struct {
    int32x4_t low, high;
} sums;

INLINE sums products(vector a, vector b) {
    return (sums){vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)};
}

INLINE sums plus_products(sums s, vector a, vector b) {
    return (sums){vmlal_s16(s.low, vget_low_s16(a), vget_low_s16(b)), vmlal_high_s16(s.high, a, b)};
}

INLINE sums minus_products(sums s, vector a, vector b) {
    return (sums){vmlsl_s16(s.low, vget_low_s16(a), vget_low_s16(b)), vmlsl_high_s16(s.high, a, b)};
}

/* s * 2^-16 mod q, of magnitude at most |s| / 2^16 + q / 2. */
INLINE vector montgomery_reduce(sums s, vector q, vector q_inverse) {
    const vector low = vuzp1q_s16((vector)s.low, (vector)s.high);
    s = minus_products(s, wrapping_product(low, q_inverse), q);
    return vuzp2q_s16((vector)s.low, (vector)s.high);
}

/* Algorithm 12 on eight pairs, in registers i and i + 1. The k terms add up in 32 bits, so that
 * gamma multiplies only once. A sum is below 8 * DECODED_BOUND * NTT_BOUND, which reduces to less
 * than 11,000. */
INLINE void multiply_pairs(poly *product, const poly *a, const poly *b, size_t i, vector gamma,
                           bool negated, vector q, vector q_inverse) {
    vector a0 = load(a, i), a1 = load(a, i + 1), b0 = load(b, i), b1 = load(b, i + 1);
    sums top = products(a1, b1), even = products(a0, b0);
    sums odd = plus_products(products(a0, b1), a1, b0);
    UNROLL for (size_t j = 1; j < MLKEM_K; j++) {
        a0 = load(&a[j], i), a1 = load(&a[j], i + 1), b0 = load(&b[j], i), b1 = load(&b[j], i + 1);
        top = plus_products(top, a1, b1);
        even = plus_products(even, a0, b0);
        odd = plus_products(plus_products(odd, a0, b1), a1, b0);
    }
    const vector reduced = montgomery_reduce(top, q, q_inverse);
    even = negated ? minus_products(even, reduced, gamma) : plus_products(even, reduced, gamma);
    store(product, i, montgomery_reduce(even, q, q_inverse));
    store(product, i + 1, montgomery_reduce(odd, q, q_inverse));
}

void poly_basemul(poly *restrict product, const poly *a, const poly b[MLKEM_K], size_t rows) {
    ASSERT_BELOW(a, rows * MLKEM_K, DECODED_BOUND);
    ASSERT_BELOW(b, MLKEM_K, NTT_BOUND);
    const vector q = splat(MLKEM_Q), q_inverse = splat(MLKEM_Q_INVERSE);
    for (size_t row = 0; row < rows; row++) {
        ROLLED for (size_t group = 0; group < GROUPS; group++) {
            const vector gamma = vld1q_s16(gammas[group]);
            EACH (half, 2) {
                multiply_pairs(&product[row], &a[MLKEM_K * row], b, 4 * group + 2 * half, gamma,
                               half == 1, q, q_inverse);
            }
        }
    }
    ASSERT_BELOW(product, rows, LAZY_BOUND);
}

void poly_to_montgomery(poly *f) {
    enum { FACTOR = (1 << 16) % MLKEM_Q - MLKEM_Q };
    const multiplier w = {splat(FACTOR), splat((FACTOR * (1 << 15) - MLKEM_Q / 2) / MLKEM_Q),
                          WHOLE_ROW};
    const vector q = splat(MLKEM_Q);
    EACH (i, REGISTERS)
        store(f, i, times(load(f, i), w, q));
    ASSERT_BELOW(f, 1, MLKEM_Q);
}

/* |x| < q after shrinking, and as unsigned numbers the negative one of x and x + q loses. */
INLINE vector reduce(vector x, vector q) {
    x = shrink(x, q);
    return (vector)vminq_u16((uint16x8_t)x, (uint16x8_t)(x + q));
}

void poly_reduce(poly *f) {
    const vector q = splat(MLKEM_Q);
    EACH (i, REGISTERS)
        store(f, i, reduce(load(f, i), q));
    ASSERT_REDUCED(f);
}

void poly_add(poly *restrict f, const poly *g) {
    EACH (i, REGISTERS)
        store(f, i, load(f, i) + load(g, i));
}

void poly_add_reduce(poly *restrict f, const poly *g) {
    const vector q = splat(MLKEM_Q);
    EACH (i, REGISTERS)
        store(f, i, reduce(load(f, i) + load(g, i), q));
    ASSERT_REDUCED(f);
}

void poly_sub_reduce(poly *restrict f, const poly *g) {
    const vector q = splat(MLKEM_Q);
    EACH (i, REGISTERS)
        store(f, i, reduce(load(f, i) - load(g, i), q));
    ASSERT_REDUCED(f);
}

bool poly_is_reduced(const poly *f) {
    vector largest[4];
    EACH (i, REGISTERS)
        largest[i % 4] = i < 4 ? load(f, i) : vmaxq_s16(largest[i % 4], load(f, i));
    return vmaxvq_s16(vmaxq_s16(vmaxq_s16(largest[0], largest[1]),
                                vmaxq_s16(largest[2], largest[3]))) < MLKEM_Q;
}
