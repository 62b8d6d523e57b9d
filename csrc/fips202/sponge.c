#include "fips202/sponge.h"

#include "wipe.h"

static inline size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* A whole word is written even for one byte, since a narrower store would stall the next load. */
static inline void xor_byte(uint64_t *words, size_t position, uint8_t byte) {
    words[position / 8] ^= (uint64_t)byte << (position % 8 * 8);
}

static inline void xor_bytes(uint64_t *words, size_t position, const uint8_t *in, size_t length) {
    for (; length > 0 && position % 8 != 0; length--)
        xor_byte(words, position++, *in++);
    words += position / 8;
    for (size_t i = 0; i < length / 8; i++)
        words[i] ^= read_word(in + 8 * i);
    for (size_t i = length / 8 * 8; i < length; i++)
        xor_byte(words, i, in[i]);
}

void sponge_start(sponge *hash, sponge_kind kind) {
    *hash = (sponge){.kind = kind};
}

void sponge_absorb(sponge *hash, const uint8_t *in, size_t length) {
    while (length > 0) {
        const size_t step = smaller(length, hash->kind.rate - hash->position);
        xor_bytes(hash->words, hash->position, in, step);
        in += step;
        length -= step;
        hash->position += step;
        if (hash->position == hash->kind.rate) {
            keccak_permute(hash->words);
            hash->position = 0;
        }
    }
}

void sponge_finish(sponge *hash) {
    xor_byte(hash->words, hash->position, hash->kind.suffix);
    xor_byte(hash->words, hash->kind.rate - 1u, 0x80);
    hash->position = hash->kind.rate;
}

void sponge_squeeze(sponge *hash, uint8_t *out, size_t length) {
    while (length > 0) {
        if (hash->position == hash->kind.rate) {
            keccak_permute(hash->words);
            hash->position = 0;
        }
        const size_t step = smaller(length, hash->kind.rate - hash->position);
        memcpy(out, (const uint8_t *)hash->words + hash->position, step);
        out += step;
        length -= step;
        hash->position += step;
    }
}

void sponge_hash(sponge_kind kind, uint8_t *out, size_t out_length, const uint8_t *in,
                 size_t in_length) {
    sponge hash;
    sponge_start(&hash, kind);
    sponge_absorb(&hash, in, in_length);
    sponge_finish(&hash);
    sponge_squeeze(&hash, out, out_length);
    WIPE(hash);
}
