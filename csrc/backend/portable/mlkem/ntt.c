/* The number-theoretic transform, and multiplication in its domain, in the standard's order. */
#include "mlkem/kernels.h"
#include "reduce.h"
#include "zetas.h"

/* 2^32 / 128 mod q: one Montgomery product by it divides by 128 and leaves a factor 2^16. */
#define INVERSE_SCALE 1441

/* Algorithm 9. */
static void forward(poly *f) {
    ASSERT_BELOW(f, 1, MLKEM_Q);
    /* The blocks are counted here, or else a compiler may count them by a division. */
    for (size_t len = 128, blocks = 1; len >= 2; len /= 2, blocks *= 2) {
        for (size_t block = 0; block < blocks; block++) {
            const int16_t zeta = zetas[blocks + block];
            int16_t *low = f->coeffs + 2 * len * block, *high = low + len;
            for (size_t j = 0; j < len; j++) {
                const int16_t t = montgomery_reduce(zeta * high[j]);
                high[j] = (int16_t)(low[j] - t);
                low[j] = (int16_t)(low[j] + t);
            }
        }
    }
    ASSERT_BELOW(f, 1, NTT_BOUND);
}

/* Algorithm 10. */
static void inverse(poly *f) {
    ASSERT_BELOW(f, 1, LAZY_BOUND);
    size_t i = 127;
    for (size_t len = 2; len <= 128; len *= 2) {
        for (size_t start = 0; start < MLKEM_N; start += 2 * len) {
            const int16_t zeta = zetas[i--];
            int16_t *low = f->coeffs + start, *high = low + len;
            for (size_t j = 0; j < len; j++) {
                const int16_t difference = (int16_t)(high[j] - low[j]);
                low[j] = barrett_reduce((int16_t)(low[j] + high[j]));
                high[j] = montgomery_reduce(zeta * difference);
            }
        }
    }
    for (size_t j = 0; j < MLKEM_N; j++)
        f->coeffs[j] = montgomery_reduce(f->coeffs[j] * INVERSE_SCALE);
    ASSERT_BELOW(f, 1, LAZY_BOUND);
}

void poly_ntt(poly *f, size_t count) {
    for (size_t i = 0; i < count; i++)
        forward(&f[i]);
}

void poly_invntt(poly *f, size_t count) {
    for (size_t i = 0; i < count; i++)
        inverse(&f[i]);
}

/* Adds BaseCaseMultiply (Algorithm 12) to c. A term is below 2 * DECODED_BOUND * NTT_BOUND / 2^16
 * + q / 2 < 4000, so k of them stay below LAZY_BOUND. */
static inline void add_base_case(int16_t c[2], const int16_t a[2], const int16_t b[2],
                                 int16_t gamma) {
    const int16_t a1_b1 = montgomery_reduce(a[1] * b[1]);
    c[0] = (int16_t)(c[0] + montgomery_reduce(a[0] * b[0] + a1_b1 * gamma));
    c[1] = (int16_t)(c[1] + montgomery_reduce(a[0] * b[1] + a[1] * b[0]));
}

/* Adds MultiplyNTTs (Algorithm 11) to h. Its gammas are the last layer's zetas, with both signs. */
static void add_product(poly *restrict h, const poly *f, const poly *g) {
    for (size_t i = 0; i < MLKEM_N / 4; i++) {
        const int16_t gamma = zetas[64 + i];
        const size_t j = 4 * i;
        add_base_case(&h->coeffs[j], &f->coeffs[j], &g->coeffs[j], gamma);
        add_base_case(&h->coeffs[j + 2], &f->coeffs[j + 2], &g->coeffs[j + 2], (int16_t)-gamma);
    }
}

void poly_basemul(poly *product, const poly *a, const poly b[MLKEM_K], size_t rows) {
    ASSERT_BELOW(a, rows * MLKEM_K, DECODED_BOUND);
    ASSERT_BELOW(b, MLKEM_K, NTT_BOUND);
    for (size_t i = 0; i < rows; i++) {
        product[i] = (poly){0};
        for (size_t j = 0; j < MLKEM_K; j++)
            add_product(&product[i], &a[MLKEM_K * i + j], &b[j]);
    }
    ASSERT_BELOW(product, rows, LAZY_BOUND);
}
