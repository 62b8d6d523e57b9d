/* The NTT, its inverse, products in its domain, and reduction.
 *
 * The four outer layers pair whole registers. Each of the three inner ones first exchanges
 * coefficients between two neighbouring registers, so that partners again share a position. */
#include "simd.h"
#include "twiddles.h"

INLINE __m256i times(__m256i x, const twiddle *w) {
    return montgomery_multiply(x, _mm256_load_si256((const __m256i *)w->factor),
                               _mm256_load_si256((const __m256i *)w->twisted));
}

INLINE void forward_butterfly(__m256i *low, __m256i *high, const twiddle *w) {
    const __m256i t = opaque(times(*high, w));
    *high = _mm256_sub_epi16(*low, t);
    *low = _mm256_add_epi16(*low, t);
}

INLINE void inverse_butterfly(__m256i *low, __m256i *high, const twiddle *w) {
    const __m256i difference = _mm256_sub_epi16(*low, *high);
    *low = opaque(_mm256_add_epi16(*low, *high));
    *high = opaque(times(difference, w));
}

/* Subtracts q * round(10x / 2^15), which leaves at most q / 2 + |x| / 62. */
INLINE __m256i shrink(__m256i x, __m256i q) {
    return _mm256_sub_epi16(x, _mm256_mullo_epi16(_mm256_mulhrs_epi16(x, splat(10)), q));
}

/* Algorithm 9, a layer at a time: eight independent butterflies hide each other's latency. */
__attribute__((noinline)) static void forward(poly *f) {
    ASSERT_BELOW(f, 1, MLKEM_Q);
    __m256i x[REGISTERS];
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        x[i] = load(f, i);
    }
    UNROLL for (size_t layer = 0; layer < 4; layer++) {
        const size_t distance = 8 >> layer;
        UNROLL for (size_t i = 0; i < 8; i++) {
            __m256i *low = &x[first_register(i, distance)];
            forward_butterfly(low, low + distance, &forward_outer[(1 << layer) - 1 + i / distance]);
        }
    }
    UNROLL for (size_t layer = 0; layer < 3; layer++) {
        UNROLL for (size_t i = 0; i < 8; i++) {
            if (layer == 0)
                exchange_halves(&x[2 * i], &x[2 * i + 1]);
            else
                zip_dwords(&x[2 * i], &x[2 * i + 1]);
            forward_butterfly(&x[2 * i], &x[2 * i + 1], &forward_inner[8 * layer + i]);
        }
    }
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, x[i]);
    }
    ASSERT_BELOW(f, 1, NTT_BOUND);
}

/* Algorithm 10. The final scaling is folded into the first layer, where it also reduces: all is
 * below 2,500 after it. Sums then double each layer. Shrinking them after the third leaves all
 * below 1,920, and so below 30,720 at the end. Only register 0, a sum four times over, gets there:
 * the rest have been through a product since, and stay below LAZY_BOUND. */
__attribute__((noinline)) static void inverse(poly *f) {
    ASSERT_BELOW(f, 1, LAZY_BOUND);
    const __m256i q = opaque(splat(MLKEM_Q));
    __m256i x[REGISTERS];
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        x[i] = load(f, i);
    }
    UNROLL for (size_t step = 0; step < 3; step++) {
        UNROLL for (size_t i = 0; i < 8; i++) {
            __m256i *low = &x[2 * i], *high = low + 1;
            inverse_butterfly(low, high, &inverse_inner[8 * (2 - step) + i]);
            if (step == 0)
                *low = times(*low, inverse_scale);
            if (step < 2) {
                unzip_dwords(low, high);
            } else {
                *low = shrink(*low, q);
                exchange_halves(low, high);
            }
        }
    }
    UNROLL for (size_t step = 0; step < 4; step++) {
        const size_t distance = 1 << step;
        UNROLL for (size_t i = 0; i < 8; i++) {
            __m256i *low = &x[first_register(i, distance)];
            inverse_butterfly(low, low + distance, &inverse_outer[(8 >> step) - 1 + i / distance]);
        }
    }
    x[0] = shrink(x[0], q);
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, x[i]);
    }
    ASSERT_BELOW(f, 1, LAZY_BOUND);
}

/* Inlined in these loops, the transforms would have their twiddles copied to the stack. */
void poly_ntt(poly *f, size_t count) {
    for (size_t i = 0; i < count; i++)
        forward(&f[i]);
}

void poly_invntt(poly *f, size_t count) {
    for (size_t i = 0; i < count; i++)
        inverse(&f[i]);
}

INLINE __m256i swap_within_pairs(__m256i x) {
    return _mm256_shuffle_epi8(x, _mm256_setr_epi64x(0x0504070601000302, 0x0d0c0f0e09080b0a,
                                                     0x0504070601000302, 0x0d0c0f0e09080b0a));
}

