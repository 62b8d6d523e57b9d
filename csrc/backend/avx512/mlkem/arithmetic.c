/* The NTT and its inverse, with the whole polynomial in registers; products; reduction.
 *
 * The three outer layers pair whole registers. Each of the four inner ones first exchanges
 * coefficients between two neighbouring registers, so that partners again share a position. */
#include "simd.h"

/* x * w * 2^-16 mod q, of magnitude at most |x * w| / 2^16 + q / 2. */
INLINE __m512i times(__m512i x, const twiddle *w, __m512i q) {
    const __m512i multiple = _mm512_mulhi_epi16(_mm512_mullo_epi16(x, table(w->twisted)), q);
    return opaque(_mm512_sub_epi16(_mm512_mulhi_epi16(x, table(w->factor)), multiple));
}

/* Subtracts q * round(10x / 2^15), which leaves at most q / 2 + |x| / 62. */
INLINE __m512i shrink(__m512i x, __m512i ten, __m512i q) {
    return _mm512_sub_epi16(x, _mm512_mullo_epi16(_mm512_mulhrs_epi16(x, ten), q));
}

/* ---- The transforms. One polynomial has too few butterflies in a layer to hide their latency,
 * so they take two at once where they can. ---- */

#define MOST_AT_ONCE 2

/* Algorithm 9. */
INLINE void forward(poly *f, size_t count) {
    const __m512i q = splat(MLKEM_Q);
    __m512i x[MOST_AT_ONCE * REGISTERS];
    UNROLL for (size_t i = 0; i < count * REGISTERS; i++) {
        x[i] = load(f, i);
    }
    UNROLL for (size_t layer = 0; layer < 7; layer++) {
        const size_t distance = layer < 3 ? 4 >> layer : 1;
        UNROLL for (size_t i = 0; i < 4; i++) {
            const twiddle *w = layer < 3 ? &forward_outer[(1 << layer) - 1 + i / distance]
                                         : &forward_inner[4 * (layer - 3) + i];
            UNROLL for (size_t j = 0; j < count; j++) {
                __m512i *low = &x[REGISTERS * j + first_register(i, distance)];
                __m512i *high = low + distance;
                if (layer == 3)
                    exchange_halves(low, high);
                else if (layer == 4)
                    unzip_quarters(low, high);
                else if (layer > 4)
                    zip_dwords(low, high);
                const __m512i t = times(*high, w, q);
                *high = _mm512_sub_epi16(*low, t);
                *low = _mm512_add_epi16(*low, t);
            }
        }
    }
    UNROLL for (size_t i = 0; i < count * REGISTERS; i++) {
        store(f, i, x[i]);
    }
}

/* Algorithm 10. The final scaling is folded into the first layer, where it also reduces: all is
 * below 2,500 after it. Sums then double each layer. Shrinking them after the third leaves all
 * below 1,920, and so below 30,720 at the end. Only register 0 holds sums four times over: the
 * rest have been through a product since, and stay below LAZY_BOUND. */
INLINE void inverse(poly *f, size_t count) {
    const __m512i q = splat(MLKEM_Q), ten = splat(10);
    __m512i x[MOST_AT_ONCE * REGISTERS];
    UNROLL for (size_t i = 0; i < count * REGISTERS; i++) {
        x[i] = load(f, i);
    }
    UNROLL for (size_t step = 0; step < 7; step++) {
        const size_t distance = step < 4 ? 1 : 1 << (step - 4);
        UNROLL for (size_t i = 0; i < 4; i++) {
            const twiddle *w = step < 4 ? &inverse_inner[4 * (3 - step) + i]
                                        : &inverse_outer[4 / distance - 1 + i / distance];
            UNROLL for (size_t j = 0; j < count; j++) {
                __m512i *low = &x[REGISTERS * j + first_register(i, distance)];
                __m512i *high = low + distance;
                const __m512i difference = _mm512_sub_epi16(*low, *high);
                *low = opaque(_mm512_add_epi16(*low, *high));
                *high = times(difference, w, q);
                if (step == 0)
                    *low = times(*low, inverse_scale, q);
                if (step == 2 || (step == 6 && i == 0))
                    *low = shrink(*low, ten, q);
                if (step < 2)
                    unzip_dwords(low, high);
                else if (step == 2)
                    exchange_halves(low, high);
                else if (step == 3)
                    unzip_quarters(low, high);
            }
        }
    }
    UNROLL for (size_t i = 0; i < count * REGISTERS; i++) {
        store(f, i, x[i]);
    }
}

void poly_ntt(poly *f, size_t count) {
    ASSERT_BELOW(f, count, MLKEM_Q);
    for (size_t i = 0; i + 2 <= count; i += 2)
        forward(&f[i], 2);
    if (count % 2)
        forward(&f[count - 1], 1);
    ASSERT_BELOW(f, count, NTT_BOUND);
}

