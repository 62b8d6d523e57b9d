/* From random bytes to coefficients. */
#include "compaction.h"
#include "declassify.h"
#include "mldsa/simd.h"

#define UNIFORM_CANDIDATES (SHAKE128_RATE / 3)

/* Eight, from number `first` on. */
INLINE vector candidates(const keccak_block *block, size_t first, vector low_23_bits) {
    /* The high half is loaded 4 bytes early, so that the last load ends with the block. */
    const __m256i triples = _mm256_setr_epi32(0x020100, 0x050403, 0x080706, 0x0b0a09, 0x060504,
                                              0x090807, 0x0c0b0a, 0x0f0e0d);
    const uint8_t *bytes = block->bytes + 3 * first;
    return (vector)_mm256_shuffle_epi8(load_halves(bytes, bytes + 8), triples) & low_23_bits;
}

/* For a block with a rejection, or with an unusual amount of room. */
__attribute__((noinline)) static size_t append_with_care(poly *f, size_t count,
                                                         const keccak_block *block) {
    const vector low_23_bits = splat(0x7fffff), top = splat(MLDSA_Q - 1);
    for (size_t first = 0; first < UNIFORM_CANDIDATES && count < MLDSA_N; first += WIDTH) {
        const vector z = candidates(block, first, low_23_bits);
        if (count + WIDTH <= MLDSA_N && sign_bits(top - z) == 0) {
            memcpy(f->coeffs + count, &z, sizeof z);
            count += WIDTH;
            continue;
        }
        for (size_t j = 0; j < WIDTH && count < MLDSA_N; j++) {
            f->coeffs[count] = z[j];
            count += z[j] < MLDSA_Q;
        }
    }
    return count;
}

/* Stores the first `length` candidates, and says whether all are good. The last of the registers
 * may overlap the one before. */
INLINE bool store_all(int32_t *to, const keccak_block *block, size_t length, size_t registers) {
    const vector low_23_bits = splat(0x7fffff);
    vector largest = {0};
    UNROLL for (size_t i = 0; i < registers; i++) {
        const size_t first = i < registers - 1 ? WIDTH * i : length - WIDTH;
        const vector z = candidates(block, first, low_23_bits);
        memcpy(to + first, &z, sizeof z);
        largest = i == 0 ? z : larger(largest, z);
    }
    return sign_bits(MLDSA_Q - 1 - largest) == 0;
}

/* Only one candidate in a thousand is rejected, so nineteen blocks in twenty are kept whole, and
 * the last block of a polynomial has room for little more than USUAL_REST. */
size_t sample_uniform(poly *f, size_t count, const keccak_block *block) {
    enum { USUAL_REST = MLDSA_N % UNIFORM_CANDIDATES };
    const size_t room = MLDSA_N - count;
    if (room >= UNIFORM_CANDIDATES) {
        if (store_all(f->coeffs + count, block, UNIFORM_CANDIDATES, UNIFORM_CANDIDATES / WIDTH))
            return count + UNIFORM_CANDIDATES;
    } else if (room >= USUAL_REST && room <= USUAL_REST + WIDTH) {
        if (store_all(f->coeffs + count, block, room, USUAL_REST / WIDTH + 1))
            return MLDSA_N;
    }
    return append_with_care(f, count, block);
}

/* The 16 half-bytes of 8 bytes, each in the upper byte of an element. */
INLINE __m256i half_bytes(const uint8_t *bytes) {
    const __m256i wide = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes));
    return (_mm256_slli_epi32(wide, 8) | _mm256_slli_epi32(wide, 20)) & _mm256_set1_epi16(0x0f00);
}

size_t sample_bounded(int16_t accepted[BOUNDED_CAPACITY], size_t count, const keccak_block *block) {
    enum { STEPS = SHAKE256_RATE / 8 };
    /* CoeffFromHalfByte (Algorithm 15), looked up in a register. */
    const __m256i by_half_byte = _mm256_broadcastsi128_si256(
        MLDSA_ETA == 2 ? _mm_setr_epi8(2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 0)
                       : _mm_setr_epi8(4, 3, 2, 1, 0, -1, -2, -3, -4, 0, 0, 0, 0, 0, 0, 0));
    const __m256i limit = _mm256_set1_epi16((MLDSA_ETA == 2 ? 15 : 9) << 8);
    __m256i values[STEPS];
    uint32_t good[STEPS];
    for (size_t i = 0; i < STEPS; i++) {
        const __m256i halves = half_bytes(block->bytes + 8 * i);
        const __m256i below = _mm256_cmpgt_epi16(limit, halves);
        values[i] = _mm256_srai_epi16(_mm256_shuffle_epi8(by_half_byte, halves), 8);
        good[i] = (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(below, below));
    }
    DECLASSIFY(good, sizeof good);
    for (size_t i = 0; i < STEPS; i++)
        count = append_kept(accepted, count, values[i], good[i]);
    return count;
}

void poly_widen(poly *f, const int16_t narrow[MLDSA_N]) {
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, (vector)_mm256_cvtepi16_epi32(load_half(narrow + WIDTH * i)));
    }
}
