/* Products with the challenge, on the primitives in a back end's mldsa/simd.h. */
#include "mldsa/simd.h"

typedef uint64_t chunk __attribute__((vector_size(REGISTER_BYTES)));

INLINE void add_bytes(poly *f, const uint8_t *bytes, size_t count, int32_t x) {
    const vector everywhere = splat(x);
    __asm__("" : "+r"(bytes)); /* widening from memory is cheaper than from parts of a register */
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        vector sum = load(f, i) + everywhere;
        UNROLL for (size_t j = 0; j < count; j++) {
            sum += widen_bytes(bytes + MLDSA_N * j + WIDTH * i);
        }
        store(f, i, sum);
    }
}

#include "mldsa/sparse.h"