/* Montgomery-reduces two registers of 32-bit sums into the even and the odd coefficients. */
INLINE __m256i reduce_sums(__m256i even, __m256i odd, __m256i q_inverse) {
    const __m256i low = _mm256_blend_epi16(even, _mm256_bslli_epi128(odd, 2), 0xaa);
    const __m256i high = _mm256_blend_epi16(_mm256_bsrli_epi128(even, 2), odd, 0xaa);
    const __m256i multiple = _mm256_mulhi_epi16(_mm256_mullo_epi16(low, q_inverse), splat(MLKEM_Q));
    return _mm256_sub_epi16(high, multiple);
}

/* Algorithm 12 as two dot products: (a0, a1) with (b0, gamma * b1), and with (b1, b0). The k terms
 * add up in 32 bits, below 8 * DECODED_BOUND * NTT_BOUND, which reduces to less than 11,000. */
INLINE void multiply_register(poly *product, const poly *a, const poly *b, size_t rows, size_t i,
                              __m256i q_inverse) {
    __m256i scaled[MLKEM_K], swapped[MLKEM_K];
    UNROLL for (size_t j = 0; j < MLKEM_K; j++) {
        const __m256i y = opaque(load(&b[j], i));
        scaled[j] = times(y, &gammas[i]);
        swapped[j] = swap_within_pairs(y);
    }
    for (size_t row = 0; row < rows; row++) {
        __m256i even = _mm256_setzero_si256(), odd = even;
        UNROLL for (size_t j = 0; j < MLKEM_K; j++) {
            const __m256i x = load(&a[MLKEM_K * row + j], i);
            even = _mm256_add_epi32(even, _mm256_madd_epi16(x, scaled[j]));
            odd = _mm256_add_epi32(odd, _mm256_madd_epi16(x, swapped[j]));
        }
        store(&product[row], i, reduce_sums(even, odd, q_inverse));
    }
}

void poly_basemul(poly *product, const poly *a, const poly b[MLKEM_K], size_t rows) {
    ASSERT_BELOW(a, rows * MLKEM_K, DECODED_BOUND);
    ASSERT_BELOW(b, MLKEM_K, NTT_BOUND);
    const __m256i q_inverse = opaque(splat(MLKEM_Q_INVERSE));
    if (rows == 1) { /* too little work a register to pay for a loop */
        UNROLL for (size_t i = 0; i < REGISTERS; i++) {
            multiply_register(product, a, b, 1, i, q_inverse);
        }
    } else {
        for (size_t i = 0; i < REGISTERS; i++)
            multiply_register(product, a, b, rows, i, q_inverse);
    }
    ASSERT_BELOW(product, rows, LAZY_BOUND);
}

void poly_to_montgomery(poly *f) {
    const __m256i factor = splat(MLKEM_MONTGOMERY_SQUARED);
    const __m256i twisted = opaque(splat(MLKEM_MONTGOMERY_SQUARED * MLKEM_Q_INVERSE));
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, montgomery_multiply(load(f, i), factor, twisted));
    }
    ASSERT_BELOW(f, 1, MLKEM_Q);
}

/* |x| < q after shrinking, and as unsigned numbers the negative one of x and x + q loses. */
INLINE __m256i reduce(__m256i x, __m256i q) {
    x = shrink(x, q);
    return _mm256_min_epu16(x, _mm256_add_epi16(x, q));
}

void poly_reduce(poly *f) {
    const __m256i q = opaque(splat(MLKEM_Q));
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, reduce(load(f, i), q));
    }
    ASSERT_REDUCED(f);
}

void poly_add(poly *f, const poly *g) {
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, _mm256_add_epi16(load(f, i), load(g, i)));
    }
}

void poly_add_reduce(poly *f, const poly *g) {
    const __m256i q = opaque(splat(MLKEM_Q));
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, reduce(opaque(_mm256_add_epi16(load(f, i), load(g, i))), q));
    }
    ASSERT_REDUCED(f);
}

void poly_sub_reduce(poly *f, const poly *g) {
    const __m256i q = opaque(splat(MLKEM_Q));
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, reduce(opaque(_mm256_sub_epi16(load(f, i), load(g, i))), q));
    }
    ASSERT_REDUCED(f);
}

bool poly_is_reduced(const poly *f) {
    __m256i largest = load(f, 0);
    UNROLL for (size_t i = 1; i < REGISTERS; i++) {
        largest = _mm256_max_epi16(largest, load(f, i));
    }
    return _mm256_movemask_epi8(_mm256_cmpgt_epi16(largest, splat(MLKEM_Q - 1))) == 0;
}
