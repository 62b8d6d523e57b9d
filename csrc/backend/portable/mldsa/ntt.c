/* The number-theoretic transform, and multiplication in its domain. */
#include "mldsa/kernels.h"
#include "reduce.h"
#include "zetas.h"

/* 2^64 / 256 mod q: one Montgomery product by it divides by 256 and leaves a factor 2^32. */
#define INVERSE_SCALE 41978

/* Algorithm 41. */
void poly_ntt(poly *w) {
    ASSERT_BELOW(w, 1, MLDSA_Q);
    /* The blocks are counted here, or else a compiler may count them by a division. */
    for (size_t len = 128, blocks = 1; len >= 1; len /= 2, blocks *= 2) {
        for (size_t block = 0; block < blocks; block++) {
            const int64_t z = zetas[blocks + block];
            int32_t *low = w->coeffs + 2 * len * block, *high = low + len;
            for (size_t j = 0; j < len; j++) {
                const int32_t t = montgomery_reduce(z * high[j]);
                high[j] = low[j] - t;
                low[j] += t;
            }
        }
    }
    ASSERT_BELOW(w, 1, NTT_BOUND);
}

/* Algorithm 42. Sums double in each of eight layers, and 256 q is just below 2^31. */
void poly_invntt(poly *w) {
    ASSERT_BELOW(w, 1, MLDSA_Q);
    size_t m = 256;
    for (size_t len = 1; len < MLDSA_N; len *= 2) {
        for (size_t start = 0; start < MLDSA_N; start += 2 * len) {
            const int64_t z = zetas[--m];
            int32_t *low = w->coeffs + start, *high = low + len;
            for (size_t j = 0; j < len; j++) {
                const int32_t difference = high[j] - low[j];
                low[j] += high[j];
                high[j] = montgomery_reduce(z * difference);
            }
        }
    }
    for (size_t j = 0; j < MLDSA_N; j++)
        w->coeffs[j] = montgomery_reduce((int64_t)INVERSE_SCALE * w->coeffs[j]);
    ASSERT_BELOW(w, 1, INVERSE_BOUND);
}

static inline void dot(poly *restrict product, const poly *a, const poly *b, size_t columns) {
    for (size_t i = 0; i < MLDSA_N; i++) {
        int64_t sum = 0;
        for (size_t j = 0; j < columns; j++)
            sum += (int64_t)a[j].coeffs[i] * b[j].coeffs[i];
        product->coeffs[i] = montgomery_reduce(sum);
    }
}

void poly_dot(poly *product, const poly *a, const poly *b, size_t columns, size_t rows) {
    ASSERT_BELOW(b, columns, NTT_BOUND);
    for (size_t i = 0; i < rows; i++, a += columns) {
        if (columns == 1)
            dot(&product[i], a, b, 1);
        else if (columns == MLDSA_L)
            dot(&product[i], a, b, MLDSA_L);
        else
            dot(&product[i], a, b, MLDSA_L + 1);
    }
    ASSERT_BELOW(product, rows, MLDSA_Q);
}
