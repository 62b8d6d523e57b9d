/* ML-DSA's register types, which take C's operators, and the primitives that need no more. */
#ifndef SIMD_MLDSA_VECTOR_H
#define SIMD_MLDSA_VECTOR_H

#include "backend/simd/mldsa/tables.h"
#include "mldsa/kernels.h"
#include "registers.h"

typedef int32_t vector __attribute__((vector_size(REGISTER_BYTES), may_alias));
typedef int64_t wide_vector __attribute__((vector_size(REGISTER_BYTES)));
typedef uint32_t wrapping __attribute__((vector_size(REGISTER_BYTES)));

INLINE vector load_row(const int32_t *aligned) {
    return *(const vector *)aligned;
}

INLINE vector load(const poly *f, size_t i) {
    return load_row(f->coeffs + WIDTH * i);
}

INLINE void store(poly *f, size_t i, vector x) {
    *(vector *)(f->coeffs + WIDTH * i) = x;
}

/* Makes a value in a register, here: the compiler neither loads it again nor puts its work off. */
INLINE vector held(vector x) {
    __asm__ volatile("" : "+v"(x));
    return x;
}

/* Opaque, or a product with it would be expanded into shifts and additions. */
INLINE vector splat(int32_t value) {
    vector x = (vector){0} + value;
    __asm__("" : "+v"(x));
    return x;
}

/* a * b - c * d mod 2^32. */
INLINE vector difference_of_products(vector a, vector b, vector c, vector d) {
    wrapping x = (wrapping)a * (wrapping)b - (wrapping)c * (wrapping)d;
    __asm__("" : "+v"(x)); /* or a butterfly's three additions would be regrouped into four */
    return (vector)x;
}

/* Copies each odd element over the even one before it, which the load unit does for free.
 * Compilers would rather share the load, and shuffle. */
INLINE vector load_odd(const int32_t *aligned) {
    vector x;
    __asm__("vmovshdup %1, %0" : "=v"(x) : "m"(*(const vector *)aligned));
    return x;
}

#endif
