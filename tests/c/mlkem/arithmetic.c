/* The arithmetic kernels against their definitions, at the ends of their input ranges. */
#include "orders.h"
#include "pqbench.h"

#define PAIRS (MLKEM_N / 2)
#define PATTERNS 1024
/* The slow transform is quadratic. The transcript covers the patterns that it skips. */
#define SLOW_EVERY 31

static int gamma_of(int pair) {
    int reversed = 0, gamma = 1;
    for (int bit = 0; bit < 7; bit++)
        reversed |= (pair >> bit & 1) << (6 - bit);
    for (int i = 0; i < 2 * reversed + 1; i++)
        gamma = gamma * 17 % MLKEM_Q;
    return gamma;
}

/* Equation 4.12: pair i is the remainder modulo X^2 - gamma_i. */
static poly slow_ntt(const poly *f) {
    poly out = {0};
    for (int i = 0; i < PAIRS; i++) {
        const int gamma = gamma_of(i);
        for (int j = MLKEM_N - 1; j >= 0; j--) {
            int16_t *sum = &out.coeffs[2 * i + j % 2];
            *sum = (int16_t)mod_q(*sum * gamma + f->coeffs[j]);
        }
    }
    return out;
}

/* Patterns 0 to 255 put the extremes under every Walsh function's signs, which pile up in one
 * output of a butterfly network. Then come random extremes, constants near them, and anything. */
static void fill(poly *f, int bound, int pattern) {
    const int top = bound - 1, flip = (int)random_below(2);
    const int constant = (flip ? -1 : 1) * (top - (int)random_below(MLKEM_Q));
    for (int i = 0; i < MLKEM_N; i++) {
        const int choices[4] = {__builtin_parity((unsigned)(i & pattern)) != flip ? top : -top,
                                random_below(2) ? top : -top, constant,
                                (int)random_below(2u * (unsigned)top + 1) - top};
        f->coeffs[i] = (int16_t)choices[pattern / 256];
    }
}

static void check_congruent(const poly *f, const poly *g, int64_t factor) {
    for (int i = 0; i < MLKEM_N; i++)
        CHECK(mod_q(f->coeffs[i]) == mod_q(g->coeffs[i] * factor));
}

static void test_ntt(void) {
    poly *f = new_polys(1);
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
        fill(f, MLKEM_Q, pattern);
        const poly input = *f;
        pqb_mlkem_ntt(f->coeffs);
        to_standard_order(f);
        record_mod_q(f, 1);
        if (pattern % SLOW_EVERY == 0) {
            const poly expected = slow_ntt(&input);
            check_congruent(f, &expected, 1);
        }
    }
    print_record("ntt");
}

static void test_invntt(void) {
    poly *f = new_polys(1);
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
        fill(f, LAZY_BOUND, pattern);
        const poly input = *f;
        to_backend_order(f);
        pqb_mlkem_invntt(f->coeffs);
        record_mod_q(f, 1);
        if (pattern % SLOW_EVERY == 0) {
            const poly again = slow_ntt(f);
            check_congruent(&again, &input, 1 << 16);
        }
    }
    print_record("invntt");
}

/* The transform of one term. All that a path through the inverse adds up is then congruent, so sums
 * grow as fast as they can, even after the products that scramble the other patterns. */
static void test_invntt_of_single_terms(void) {
    poly *f = new_polys(1);
    for (int trial = 0; trial < 16 * MLKEM_N; trial++) {
        poly term = {0};
        term.coeffs[trial % 32] = (int16_t)random_below(MLKEM_Q);
        *f = term;
        poly_ntt(f, 1);
        poly_reduce(f);
        for (int i = 0; i < MLKEM_N; i++)
            f->coeffs[i] += trial / 32 % 2 ? 3 * MLKEM_Q : -4 * MLKEM_Q;
        poly_invntt(f, 1);
        check_congruent(f, &term, 1 << 16);
    }
    release_all();
}

