/* Moving bytes and 16-bit words across a register. Each move is one instruction of VBMI or VBMI2,
 * and a few on Skylake, which has neither. */
#ifndef AVX512_BYTES_H
#define AVX512_BYTES_H

#include "registers.h"

#if defined(__AVX512VBMI__)

/* Byte i becomes byte indices[i] mod 64 of x. */
INLINE __m512i gather_bytes(__m512i x, __m512i indices) {
    return _mm512_permutexvar_epi8(indices, x);
}

/* Likewise from the 128 bytes of x and y. */
INLINE __m512i gather_bytes_of_two(__m512i x, __m512i y, __m512i indices) {
    return _mm512_permutex2var_epi8(x, indices, y);
}

/* gather_bytes, where each quarter's bytes lie within four dwords, of which its first byte is in
 * the first. */
INLINE __m512i spread_bytes(__m512i x, __m512i indices) {
    return gather_bytes(x, indices);
}

#else

/* The last step of a gather. `even` has the words that hold the even places' bytes, and `odd`
 * those for the odd places. */
INLINE __m512i pick_bytes(__m512i even, __m512i odd, __m512i indices) {
    const __m512i starts = _mm512_set4_epi32(0x0e0e0c0c, 0x0a0a0808, 0x06060404, 0x02020000);
    const __m512i within = starts | (indices & _mm512_set1_epi8(1));
    return _mm512_mask_shuffle_epi8(_mm512_shuffle_epi8(even, within), 0xaaaaaaaaaaaaaaaa, odd,
                                    within);
}

INLINE __m512i gather_bytes(__m512i x, __m512i indices) {
    return pick_bytes(_mm512_permutexvar_epi16(_mm512_srli_epi16(indices, 1), x),
                      _mm512_permutexvar_epi16(_mm512_srli_epi16(indices, 9), x), indices);
}

INLINE __m512i gather_bytes_of_two(__m512i x, __m512i y, __m512i indices) {
    return pick_bytes(_mm512_permutex2var_epi16(x, _mm512_srli_epi16(indices, 1), y),
                      _mm512_permutex2var_epi16(x, _mm512_srli_epi16(indices, 9), y), indices);
}

INLINE __m512i spread_bytes(__m512i x, __m512i indices) {
    const __m512i first =
        _mm512_shuffle_epi8(indices, _mm512_setzero_si512()) & _mm512_set1_epi8(60);
    const __m512i dwords =
        _mm512_add_epi32(_mm512_srli_epi32(first, 2), _mm512_set4_epi32(3, 2, 1, 0));
    return _mm512_shuffle_epi8(_mm512_permutexvar_epi32(dwords, x),
                               _mm512_sub_epi8(indices, first));
}

#endif

/* Appends the words that `good` marks among the first `length`, which is 16 or 32, and returns the
 * new count. What lies past it is scratch. The words are compressed into a register, and merging:
 * Zen 4 is slow at both other forms. */
INLINE size_t append_marked(int16_t *accepted, size_t count, __m512i words, uint32_t good,
                            size_t length) {
#if defined(__AVX512VBMI2__)
    const __m512i kept = opaque(_mm512_mask_compress_epi16(words, good, words));
    if (length == 32)
        _mm512_storeu_si512(accepted + count, kept);
    else
        _mm256_storeu_si256((__m256i *)(accepted + count), _mm512_castsi512_si256(kept));
    return count + (size_t)__builtin_popcount(good);
#else
    const __m256i halves[2] = {_mm512_castsi512_si256(words), _mm512_extracti64x4_epi64(words, 1)};
    UNROLL for (size_t i = 0; i < length / 16; i++) {
        const __mmask16 marked = (__mmask16)(good >> 16 * i);
        const __m512i wide = _mm512_cvtepu16_epi32(halves[i]);
        const __m512i kept = _mm512_mask_compress_epi32(wide, marked, wide);
        _mm256_storeu_si256((__m256i *)(accepted + count), _mm512_cvtepi32_epi16(kept));
        count += (size_t)__builtin_popcount(marked);
    }
    return count;
#endif
}

#endif
