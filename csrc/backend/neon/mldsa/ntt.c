/* The NTT and its inverse, each in two passes.
 *
 * The outer pass has the three longest layers, on two columns of eight registers that are a group
 * apart. The inner pass has the other five, within a group of eight neighbours. */
#include "simd.h"
#include "twiddles.h"

#define GROUPS (REGISTERS / 8)
#define COLUMNS 2

INLINE multiplier one_of(const multiplier w[2], size_t i) {
    return element(w[i / 4], i % 4);
}

INLINE void forward_layer(vector x[8], size_t distance, const multiplier w[2], vector q) {
    EACH (i, 4) {
        vector *low = &x[first_register(i, distance)];
        forward_butterfly(low, low + distance, one_of(w, (4 + i) / distance), q);
    }
}

INLINE void inverse_layer(vector x[8], size_t distance, const multiplier w[2], vector q) {
    EACH (i, 4) {
        vector *low = &x[first_register(i, distance)];
        inverse_butterfly(low, low + distance, one_of(w, (4 + i) / distance), q);
    }
}

INLINE void forward_columns(poly *f, size_t first, const multiplier w[2], vector q) {
    vector x[COLUMNS][8];
    EACH (i, 8)
        EACH (c, COLUMNS)
            x[c][i] = load(f, first + 8 * i + c);
    EACH (layer, 3)
        EACH (c, COLUMNS)
            forward_layer(x[c], 4 >> layer, w, q);
    EACH (i, 8)
        EACH (c, COLUMNS)
            store(f, first + 8 * i + c, x[c][i]);
}

/* The two shortest layers first transpose two registers, so that partners again share a place. */
INLINE void forward_group(poly *f, size_t group, vector q) {
    const twiddles *w = &forward_inner[ROWS_A_GROUP * group];
    const multiplier whole[2] = {row(&w[0]), row(&w[1])};
    vector x[8];
    EACH (i, 8)
        x[i] = load(f, 8 * group + i);
    EACH (layer, 3)
        forward_layer(x, 4 >> layer, whole, q);
    EACH (i, 4)
        transpose_64(NEAR(x, i));
    EACH (i, 4)
        forward_butterfly(NEAR(x, i), row(&w[2 + 2 * i]), q);
    EACH (i, 4)
        transpose_32(NEAR(x, i));
    EACH (i, 4)
        forward_butterfly(NEAR(x, i), row(&w[3 + 2 * i]), q);
    EACH (i, 8)
        store(f, 8 * group + i, vzipq_s32(x[i / 2 * 2], x[i / 2 * 2 + 1]).val[i % 2]);
}

/* Algorithm 41. */
void poly_ntt(poly *f) {
    ASSERT_BELOW(f, 1, MLDSA_Q);
    const vector q = splat(MLDSA_Q);
    const multiplier w[2] = {row(&forward_outer[0]), row(&forward_outer[1])};
    ROLLED for (size_t column = 0; column < 8; column += COLUMNS) {
        forward_columns(f, column, w, q);
    }
    ROLLED for (size_t group = 0; group < GROUPS; group++) {
        forward_group(f, group, q);
    }
    ASSERT_BELOW(f, 1, NTT_BOUND);
}

INLINE void inverse_group(poly *f, size_t group, vector q) {
    const twiddles *w = &inverse_inner[ROWS_A_GROUP * group];
    const multiplier whole[2] = {row(&w[0]), row(&w[1])};
    vector x[8];
    EACH (i, 4) {
        const int32x4x2_t dealt = vld2q_s32(f->coeffs + 32 * group + 8 * i);
        x[2 * i] = dealt.val[0];
        x[2 * i + 1] = dealt.val[1];
    }
    EACH (i, 4)
        inverse_butterfly(NEAR(x, i), row(&w[3 + 2 * i]), q);
    EACH (i, 4)
        transpose_32(NEAR(x, i));
    EACH (i, 4)
        inverse_butterfly(NEAR(x, i), row(&w[2 + 2 * i]), q);
    EACH (i, 4)
        transpose_64(NEAR(x, i));
    EACH (step, 3)
        inverse_layer(x, 1 << step, whole, q);
    EACH (i, 8)
        store(f, 8 * group + i, x[i]);
}

/* The last layer has the scaling. */
INLINE void inverse_columns(poly *f, size_t first, const multiplier w[2], vector q) {
    vector x[COLUMNS][8];
    EACH (i, 8)
        EACH (c, COLUMNS)
            x[c][i] = load(f, first + 8 * i + c);
    EACH (step, 3)
        EACH (c, COLUMNS)
            inverse_layer(x[c], 1 << step, w, q);
    EACH (i, 4)
        EACH (c, COLUMNS)
            x[c][i] = times(x[c][i], one_of(w, 0), q);
    EACH (i, 8)
        EACH (c, COLUMNS)
            store(f, first + 8 * i + c, x[c][i]);
}

/* Algorithm 42. Sums double in each of eight layers, and 256 q is just below 2^31. The last layer's
 * products have e < 0.27, so they are within INVERSE_BOUND for |x| < 230 q. Only those of
 * coefficient 0 could be larger, and reducing one eighth of its sum prevents that. */
void poly_invntt(poly *f) {
    ASSERT_BELOW(f, 1, MLDSA_Q);
    const vector q = splat(MLDSA_Q);
    ROLLED for (size_t group = 0; group < GROUPS; group++) {
        inverse_group(f, group, q);
    }
    store(f, 0, subtract_multiple(load(f, 0), vrshrq_n_s32(load(f, 0), 23), q));
    const multiplier w[2] = {row(&inverse_outer[0]), row(&inverse_outer[1])};
    ROLLED for (size_t column = 0; column < 8; column += COLUMNS) {
        inverse_columns(f, column, w, q);
    }
    ASSERT_BELOW(f, 1, INVERSE_BOUND);
}
