/* Arithmetic and rounding on each coefficient alone. */
#include "mldsa/kernels.h"

typedef int32_t coefficient;

/* All values here are below 2^30 in magnitude. Shifting by less than 31 hides from the compiler
 * that this is a mask, which it might turn into a branch. */
static inline coefficient is_negative(coefficient x) {
    return x >> 30;
}

static inline coefficient scaled(coefficient x, int32_t constant) {
    return x * constant;
}

#include "mldsa/rounding.h"

void poly_zero(poly *f) {
    *f = (poly){0};
}

void poly_add(poly *f, const poly *g) {
    for (size_t i = 0; i < MLDSA_N; i++)
        f->coeffs[i] += g->coeffs[i];
}

bool poly_exceeds(const poly *f, int32_t bound) {
    ASSERT_BELOW(f, 1, MLDSA_Q);
    int32_t signs = 0;
    for (size_t i = 0; i < MLDSA_N; i++)
        signs |= (bound - 1 - f->coeffs[i]) | (bound - 1 + f->coeffs[i]);
    return (uint32_t)signs >> 31;
}

void poly_power2round(poly *restrict r1, poly *restrict r0, const poly *r) {
    ASSERT_BELOW(r, 1, MLDSA_Q);
    for (size_t i = 0; i < MLDSA_N; i++)
        r1->coeffs[i] = power2round(&r0->coeffs[i], r->coeffs[i]);
}

void poly_decompose(poly *restrict r1, poly *restrict r0, const poly *r) {
    ASSERT_BELOW(r, 1, MLDSA_Q);
    for (size_t i = 0; i < MLDSA_N; i++)
        r1->coeffs[i] = decompose(&r0->coeffs[i], r->coeffs[i]);
}

unsigned poly_make_hint(poly *restrict h, const poly *r0, const poly *r1) {
    ASSERT_BELOW(r0, 1, 2 * MLDSA_GAMMA2);
    int32_t count = 0;
    for (size_t i = 0; i < MLDSA_N; i++)
        count += h->coeffs[i] = make_hint(r0->coeffs[i], r1->coeffs[i]);
    return (unsigned)count;
}

void poly_use_hint(poly *restrict r1, const poly *r, const poly *h) {
    ASSERT_BELOW(r, 1, MLDSA_Q);
    for (size_t i = 0; i < MLDSA_N; i++)
        r1->coeffs[i] = use_hint(r->coeffs[i], h->coeffs[i]);
}

size_t poly_hint_positions(uint8_t *positions, const poly *h) {
    size_t count = 0;
    for (size_t i = 0; i < MLDSA_N; i++)
        if (h->coeffs[i])
            positions[count++] = (uint8_t)i;
    return count;
}