void poly_invntt(poly *f, size_t count) {
    ASSERT_BELOW(f, count, LAZY_BOUND);
    for (size_t i = 0; i + 2 <= count; i += 2)
        inverse(&f[i], 2);
    if (count % 2)
        inverse(&f[count - 1], 1);
    ASSERT_BELOW(f, count, LAZY_BOUND);
}

/* ---- Products ---- */

/* Algorithm 12 as two dot products: (a0, a1) with (b0, gamma * b1), and with (b1, b0). The k terms
 * add up in 32 bits, below 8 * DECODED_BOUND * NTT_BOUND, which reduces to less than 11,000. */
INLINE void multiply(poly *product, const poly *a, const poly *b, size_t rows) {
    const __m512i q = splat(MLKEM_Q), q_inverse = splat(MLKEM_Q_INVERSE);
    const __m512i swap = _mm512_set4_epi32(0x0d0c0f0e, 0x09080b0a, 0x05040706, 0x01000302);
    const __mmask64 odd_bytes = 0xcccccccccccccccc;
    for (size_t i = 0; i < REGISTERS; i++) {
        __m512i scaled[MLKEM_K], swapped[MLKEM_K];
        UNROLL for (size_t j = 0; j < MLKEM_K; j++) {
            const __m512i y = opaque(load(&b[j], i));
            scaled[j] = times(y, &gammas[i], q);
            swapped[j] = _mm512_shuffle_epi8(y, swap);
        }
        UNROLL for (size_t row = 0; row < rows; row++) {
            __m512i x = opaque(load(&a[MLKEM_K * row], i));
            __m512i even = _mm512_madd_epi16(x, scaled[0]), odd = _mm512_madd_epi16(x, swapped[0]);
            UNROLL for (size_t j = 1; j < MLKEM_K; j++) {
                x = opaque(load(&a[MLKEM_K * row + j], i));
                even = add_dot_products(even, x, scaled[j]);
                odd = add_dot_products(odd, x, swapped[j]);
            }
            /* Montgomery reduction, of the even sums and the odd ones at once. */
            const __m512i low = _mm512_mask_shuffle_epi8(even, odd_bytes, odd, swap);
            const __m512i high = _mm512_mask_shuffle_epi8(odd, ~odd_bytes, even, swap);
            const __m512i multiple = _mm512_mulhi_epi16(_mm512_mullo_epi16(low, q_inverse), q);
            store(&product[row], i, _mm512_sub_epi16(high, multiple));
        }
    }
}

void poly_basemul(poly *product, const poly *a, const poly b[MLKEM_K], size_t rows) {
    ASSERT_BELOW(a, rows * MLKEM_K, DECODED_BOUND);
    ASSERT_BELOW(b, MLKEM_K, NTT_BOUND);
    if (rows == MLKEM_K + 1)
        multiply(product, a, b, MLKEM_K + 1);
    else
        for (size_t row = 0; row < rows; row++)
            multiply(&product[row], &a[MLKEM_K * row], b, 1);
    ASSERT_BELOW(product, rows, LAZY_BOUND);
}

/* ---- Each coefficient alone ---- */

void poly_to_montgomery(poly *f) {
    const __m512i q = splat(MLKEM_Q);
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, times(opaque(load(f, i)), montgomery_squared, q));
    }
    ASSERT_BELOW(f, 1, MLKEM_Q);
}

/* f + sign * g. |x| < q after shrinking, and as unsigned numbers the negative one of x and x + q
 * loses. */
INLINE void combine_and_reduce(poly *f, const poly *g, int sign) {
    const __m512i q = splat(MLKEM_Q), ten = splat(10);
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        __m512i x = load(f, i);
        if (sign != 0)
            x = sign > 0 ? _mm512_add_epi16(x, load(g, i)) : _mm512_sub_epi16(x, load(g, i));
        x = opaque(shrink(opaque(x), ten, q));
        store(f, i, _mm512_min_epu16(x, _mm512_add_epi16(x, q)));
    }
    ASSERT_REDUCED(f);
}

void poly_reduce(poly *f) {
    combine_and_reduce(f, NULL, 0);
}

void poly_add_reduce(poly *f, const poly *g) {
    combine_and_reduce(f, g, 1);
}

void poly_sub_reduce(poly *f, const poly *g) {
    combine_and_reduce(f, g, -1);
}

void poly_add(poly *f, const poly *g) {
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, _mm512_add_epi16(load(f, i), load(g, i)));
    }
}

bool poly_is_reduced(const poly *f) {
    __m512i largest = load(f, 0);
    UNROLL for (size_t i = 1; i < REGISTERS; i++) {
        largest = _mm512_max_epi16(largest, load(f, i));
    }
    return _mm512_cmpge_epi16_mask(largest, splat(MLKEM_Q)) == 0;
}
