/* Keeps the accepted ones of sixteen 16-bit candidates. Which they are must be public. */
#ifndef AVX2_COMPACTION_H
#define AVX2_COMPACTION_H

#include "backend/compaction_table.h"
#include "registers.h"

/* The lowest byte of `good` marks those of the low half, and its highest byte those of the high
 * half. Returns the new count; what lies past it is scratch. */
INLINE size_t append_kept(int16_t *accepted, size_t count, __m256i values, uint32_t good) {
    const uint32_t low = good & 0xff, high = good >> 24;
    const __m256i kept =
        _mm256_shuffle_epi8(values, load_halves(compaction[low], compaction[high]));
    _mm_storeu_si128((__m128i *)(accepted + count), _mm256_castsi256_si128(kept));
    count += (size_t)__builtin_popcount(low);
    _mm_storeu_si128((__m128i *)(accepted + count), _mm256_extracti128_si256(kept, 1));
    return count + (size_t)__builtin_popcount(high);
}

#endif
