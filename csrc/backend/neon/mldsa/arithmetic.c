/* Products in the NTT domain, sums and norms. */
#include "simd.h"

/* Four sums of 64 bits. */
typedef struct {
    int64x2_t low, high;
} sums;

INLINE sums products(vector a, vector b) {
    return (sums){vmull_s32(vget_low_s32(a), vget_low_s32(b)), vmull_high_s32(a, b)};
}

INLINE sums plus_products(sums s, vector a, vector b) {
    return (sums){vmlal_s32(s.low, vget_low_s32(a), vget_low_s32(b)), vmlal_high_s32(s.high, a, b)};
}

/* s * 2^-32 mod q, of magnitude at most |s| / 2^32 + q / 2. */
INLINE vector montgomery_reduce(sums s, vector minus_q, vector q_inverse) {
    const vector low = vuzp1q_s32((vector)s.low, (vector)s.high);
    s = plus_products(s, wrapping_product(low, q_inverse), minus_q);
    return vuzp2q_s32((vector)s.low, (vector)s.high);
}

/* Terms add up in 64 bits and are reduced once. Two rows share each load of b. */
INLINE void dot(poly *restrict product, const poly *a, const poly *b, size_t columns, size_t rows) {
    const vector minus_q = splat(-MLDSA_Q), q_inverse = splat(MLDSA_Q_INVERSE);
    const size_t held = 4 / rows;
    ROLLED for (size_t first = 0; first < REGISTERS; first += held) {
        sums s[2][4];
        EACH (j, columns)
            EACH (row, rows)
                EACH (i, held) {
                    const vector x = load(&a[columns * row + j], first + i),
                                 y = load(&b[j], first + i);
                    s[row][i] = j == 0 ? products(x, y) : plus_products(s[row][i], x, y);
                }
        EACH (row, rows)
            EACH (i, held)
                store(&product[row], first + i, montgomery_reduce(s[row][i], minus_q, q_inverse));
    }
}

#include "backend/poly_dot.h"

void poly_zero(poly *f) {
    *f = (poly){0};
}

void poly_add(poly *restrict f, const poly *g) {
    EACH_REGISTER (i)
        store(f, i, load(f, i) + load(g, i));
}

bool poly_exceeds(const poly *f, int32_t bound) {
    ASSERT_BELOW(f, 1, MLDSA_Q);
    vector largest[4] = {{0}};
    EACH_REGISTER (i)
        largest[step % 4] = vmaxq_s32(largest[step % 4], vabsq_s32(load(f, i)));
    return vmaxvq_s32(vmaxq_s32(vmaxq_s32(largest[0], largest[1]),
                                vmaxq_s32(largest[2], largest[3]))) >= bound;
}
