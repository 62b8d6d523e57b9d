/* From random bytes to coefficients. */
#include "declassify.h"
#include "mldsa/simd.h"

#define UNIFORM_CANDIDATES (SHAKE128_RATE / 3)

/* Three and a half registers; the last half is junk. */
INLINE void read_candidates(__m512i z[4], const keccak_block *block) {
    const vector elements = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const __m512i triples = (__m512i)(elements * 0x030303 + 0x020100);
    split_block(z, block->bytes);
    UNROLL for (size_t i = 0; i < 4; i++) {
        z[i] = spread_bytes(z[i], triples) & _mm512_set1_epi32(0x7fffff);
    }
}

INLINE void store_first(int32_t *to, __m512i x, size_t length) {
    _mm512_mask_storeu_epi32(to, (__mmask16)_bzhi_u32(0xffff, (unsigned)length), x);
}

/* For a block with a rejection, or with an unusual amount of room. */
INLINE size_t append_with_care(poly *f, size_t count, const __m512i z[4]) {
    const __m512i q = _mm512_set1_epi32(MLDSA_Q);
    UNROLL for (size_t i = 0; i < 4; i++) {
        const __mmask16 good = _mm512_mask_cmplt_epi32_mask(i < 3 ? 0xffff : 0xff, z[i], q);
        const size_t room = MLDSA_N - count, found = (size_t)__builtin_popcount(good);
        const size_t taken = found < room ? found : room;
        /* Into a register, and merging: Zen 4 is slow at both other forms. */
        store_first(f->coeffs + count, opaque(_mm512_mask_compress_epi32(z[i], good, z[i])), taken);
        count += taken;
    }
    return count;
}

/* Only one candidate in a thousand is rejected, so nineteen blocks in twenty are kept whole, and
 * the last block of a polynomial has room for little more than two registers. */
size_t sample_uniform(poly *f, size_t count, const keccak_block *block) {
    __m512i z[4];
    read_candidates(z, block);
    __m512i largest = _mm512_max_epi32(_mm512_max_epi32(z[0], z[1]), z[2]);
    largest = _mm512_mask_max_epi32(largest, 0xff, largest, z[3]);
    if (__builtin_expect(_mm512_cmpge_epi32_mask(largest, _mm512_set1_epi32(MLDSA_Q)) != 0, 0))
        return append_with_care(f, count, z);

    int32_t *next = f->coeffs + count;
    const size_t room = MLDSA_N - count;
    if (room >= UNIFORM_CANDIDATES) {
        UNROLL for (size_t i = 0; i < 3; i++) {
            _mm512_storeu_si512(next + WIDTH * i, z[i]);
        }
        _mm256_storeu_si256((__m256i *)(next + 3 * WIDTH), _mm512_castsi512_si256(z[3]));
        return count + UNIFORM_CANDIDATES;
    }
    if (room < 2 * WIDTH || room > 3 * WIDTH)
        return append_with_care(f, count, z);
    _mm512_storeu_si512(next, z[0]);
    _mm512_storeu_si512(next + WIDTH, z[1]);
    store_first(next + 2 * WIDTH, z[2], room - 2 * WIDTH);
    return MLDSA_N;
}

/* The 32 half-bytes of 16 bytes, each in the upper byte of a 16-bit element. */
INLINE __m512i half_bytes(const uint8_t *bytes) {
    const __m512i wide = _mm512_cvtepu8_epi32(_mm_load_si128((const __m128i *)bytes));
    return (_mm512_slli_epi32(wide, 8) | _mm512_slli_epi32(wide, 20)) & _mm512_set1_epi16(0x0f00);
}

size_t sample_bounded(int16_t accepted[BOUNDED_CAPACITY], size_t count, const keccak_block *block) {
    enum { STEPS = (SHAKE256_RATE + 15) / 16 };
    /* CoeffFromHalfByte (Algorithm 15), looked up in a register. */
    const __m512i by_half_byte = _mm512_broadcast_i32x4(
        MLDSA_ETA == 2 ? _mm_setr_epi8(2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 2, 1, 0, -1, -2, 0)
                       : _mm_setr_epi8(4, 3, 2, 1, 0, -1, -2, -3, -4, 0, 0, 0, 0, 0, 0, 0));
    const __m512i limit = _mm512_set1_epi16((MLDSA_ETA == 2 ? 15 : 9) << 8);
    __m512i values[STEPS];
    uint32_t good[STEPS];
    UNROLL for (size_t i = 0; i < STEPS; i++) {
        const __m512i halves = half_bytes(block->bytes + 16 * i);
        values[i] = _mm512_srai_epi16(_mm512_shuffle_epi8(by_half_byte, halves), 8);
        good[i] = _mm512_mask_cmplt_epi16_mask(i < STEPS - 1 ? ~0u : 0xffffu, halves, limit);
    }
    DECLASSIFY(good, sizeof good);
    UNROLL for (size_t i = 0; i < STEPS; i++) {
        count = append_marked(accepted, count, values[i], good[i], 32);
    }
    return count;
}

void poly_widen(poly *f, const int16_t narrow[MLDSA_N]) {
    UNROLL for (size_t i = 0; i < REGISTERS; i++) {
        store(f, i, (vector)_mm512_cvtepi16_epi32(_mm256_load_si256((const __m256i *)narrow + i)));
    }
}
