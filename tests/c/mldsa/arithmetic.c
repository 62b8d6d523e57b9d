/* The arithmetic and rounding kernels against their definitions, at the ends of their ranges. */
#include "support.h"

#define PATTERNS 1024
#define SLOW_EVERY 61
#define MONTGOMERY (INT64_C(1) << 32)
#define ALPHA (2 * MLDSA_GAMMA2)

/* Section 7.5: value i is the polynomial at 1753^(2 BitRev8(i) + 1). */
static poly slow_ntt(const poly *f) {
    poly out = {0};
    for (int i = 0; i < MLDSA_N; i++) {
        int reversed = 0;
        int64_t point = 1753;
        for (int bit = 0; bit < 8; bit++)
            reversed |= (i >> bit & 1) << (7 - bit);
        for (int j = 0; j < 2 * reversed; j++)
            point = point * 1753 % Q;
        for (int j = MLDSA_N - 1; j >= 0; j--)
            out.coeffs[i] = mod_q(out.coeffs[i] * point + f->coeffs[j]);
    }
    return out;
}

/* The extremes under every Walsh function's signs; then random extremes, one value, anything. */
static void fill(poly *f, int32_t bound, int pattern) {
    const int32_t top = bound - 1, sign = random_below(2) ? 1 : -1;
    const int32_t constant = sign * (top - (int32_t)random_below(Q));
    for (int i = 0; i < MLDSA_N; i++) {
        const int32_t anything = (int32_t)random_below(2 * (uint32_t)top + 1) - top;
        const int32_t walsh = __builtin_parity((unsigned)(i & pattern)) ? -sign : sign;
        const int32_t choices[4] = {walsh * top, anything < 0 ? -top : top, constant, anything};
        f->coeffs[i] = choices[pattern / 256];
    }
}

static void test_transforms(void) {
    poly *f = new_polys(1), *g = new_polys(1);
    for (int pattern = 0; pattern < PATTERNS; pattern++) {
        fill(f, Q, pattern);
        const poly input = *g = *f;
        poly_ntt(f);
        poly_invntt(g);
        record_mod_q(f, 1);
        record_mod_q(g, 1);
        if (pattern % SLOW_EVERY != 0)
            continue;
        const poly spectrum = slow_ntt(&input), again = slow_ntt(g);
        for (int i = 0; i < MLDSA_N; i++) {
            CHECK(mod_q(f->coeffs[i]) == spectrum.coeffs[i]);
            CHECK(again.coeffs[i] == mod_q(input.coeffs[i] * MONTGOMERY));
        }
    }
    print_record("transforms");
}

/* The inverse's last layer gets its largest sum or difference, where a product's error peaks. */
static void test_last_inverse_layer(void) {
    poly *f = new_polys(1);
    for (int trial = 0; trial < 2048; trial++) {
        const int32_t near_top = Q - 1 - (int32_t)random_below(Q / 128);
        for (int i = 0; i < MLDSA_N; i++)
            f->coeffs[i] = i >= MLDSA_N / 2 && trial % 2 ? -near_top : near_top;
        poly_invntt(f);
        for (int i = 0; i < MLDSA_N; i++)
            CHECK(abs(f->coeffs[i]) < INVERSE_BOUND);
        record_mod_q(f, 1);
    }
    print_record("last_inverse_layer");
}

static void test_dot(void) {
    for (int pattern = 0; pattern < PATTERNS; pattern += 5) {
        const size_t widths[] = {1, MLDSA_L, MLDSA_L + 1};
        const size_t columns = widths[random_below(3)], rows = 1 + random_below(3);
        poly *a = new_polys(rows * columns), *b = new_polys(columns), *product = new_polys(rows);
        for (size_t i = 0; i < rows * columns; i++)
            fill(&a[i], i % columns == columns - 1 ? NTT_BOUND : Q, pattern);
        for (size_t j = 0; j < columns; j++)
            fill(&b[j], NTT_BOUND, pattern);
        poly_dot(product, a, b, columns, rows);
        for (size_t at = 0; at < rows * MLDSA_N; at++) {
            const size_t row = at / MLDSA_N, i = at % MLDSA_N;
            int64_t sum = 0;
            for (size_t j = 0; j < columns; j++)
                sum += (int64_t)a[row * columns + j].coeffs[i] * b[j].coeffs[i];
            CHECK(mod_q(product[row].coeffs[i] * MONTGOMERY) == mod_q(sum));
        }
        record_mod_q(product, rows);
        release_all();
    }
    print_record("dot");
}

/* Terms anywhere; or in one run and of one sign, which with a constant s gives the largest sums. */
static void choose_terms(challenge *c, bool in_a_run) {
    const uint32_t start = random_below(MLDSA_N), sign = random_below(2);
    for (uint32_t k = 0; k < MLDSA_TAU; k++) {
        const uint32_t position = in_a_run ? start + k : random_below(MLDSA_N);
        c->terms[k] = (term){(uint8_t)position, (uint8_t)(in_a_run ? sign : random_below(2))};
    }
}