static poly slow_product(const poly *a, const poly *b, const int gammas[PAIRS]) {
    poly out;
    for (int i = 0; i < PAIRS; i++) {
        int64_t even = 0, odd = 0;
        for (int j = 0; j < MLKEM_K; j++) {
            const int16_t *x = &a[j].coeffs[2 * i], *y = &b[j].coeffs[2 * i];
            even += x[0] * y[0] + (int64_t)x[1] * y[1] * gammas[i];
            odd += x[0] * y[1] + x[1] * y[0];
        }
        out.coeffs[2 * i] = (int16_t)mod_q(even);
        out.coeffs[2 * i + 1] = (int16_t)mod_q(odd);
    }
    return out;
}

static void test_basemul(void) {
    int gammas[PAIRS];
    for (int i = 0; i < PAIRS; i++)
        gammas[i] = gamma_of(i);
    for (int pattern = 0; pattern < PATTERNS; pattern += 3) {
        const size_t rows = 1 + random_below(MLKEM_K + 1);
        poly *a = new_polys(rows * MLKEM_K), *b = new_polys(MLKEM_K), *product = new_polys(rows);
        poly expected[MLKEM_K + 1];
        for (size_t i = 0; i < rows * MLKEM_K; i++)
            fill(&a[i], DECODED_BOUND, pattern);
        for (size_t i = 0; i < MLKEM_K; i++)
            fill(&b[i], NTT_BOUND, pattern);
        for (size_t i = 0; i < rows; i++)
            expected[i] = slow_product(&a[MLKEM_K * i], b, gammas);
        for (size_t i = 0; i < rows * MLKEM_K; i++)
            to_backend_order(&a[i]);
        for (size_t i = 0; i < MLKEM_K; i++)
            to_backend_order(&b[i]);

        if (rows == 1)
            pqb_mlkem_basemul(product->coeffs, a->coeffs, b->coeffs);
        else
            poly_basemul(product, a, b, rows);
        for (size_t i = 0; i < rows; i++) {
            to_standard_order(&product[i]);
            check_congruent(&expected[i], &product[i], 1 << 16);
        }
        record_mod_q(product, rows);
        release_all();
    }
    print_record("basemul");
}

static void test_every_16_bit_value(void) {
    poly *x = new_polys(1), *f = new_polys(1), *half = new_polys(1);
    for (int start = INT16_MIN; start < INT16_MAX; start += MLKEM_N) {
        for (int i = 0; i < MLKEM_N; i++) {
            x->coeffs[i] = (int16_t)(start + i);
            half->coeffs[i] = (int16_t)((start + i) / 2);
        }
        *f = *x;
        poly_reduce(f);
        for (int i = 0; i < MLKEM_N; i++)
            CHECK(f->coeffs[i] == mod_q(start + i));
        *f = *x;
        poly_sub_reduce(f, half);
        for (int i = 0; i < MLKEM_N; i++) {
            CHECK(f->coeffs[i] == mod_q(x->coeffs[i] - half->coeffs[i]));
            f->coeffs[i] = (int16_t)(x->coeffs[i] - half->coeffs[i]);
        }
        poly sum = *f;
        poly_add_reduce(&sum, half);
        for (int i = 0; i < MLKEM_N; i++)
            CHECK(sum.coeffs[i] == mod_q(start + i));
        poly_add(f, half);
        CHECK(memcmp(f, x, sizeof *f) == 0);
        poly_to_montgomery(f);
        check_congruent(f, x, 1 << 16);
        record_mod_q(f, 1);
    }
    print_record("coefficientwise");
}

/* A back end may interleave several transforms, with other code than for one. */
static void test_several_transforms(void (*transform)(poly *, size_t), int bound) {
    for (int pattern = 0; pattern < PATTERNS; pattern += 7) {
        const size_t count = 2 + random_below(MLKEM_K);
        poly *together = new_polys(count), *alone = new_polys(count);
        for (size_t i = 0; i < count; i++) {
            fill(&alone[i], bound, pattern);
            together[i] = alone[i];
            transform(&alone[i], 1);
        }
        transform(together, count);
        CHECK(memcmp(together, alone, count * sizeof *alone) == 0);
        release_all();
    }
}

void test_arithmetic(void) {
    test_several_transforms(poly_ntt, MLKEM_Q);
    test_several_transforms(poly_invntt, LAZY_BOUND);
    test_ntt();
    test_invntt();
    test_invntt_of_single_terms();
    test_basemul();
    test_every_16_bit_value();
}

void break_a_bound(void) {
    poly f = {{MLKEM_Q}};
    poly_ntt(&f, 1);
}
