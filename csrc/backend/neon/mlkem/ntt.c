/* The NTT and its inverse, each in two passes.
 *
 * The outer pass has the three longest layers, on a column of eight registers that are a group
 * apart. The inner pass has the other four, within a group. Each works on two at a time, since the
 * multipliers need about eight independent butterflies to stay busy. */
#include "simd.h"
#include "twiddles.h"

/* ---- The outer pass. x has two columns in turn, so that each two registers are neighbours. ----
 */

INLINE size_t in_columns(size_t first, size_t i) {
    return first + i / 2 * 4 + i % 2;
}

INLINE void forward_columns(poly *f, size_t first, vector q) {
    const multiplier w = row(forward_outer);
    vector x[16];
    EACH (i, 16)
        x[i] = load(f, in_columns(first, i));
    EACH (layer, 3) {
        const size_t distance = 8 >> layer;
        EACH (i, 8) {
            vector *low = &x[first_register(i, distance)];
            forward_butterfly(low, low + distance, element(w, (8 + i) / distance), q);
        }
    }
    EACH (i, 16)
        store(f, in_columns(first, i), x[i]);
}

/* Only a column's first register grows eightfold, and the rest stay below 2.6q. From the bounds
 * that inverse_groups leaves, column 1 would overflow, and columns 0 and 2 would pass LAZY_BOUND.
 */
INLINE bool sum_needs_shrinking(size_t column, size_t step, size_t butterfly) {
    if (column == 1)
        return step == 1 && butterfly % 2 == 0;
    return column != 3 && step == 2 && butterfly == 0;
}

INLINE void inverse_columns(poly *f, size_t first, multiplier w, vector q) {
    vector x[16];
    EACH (i, 16)
        x[i] = load(f, in_columns(first, i));
    EACH (step, 3) {
        const size_t distance = 2 << step;
        EACH (i, 8) {
            vector *low = &x[first_register(i, distance)];
            inverse_butterfly(low, low + distance, element(w, (8 + i) / distance), q);
            if (sum_needs_shrinking(first + i % 2, step, i / 2))
                *low = shrink(*low, q);
        }
    }
    EACH (i, 16)
        store(f, in_columns(first, i), x[i]);
}

/* ---- The inner pass. x has two groups, and butterfly i is in group i / 2. ---- */

/* The transpositions leave the middle two registers of a group the other way round. */
INLINE size_t in_groups(size_t first, size_t i) {
    return 4 * first + i / 4 * 4 + i % 2 * 2 + i / 2 % 2;
}

/* Each transposition trades a bit of the register's number for a bit of the element's. */
INLINE void forward_groups(poly *f, size_t first, vector q) {
    const twiddles *w = &forward_inner[3 * first];
    const multiplier whole[2] = {row(&w[0]), row(&w[3])};
    vector x[8];
    EACH (i, 8)
        x[i] = load(f, 4 * first + i);
    EACH (i, 4)
        forward_butterfly(FAR(x, i), element(whole[i / 2], 0), q);
    EACH (i, 4)
        forward_butterfly(NEAR(x, i), element(whole[i / 2], 1 + i % 2), q);
    EACH (i, 4)
        transpose_64(FAR(x, i));
    EACH (i, 4)
        transpose_32(NEAR(x, i));
    EACH (i, 4)
        forward_butterfly(FAR(x, i), row(&w[i / 2 * 3 + 1]), q);
    EACH (i, 4)
        transpose_16(FAR(x, i));
    EACH (i, 4)
        forward_butterfly(NEAR(x, i), row(&w[i / 2 * 3 + 2]), q);
    EACH (i, 8)
        store(f, in_groups(first, i), x[i]);
}

/* The final scaling is folded into the first layer, where it also reduces: all is within q after
 * it. Sums then double in each layer. A group's first register reaches 8q and is shrunk, which
 * leaves the four within 0.63q, 1.41q, 0.91q and 0.58q. */
INLINE void inverse_groups(poly *f, size_t first, multiplier scale, vector q) {
    const twiddles *w = &inverse_inner[3 * first];
    const multiplier whole[2] = {row(&w[0]), row(&w[3])};
    vector x[8];
    EACH (i, 8)
        x[i] = load(f, in_groups(first, i));
    EACH (i, 4) {
        inverse_butterfly(NEAR(x, i), row(&w[i / 2 * 3 + 2]), q);
        x[2 * i] = times(x[2 * i], scale, q);
    }
    EACH (i, 4)
        transpose_16(FAR(x, i));
    EACH (i, 4)
        inverse_butterfly(FAR(x, i), row(&w[i / 2 * 3 + 1]), q);
    EACH (i, 4)
        transpose_32(NEAR(x, i));
    EACH (i, 4)
        transpose_64(FAR(x, i));
    EACH (i, 4)
        inverse_butterfly(NEAR(x, i), element(whole[i / 2], 1 + i % 2), q);
    EACH (i, 4)
        inverse_butterfly(FAR(x, i), element(whole[i / 2], 0), q);
    EACH (i, 8)
        store(f, 4 * first + i, i % 4 == 0 ? shrink(x[i], q) : x[i]);
}

/* Algorithm 9. */
__attribute__((noinline)) static void forward(poly *f) {
    ASSERT_BELOW(f, 1, MLKEM_Q);
    const vector q = splat(MLKEM_Q);
    forward_columns(f, 0, q);
    forward_columns(f, 2, q);
    ROLLED for (size_t group = 0; group < GROUPS; group += 2) {
        forward_groups(f, group, q);
    }
    ASSERT_BELOW(f, 1, NTT_BOUND);
}

/* Algorithm 10. */
__attribute__((noinline)) static void inverse(poly *f) {
    ASSERT_BELOW(f, 1, LAZY_BOUND);
    const vector q = splat(MLKEM_Q);
    const multiplier w = row(inverse_outer);
    ROLLED for (size_t group = 0; group < GROUPS; group += 2) {
        inverse_groups(f, group, element(w, 0), q);
    }
    inverse_columns(f, 0, w, q);
    inverse_columns(f, 2, w, q);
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
