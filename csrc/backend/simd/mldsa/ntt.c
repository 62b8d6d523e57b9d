/* The NTT and its inverse, on the primitives in a back end's mldsa/simd.h.
 *
 * The transforms work on HELD registers at a time. With AVX-512 that is the whole polynomial. With
 * AVX2 it is a quarter, and the two longest layers take a pass of their own. Inner layers first
 * exchange coefficients between two registers, so that partners again share a position. */
#include "mldsa/simd.h"

#define HELD WIDTH
#define GROUPS (REGISTERS / HELD)

typedef struct {
    vector factor, even_quotients, odd_quotients;
} multiplier;

INLINE multiplier everywhere(twiddle w) {
    const vector quotient = splat(w.quotient);
    return (multiplier){splat(w.factor), quotient, quotient};
}

/* The odd quotients are the same row, loaded one element further on. */
INLINE multiplier in_row(const twiddle_row *w) {
    vector odd_quotients;
    memcpy(&odd_quotients, (const uint8_t *)w + sizeof *w->quotient, sizeof odd_quotients);
    return (multiplier){load_row(w->factor), load_row(w->quotient), odd_quotients};
}

/* Shoup's product, x * w - q * floor(x * quotient / 2^32), takes four multiplications to
 * Montgomery's six. It lies within |x| q / 2^33 of [0, q], or if `rounded`, of [-q/2, q/2]. */
INLINE vector times(vector x, multiplier w, vector q, bool rounded) {
    const int64_t half = rounded ? INT64_C(1) << 31 : 0;
    const vector estimate = high_halves(multiply_even(x, w.even_quotients) + half,
                                        multiply_even(odd_down(x), w.odd_quotients) + half);
    return difference_of_products(x, w.factor, estimate, q);
}

INLINE void forward_butterfly(vector *low, vector *high, multiplier w, vector q) {
    const vector t = times(*high, w, q, false);
    *high = *low - t;
    *low += t;
}

INLINE void inverse_butterfly(vector *low, vector *high, multiplier w, vector q) {
    const vector difference = *low - *high;
    *low += *high;
    *high = times(difference, w, q, false);
}

/* One layer between registers, whose first block takes zeta number `first`. */
INLINE void forward_layer(vector x[HELD], size_t distance, size_t first, vector q) {
    UNROLL for (size_t i = 0; i < HELD / 2; i++) {
        vector *low = &x[first_register(i, distance)];
        forward_butterfly(low, low + distance, everywhere(forward_outer[first + i / distance]), q);
    }
}

INLINE void inverse_layer(vector x[HELD], size_t distance, size_t first, vector q) {
    UNROLL for (size_t i = 0; i < HELD / 2; i++) {
        vector *low = &x[first_register(i, distance)];
        inverse_butterfly(low, low + distance, everywhere(inverse_outer[first + i / distance]), q);
    }
}

/* With the scaling by 2^32 / 256. Sums have doubled eight times, and 256 q is just below 2^31. */
INLINE void last_inverse_layer(vector x[HELD], vector q) {
    UNROLL for (size_t i = 0; i < HELD / 2; i++) {
        const vector sum = x[i] + x[i + HELD / 2], difference = x[i] - x[i + HELD / 2];
        x[i] = times(sum, everywhere(inverse_outer[0]), q, true);
        x[i + HELD / 2] = times(difference, everywhere(inverse_outer[1]), q, true);
    }
}

INLINE size_t first_zeta(size_t group, size_t distance) {
    return REGISTERS / 2 / distance + HELD / 2 / distance * group;
}

INLINE size_t inner_row(size_t layer, size_t group, size_t i) {
    return REGISTERS / 2 * layer + HELD / 2 * group + i;
}

/* The pass of the two longest layers holds two registers from each quarter. */
INLINE size_t across_quarters(size_t pass, size_t i) {
    return i / 2 * HELD + 2 * pass + i % 2;
}

/* Algorithm 41. */
void poly_ntt(poly *f) {
    ASSERT_BELOW(f, 1, MLDSA_Q);
    const vector q = splat(MLDSA_Q);
    vector x[HELD];
    for (size_t pass = 0; GROUPS > 1 && pass < GROUPS; pass++) {
        UNROLL for (size_t i = 0; i < HELD; i++) {
            x[i] = load(f, across_quarters(pass, i));
        }
        forward_layer(x, HELD / 2, 1, q);
        forward_layer(x, HELD / 4, 2, q);
        UNROLL for (size_t i = 0; i < HELD; i++) {
            store(f, across_quarters(pass, i), x[i]);
        }
    }
    for (size_t group = 0; group < GROUPS; group++) {
        UNROLL for (size_t i = 0; i < HELD; i++) {
            x[i] = load(f, HELD * group + i);
        }
        UNROLL for (size_t layer = 0; layer < INNER_LAYERS; layer++) {
            forward_layer(x, HELD / 2 >> layer, first_zeta(group, HELD / 2 >> layer), q);
        }
        UNROLL for (size_t layer = 0; layer < INNER_LAYERS; layer++) {
            UNROLL for (size_t i = 0; i < HELD / 2; i++) {
                exchange_before(layer, &x[2 * i], &x[2 * i + 1]);
                forward_butterfly(&x[2 * i], &x[2 * i + 1],
                                  in_row(&forward_inner[inner_row(layer, group, i)]), q);
            }
        }
        UNROLL for (size_t i = 0; i < HELD; i += 2) {
            store_in_order(f, HELD * group + i, x[i], x[i + 1]);
        }
    }
    ASSERT_BELOW(f, 1, NTT_BOUND);
}

/* Algorithm 42. */
void poly_invntt(poly *f) {
    ASSERT_BELOW(f, 1, MLDSA_Q);
    const vector q = splat(MLDSA_Q);
    vector x[HELD];
    for (size_t group = 0; group < GROUPS; group++) {
        UNROLL for (size_t i = 0; i < HELD; i += 2) {
            load_for_last_layer(f, HELD * group + i, &x[i], &x[i + 1]);
        }
        UNROLL for (size_t step = 1; step <= INNER_LAYERS; step++) {
            const size_t layer = INNER_LAYERS - step;
            UNROLL for (size_t i = 0; i < HELD / 2; i++) {
                inverse_butterfly(&x[2 * i], &x[2 * i + 1],
                                  in_row(&inverse_inner[inner_row(layer, group, i)]), q);
                exchange_after(layer, &x[2 * i], &x[2 * i + 1]);
            }
        }
        UNROLL for (size_t step = 0; step < INNER_LAYERS; step++) {
            if (GROUPS == 1 && step == INNER_LAYERS - 1)
                last_inverse_layer(x, q);
            else
                inverse_layer(x, 1u << step, first_zeta(group, 1u << step), q);
        }
        UNROLL for (size_t i = 0; i < HELD; i++) {
            store(f, HELD * group + i, x[i]);
        }
    }
    for (size_t pass = 0; GROUPS > 1 && pass < GROUPS; pass++) {
        UNROLL for (size_t i = 0; i < HELD; i++) {
            x[i] = load(f, across_quarters(pass, i));
        }
        inverse_layer(x, HELD / 4, 2, q);
        last_inverse_layer(x, q);
        UNROLL for (size_t i = 0; i < HELD; i++) {
            store(f, across_quarters(pass, i), x[i]);
        }
    }
    ASSERT_BELOW(f, 1, INVERSE_BOUND);
}
