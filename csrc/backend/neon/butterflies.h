/* Barrett's product and the butterflies of both schemes' transforms.
 *
 * The file that includes this first defines `vector`, the type of a register, and ELEMENTS, which
 * is 8 or 4. */
#ifndef NEON_BUTTERFLIES_H
#define NEON_BUTTERFLIES_H

#include "registers.h"

/* As assembly spells them. A 16-bit element can only come from the first 16 registers. */
#if ELEMENTS == 8
#define ARRANGEMENT "8h"
#define ELEMENT "h"
#define ELEMENT_SOURCE "x"
#else
#define ARRANGEMENT "4s"
#define ELEMENT "s"
#define ELEMENT_SOURCE "w"
#endif

#define WHOLE_ROW (-1)

/* Rows of w, of magnitude below q / 2, and of w * 2^(b-1) / q, rounded, for elements of b bits. */
typedef struct {
    _Alignas(32) vector factors;
    vector quotients;
} twiddles;

/* `element` says which one multiplies all of a register, or is WHOLE_ROW. */
typedef struct {
    vector factors, quotients;
    int element;
} multiplier;

INLINE multiplier row(const twiddles *w) {
    return (multiplier){w->factors, w->quotients, WHOLE_ROW};
}

INLINE multiplier element(multiplier w, size_t i) {
    return (multiplier){w.factors, w.quotients, (int)i};
}

/* In assembly, because GCC would broadcast each element into a register of its own, and spill.
 * Volatile keeps the products in their order, a layer at a time. */
#define BARRETT(source, part)                                                                      \
    __asm__ volatile(                                                                              \
        "sqrdmulh %[t]." ARRANGEMENT ", %[x]." ARRANGEMENT ", %[quotients]." part "\n\t"           \
        "mul %[out]." ARRANGEMENT ", %[x]." ARRANGEMENT ", %[factors]." part "\n\t"                \
        "mls %[out]." ARRANGEMENT ", %[t]." ARRANGEMENT ", %[q]." ARRANGEMENT                      \
        : [out] "=&w"(product), [t] "=&w"(estimate)                                                \
        : [x] "w"(x), [factors] source(w.factors), [quotients] source(w.quotients), [q] "w"(q))
#define BARRETT_CASE(i)                                                                            \
    case i:                                                                                        \
        BARRETT(ELEMENT_SOURCE, ELEMENT "[" #i "]");                                               \
        break

/* x * w mod q, of magnitude at most q / 2 + e |x| q / 2^(b-1), where e <= 1 / 2 is the quotient's
 * rounding error. */
INLINE vector times(vector x, multiplier w, vector q) {
    vector estimate, product;
    switch (w.element) {
        BARRETT_CASE(0);
        BARRETT_CASE(1);
        BARRETT_CASE(2);
        BARRETT_CASE(3);
#if ELEMENTS == 8
        BARRETT_CASE(4);
        BARRETT_CASE(5);
        BARRETT_CASE(6);
        BARRETT_CASE(7);
#endif
    default:
        BARRETT("w", ARRANGEMENT);
    }
    return product;
}

/* The partners of butterfly i, where they are two registers apart and where they are neighbours. */
#define FAR(x, i) &(x)[first_register(i, 2)], &(x)[first_register(i, 2) + 2]
#define NEAR(x, i) &(x)[2 * (i)], &(x)[2 * (i) + 1]

/* x gets the even elements of both, in turn, and y the odd ones. Each is its own inverse. In
 * assembly, because Clang would spend a copy and an insertion on one instruction's work. */
#define DEFINE_TRANSPOSE(bits, as)                                                                 \
    INLINE void transpose_##bits(vector *x, vector *y) {                                           \
        const vector a = *x, b = *y;                                                               \
        __asm__("trn1 %0." as ", %1." as ", %2." as : "=w"(*x) : "w"(a), "w"(b));                  \
        __asm__("trn2 %0." as ", %1." as ", %2." as : "=w"(*y) : "w"(a), "w"(b));                  \
    }
DEFINE_TRANSPOSE(16, "8h")
DEFINE_TRANSPOSE(32, "4s")
DEFINE_TRANSPOSE(64, "2d")

INLINE void forward_butterfly(vector *low, vector *high, multiplier w, vector q) {
    const vector t = times(*high, w, q);
    *high = *low - t;
    *low += t;
}

INLINE void inverse_butterfly(vector *low, vector *high, multiplier w, vector q) {
    const vector difference = *low - *high;
    *low += *high;
    *high = times(difference, w, q);
}

#endif
