/* Products with the challenge, on sixteen coefficients to a word. */
#include "mldsa/kernels.h"

typedef uint64_t chunk;

static inline void add_bytes(poly *restrict f, const uint8_t *bytes, size_t count, int32_t x) {
    for (size_t i = 0; i < MLDSA_N; i++) {
        int32_t sum = x;
        for (size_t j = 0; j < count; j++)
            sum += bytes[MLDSA_N * j + i];
        f->coeffs[i] += sum;
    }
}

#include "mldsa/sparse.h"
