/* The NTT and its inverse, each in two passes.
 *
 * The outer pass has the three longest layers, on a column of eight registers that are a group
 * apart. The inner pass has the other four, within a group. Each works on two at a time, since the
 * multipliers need about eight independent butterflies to stay busy. */
#include "simd.h"
#include "twiddles.h"

INLINE multiplier row(const twiddles *w) {
    return (multiplier){vld1q_s16(w->factor), vld1q_s16(w->quotient)};
}

/* The multiplications can take one element of a register as it is. */
INLINE multiplier element(multiplier w, size_t i) {
    return (multiplier){vdupq_n_s16(w.factor[i]), vdupq_n_s16(w.quotient[i])};
}

INLINE void forward_butterfly(int16x8_t *low, int16x8_t *high, multiplier w, int16x8_t q) {
    const int16x8_t t = times(*high, w, q);
    *high = *low - t;
    *low += t;
}

INLINE void inverse_butterfly(int16x8_t *low, int16x8_t *high, multiplier w, int16x8_t q) {
    const int16x8_t difference = *low - *high;
    *low += *high;
    *high = times(difference, w, q);
}

#define HELD 2

INLINE void forward_columns(poly *f, size_t first, int16x8_t q) {
    const multiplier w = row(forward_outer);
    int16x8_t x[HELD][8];
    EACH (i, 8)
        EACH (c, HELD)
            x[c][i] = load(f, first + 4 * i + c);
    EACH (layer, 3)
        EACH (i, 4)
            EACH (c, HELD) {
                const size_t distance = 4 >> layer;
                int16x8_t *low = &x[c][first_register(i, distance)];
                forward_butterfly(low, low + distance, element(w, (1 << layer) + i / distance), q);
            }
    EACH (i, 8)
        EACH (c, HELD)
            store(f, first + 4 * i + c, x[c][i]);
}

/* Each transposition trades a bit of the register's number for a bit of the element's. */
INLINE void forward_groups(poly *f, size_t first, int16x8_t q) {
    const twiddles *w = &forward_inner[3 * first];
    int16x8_t x[HELD][4];
    multiplier whole[HELD];
    EACH (g, HELD) {
        whole[g] = row(&w[3 * g]);
        EACH (i, 4)
            x[g][i] = load(f, 4 * (first + g) + i);
    }
    EACH (g, HELD)
        EACH (i, 2)
            forward_butterfly(&x[g][i], &x[g][i + 2], element(whole[g], 0), q);
    EACH (g, HELD)
        EACH (i, 2) {
            forward_butterfly(&x[g][2 * i], &x[g][2 * i + 1], element(whole[g], 1 + i), q);
        }
    EACH (g, HELD)
        EACH (i, 2)
            TRANSPOSE_64(x[g][i], x[g][i + 2]);
    EACH (g, HELD)
        EACH (i, 2)
            TRANSPOSE_32(x[g][2 * i], x[g][2 * i + 1]);
    EACH (g, HELD)
        EACH (i, 2)
            forward_butterfly(&x[g][i], &x[g][i + 2], row(&w[3 * g + 1]), q);
    EACH (g, HELD)
        EACH (i, 2)
            TRANSPOSE_16(x[g][i], x[g][i + 2]);
    EACH (g, HELD)
        EACH (i, 2)
            forward_butterfly(&x[g][2 * i], &x[g][2 * i + 1], row(&w[3 * g + 2]), q);
    EACH (g, HELD)
        EACH (i, 4)
            store(f, 4 * (first + g) + i, x[g][i % 2 * 2 + i / 2]);
}

/* Algorithm 9. */
__attribute__((noinline)) static void forward(poly *f) {
    ASSERT_BELOW(f, 1, MLKEM_Q);
    const int16x8_t q = splat(MLKEM_Q);
    ROLLED for (size_t column = 0; column < 4; column += HELD) forward_columns(f, column, q);
    ROLLED for (size_t group = 0; group < GROUPS; group += HELD) forward_groups(f, group, q);
    ASSERT_BELOW(f, 1, NTT_BOUND);
}

/* The final scaling is folded into the first layer, where it also reduces: all is within q after
 * it. Sums then double in each layer. Register 0 reaches 8q and is shrunk, which leaves the four
 * within 0.63q, 1.41q, 0.91q and 0.58q. */
INLINE void inverse_groups(poly *f, size_t first, multiplier scale, int16x8_t q) {
    const twiddles *w = &inverse_inner[3 * first];
    int16x8_t x[HELD][4];
    multiplier whole[HELD];
    EACH (g, HELD) {
        whole[g] = row(&w[3 * g]);
        EACH (i, 4)
            x[g][i % 2 * 2 + i / 2] = load(f, 4 * (first + g) + i);
    }
    EACH (g, HELD)
        EACH (i, 2) {
            inverse_butterfly(&x[g][2 * i], &x[g][2 * i + 1], row(&w[3 * g + 2]), q);
            x[g][2 * i] = times(x[g][2 * i], scale, q);
        }
    EACH (g, HELD)
        EACH (i, 2)
            TRANSPOSE_16(x[g][i], x[g][i + 2]);
    EACH (g, HELD)
        EACH (i, 2)
            inverse_butterfly(&x[g][i], &x[g][i + 2], row(&w[3 * g + 1]), q);
    EACH (g, HELD)
        EACH (i, 2)
            TRANSPOSE_32(x[g][2 * i], x[g][2 * i + 1]);
    EACH (g, HELD)
        EACH (i, 2)
            TRANSPOSE_64(x[g][i], x[g][i + 2]);
    EACH (g, HELD)
        EACH (i, 2) {
            inverse_butterfly(&x[g][2 * i], &x[g][2 * i + 1], element(whole[g], 1 + i), q);
        }
    EACH (g, HELD)
        EACH (i, 2)
            inverse_butterfly(&x[g][i], &x[g][i + 2], element(whole[g], 0), q);
    EACH (g, HELD) {
        x[g][0] = shrink(x[g][0], q);
        EACH (i, 4)
            store(f, 4 * (first + g) + i, x[g][i]);
    }
}

/* Only a column's first register grows eightfold, and the rest stay below 2.6q. That would overflow
 * in column 1, and pass LAZY_BOUND in columns 0 and 2. */
INLINE void inverse_columns(poly *f, size_t first, multiplier w, int16x8_t q) {
    int16x8_t x[HELD][8];
    EACH (i, 8)
        EACH (c, HELD)
            x[c][i] = load(f, first + 4 * i + c);
    EACH (step, 3)
        EACH (i, 4)
            EACH (c, HELD) {
                const size_t distance = 1 << step;
                int16x8_t *low = &x[c][first_register(i, distance)];
                inverse_butterfly(low, low + distance, element(w, (4 >> step) + i / distance), q);
                if (first + c == 1 ? step == 1 && i % 2 == 0
                                   : first + c != 3 && step == 2 && i == 0)
                    *low = shrink(*low, q);
            }
    EACH (i, 8)
        EACH (c, HELD)
            store(f, first + 4 * i + c, x[c][i]);
}

/* Algorithm 10. */
__attribute__((noinline)) static void inverse(poly *f) {
    ASSERT_BELOW(f, 1, LAZY_BOUND);
    const int16x8_t q = splat(MLKEM_Q);
    const multiplier w = row(inverse_outer);
    ROLLED for (size_t group = 0; group < GROUPS; group += HELD)
        inverse_groups(f, group, element(w, 0), q);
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
