/* Kernels of ML-KEM that give right answers. Each macro puts one leak into one of them. */
#include <stdint.h>
#include <string.h>

#define Q 3329

static volatile uint32_t q = Q, sink;
static const volatile int16_t halves[2] = {0, (Q + 1) / 2};

void leaky_frommsg(int16_t *poly, const uint8_t *message) {
    for (unsigned i = 0; i < 256; i++) {
        unsigned bit = message[i / 8] >> i % 8 & 1;
        __asm__("" : "+r"(bit));
        poly[i] = (int16_t)(bit * ((Q + 1) / 2));
#if defined(BRANCH)
        if (bit) /* BRANCH leaks here */
            sink = 1;
#elif defined(INDEX)
        poly[i] = halves[bit]; /* INDEX leaks here */
#endif
    }
#if defined(SLOW)
    for (unsigned i = 0; i < 256u * message[0]; i += 16)
        sink += i;
#elif defined(COMPARE)
    static const uint8_t zeros[32];
    int (*volatile compare)(const void *, const void *, size_t) = memcmp;
    sink = compare(message, zeros, 32); /* COMPARE leaks here */
#endif
}

void leaky_tomsg(uint8_t *message, const int16_t *poly) {
    memset(message, 0, 32);
    for (unsigned i = 0; i < 256; i++) {
        const uint32_t scaled = 2 * (uint32_t)poly[i] + Q / 2;
#if defined(DIVISION)
        const uint32_t rounded = scaled / q; /* DIVISION leaks here */
#else
        const uint32_t rounded = (uint32_t)(scaled * UINT64_C(1290168) >> 32);
#endif
        message[i / 8] |= (rounded & 1) << i % 8;
    }
#if defined(PUBLIC_DIVISION)
    sink = 1000000 / q;
#endif
}