static void test_challenge_product(void) {
    poly *s = new_polys(1), *f = new_polys(1);
    rotations *table = new_aligned(sizeof *table);
    challenge c;
    for (int trial = 0; trial < 600; trial++) {
        const int sign = random_below(2) ? 1 : -1, patterns[] = {0, 256, 768};
        fill(s, MLDSA_ETA + 1, patterns[trial % 3]);
        fill(f, MLDSA_GAMMA1, 768);
        choose_terms(&c, trial % 2);
        poly expected = *f;
        for (const term *t = c.terms; t < c.terms + MLDSA_TAU; t++) {
            for (int i = 0; i < MLDSA_N; i++) {
                const bool wraps = i + t->position >= MLDSA_N;
                expected.coeffs[(i + t->position) % MLDSA_N] +=
                    (wraps == t->negative ? sign : -sign) * s->coeffs[i];
            }
        }
        poly_rotations(table, s, sign);
        poly_add_product(f, &c, table);
        CHECK(memcmp(f, &expected, sizeof *f) == 0);

        /* From a damaged key. */
        for (int i = 0; i < MLDSA_N; i++)
            s->coeffs[i] = MLDSA_ETA - (int32_t)random_below(1 << ETA_BITS);
        poly_rotations(table, s, sign);
        poly_zero(f);
        poly_add_product(f, &c, table);
        CHECK(!poly_exceeds(f, 512));
        record_mod_q(f, 1);
    }
    release_all();
    print_record("challenge_product");
}

static void test_norm(void) {
    poly *f = new_polys(1), *g = new_polys(1);
    for (int i = 0; i < 2 * MLDSA_N; i++) {
        fill(f, MLDSA_GAMMA2, 256);
        CHECK(!poly_exceeds(f, MLDSA_GAMMA2));
        poly_zero(g);
        g->coeffs[i / 2] = f->coeffs[i / 2] < 0 ? -1 : 1;
        poly_add(f, g);
        CHECK(poly_exceeds(f, MLDSA_GAMMA2));
        g->coeffs[i / 2] *= -1;
        poly_add(f, g);
        CHECK(!poly_exceeds(f, MLDSA_GAMMA2));
    }
    release_all();
}

static int centred(int r, int modulus) {
    return r % modulus > modulus / 2 ? r % modulus - modulus : r % modulus;
}

static int slow_decompose(int *r0, int r) {
    r = mod_q(r);
    *r0 = centred(r, ALPHA);
    if (r - *r0 != Q - 1)
        return (r - *r0) / ALPHA;
    --*r0;
    return 0;
}

/* Every residue, as a negative number or a positive one in turn. */
static void test_rounding(void) {
    poly *r = new_polys(1), *h = new_polys(1), *out = new_polys(5);
    for (int start = 0; start < Q; start += MLDSA_N) {
        for (int i = 0; i < MLDSA_N; i++) {
            const int residue = (start + i) % Q;
            r->coeffs[i] = residue > 0 && random_below(2) ? residue - Q : residue;
            h->coeffs[i] = start % 1024 == 0 ? (int32_t)random_below(2) : 1;
        }
        poly_power2round(&out[0], &out[1], r);
        poly_decompose(&out[2], &out[3], r);
        poly_use_hint(&out[4], r, h);
        for (int i = 0; i < MLDSA_N; i++) {
            const int residue = (start + i) % Q, t0 = centred(residue, 1 << MLDSA_D);
            CHECK(out[0].coeffs[i] == (residue - t0) >> MLDSA_D && out[1].coeffs[i] == t0);
            int r0, r1 = slow_decompose(&r0, residue);
            CHECK(out[2].coeffs[i] == r1 && out[3].coeffs[i] == r0);
            r1 += h->coeffs[i] * (r0 > 0 ? 1 : HIGH_VALUES - 1);
            CHECK(out[4].coeffs[i] == r1 % HIGH_VALUES);
        }
    }
    release_all();
}

static void test_hints(void) {
    const int edges[] = {1 - ALPHA + 4, -MLDSA_GAMMA2, 0, MLDSA_GAMMA2, ALPHA - 1 - 4};
    poly *r0 = new_polys(1), *r1 = new_polys(1), *h = new_polys(1);
    for (int trial = 0; trial < 200; trial++) {
        uint8_t expected[MLDSA_N], positions[MLDSA_N + POSITIONS_SLACK];
        size_t count = 0;
        for (int i = 0; i < MLDSA_N; i++) {
            int unused;
            const bool near_an_edge = random_below(1u << trial % 8) == 0;
            r0->coeffs[i] = (near_an_edge ? edges[random_below(5)] : 0) + (int)random_below(9) - 4;
            r1->coeffs[i] = (int32_t)random_below(HIGH_VALUES);
            if (slow_decompose(&unused, r1->coeffs[i] * ALPHA + r0->coeffs[i]) != r1->coeffs[i])
                expected[count++] = (uint8_t)i;
        }
        CHECK(poly_make_hint(h, r0, r1) == count);
        memset(positions, 0x5a, sizeof positions);
        CHECK(poly_hint_positions(positions, h) == count);
        CHECK(memcmp(positions, expected, count) == 0);
        for (size_t i = count + POSITIONS_SLACK; i < sizeof positions; i++)
            CHECK(positions[i] == 0x5a);
        record_mod_q(h, 1);
    }
    print_record("hints");
}

void test_arithmetic(void) {
    test_transforms();
    test_last_inverse_layer();
    test_dot();
    test_challenge_product();
    test_norm();
    test_rounding();
    test_hints();
}

void break_a_bound(void) {
    poly f = {{Q}};
    poly_ntt(&f);
}
