/* Products, sums and rounding, on the primitives in a back end's mldsa/simd.h. */
#include "mldsa/simd.h"

typedef vector coefficient;

INLINE coefficient is_negative(coefficient x) {
    return x >> 31;
}

INLINE coefficient scaled(coefficient x, int32_t constant) {
    return x * splat(constant);
}

#include "mldsa/rounding.h"

/* Clears the low 32 bits by subtracting a multiple of q. */
INLINE wide_vector montgomery_step(wide_vector sum, vector q, vector q_inverse) {
    return sum - multiply_even((vector)multiply_even((vector)sum, q_inverse), q);
}

INLINE wide_vector plus_even_products(wide_vector sum, vector a, vector b) {
    return (wide_vector)held((vector)(sum + multiply_even(a, b)));
}

/* Terms add up in 64 bits and are reduced once, for four registers of output at a time. Two rows
 * share each load of b. */
INLINE void dot(poly *product, const poly *a, const poly *b, size_t columns, size_t rows) {
    enum { OUTPUTS = 4 };
    const vector q = splat(MLDSA_Q), q_inverse = splat(MLDSA_Q_INVERSE);
    const size_t run = OUTPUTS / rows;
    for (size_t first = 0; first < REGISTERS; first += run) {
        wide_vector even[OUTPUTS] = {{0}}, odd[OUTPUTS] = {{0}};
        UNROLL for (size_t j = 0; j < columns; j++) {
            UNROLL for (size_t i = 0; i < run; i++) {
                const vector y = held(load(&b[j], first + i)), y_odd = odd_down(y);
                UNROLL for (size_t row = 0; row < rows; row++) {
                    const int32_t *x = a[columns * row + j].coeffs + WIDTH * (first + i);
                    const size_t at = run * row + i;
                    even[at] = plus_even_products(even[at], load_row(x), y);
                    odd[at] = plus_even_products(odd[at], load_odd(x), y_odd);
                }
            }
        }
        UNROLL for (size_t at = 0; at < OUTPUTS; at++) {
            store(&product[at / run], first + at % run,
                  high_halves(montgomery_step(even[at], q, q_inverse),
                              montgomery_step(odd[at], q, q_inverse)));
        }
    }
}

#include "backend/poly_dot.h"

void poly_zero(poly *f) {
    const vector zero = splat(0);
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, zero);
    }
}

void poly_add(poly *f, const poly *g) {
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, load(f, i) + load(g, i));
    }
}

bool poly_exceeds(const poly *f, int32_t bound) {
    ASSERT_BELOW(f, 1, MLDSA_Q);
    vector largest[2] = {{0}};
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        largest[i % 2] = larger(largest[i % 2], magnitude(load(f, i)));
    }
    return sign_bits(bound - 1 - larger(largest[0], largest[1])) != 0;
}

void poly_power2round(poly *r1, poly *r0, const poly *r) {
    ASSERT_BELOW(r, 1, MLDSA_Q);
    for (size_t i = 0; i < REGISTERS; i++) {
        vector low;
        store(r1, i, power2round(&low, load(r, i)));
        store(r0, i, low);
    }
}

void poly_decompose(poly *r1, poly *r0, const poly *r) {
    ASSERT_BELOW(r, 1, MLDSA_Q);
    for (size_t i = 0; i < REGISTERS; i++) {
        vector low;
        store(r1, i, decompose(&low, load(r, i)));
        store(r0, i, low);
    }
}

unsigned poly_make_hint(poly *h, const poly *r0, const poly *r1) {
    ASSERT_BELOW(r0, 1, 2 * MLDSA_GAMMA2);
    vector counts = {0};
    for (size_t i = 0; i < REGISTERS; i++) {
        const vector hint = make_hint(load(r0, i), load(r1, i));
        store(h, i, hint);
        counts += hint;
    }
    return (unsigned)sum_of(counts);
}

void poly_use_hint(poly *r1, const poly *r, const poly *h) {
    ASSERT_BELOW(r, 1, MLDSA_Q);
    for (size_t i = 0; i < REGISTERS; i++)
        store(r1, i, use_hint(load(r, i), load(h, i)));
}

/* Positions are written eight at a time, needed or not, as their number is unpredictable. */
size_t poly_hint_positions(uint8_t *positions, const poly *h) {
    size_t count = 0;
    for (size_t first = 0; first < MLDSA_N; first += 64) {
        uint64_t ones = 0;
        UNROLL for (size_t i = 0; i < 64; i += WIDTH) {
            ones |= (uint64_t)sign_bits(-load(h, (first + i) / WIDTH)) << i;
        }
        uint8_t *next = positions + count;
        count += (size_t)__builtin_popcountll(ones);
        do {
            UNROLL for (size_t i = 0; i < POSITIONS_SLACK; i++, ones &= ones - 1) {
                *next++ = (uint8_t)(first + _tzcnt_u64(ones));
            }
        } while (ones != 0);
    }
    return count;
}
