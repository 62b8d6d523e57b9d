/* The samplers against Algorithms 29 to 31, on blocks with few and many rejections. */
#include "mldsa/sampling.h"
#include "support.h"

#define TRIALS 4000

static void test_uniform(void) {
    keccak_block *block = new_aligned(sizeof *block);
    poly *f = new_polys(1), expected;
    for (int trial = 0; trial < TRIALS; trial++) {
        const size_t start = trial % 2 ? random_below(MLDSA_N) : MLDSA_N - 1 - random_below(64);
        const uint32_t rarity = 1u << random_below(8);
        size_t count = start;
        expected = *f;
        memset(block->bytes, 0, SHAKE128_RATE);
        for (int i = 0; i < SHAKE128_RATE / 3; i++) {
            const int good[] = {0, Q - 1, (int)random_below(Q)}, bad[] = {Q, 0x7fffff, Q + 9};
            const int z = (random_below(rarity) ? good : bad)[random_below(3)];
            write_field(block->bytes, i, 24, z | (int)random_below(2) << 23);
            if (z < Q && count < MLDSA_N)
                expected.coeffs[count++] = z;
        }
        CHECK(sample_uniform(f, start, block) == count);
        CHECK(memcmp(f, &expected, count * sizeof *f->coeffs) == 0);
        record_bytes((const uint8_t *)f->coeffs + 4 * start, 4 * (count - start));
    }
    print_record("sample_uniform");
}

static void test_bounded(void) {
    keccak_block *block = new_aligned(sizeof *block);
    int16_t *accepted = new_aligned(BOUNDED_CAPACITY * sizeof *accepted), expected[MLDSA_N];
    poly *f = new_polys(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        const size_t start = trial % 8 ? random_below(MLDSA_N) : MLDSA_N - 1;
        const uint32_t lowest = random_below(16), limit = lowest + 1 + random_below(16 - lowest);
        size_t count = start;
        for (size_t i = 0; i < MLDSA_N; i++)
            expected[i] = accepted[i] = (int16_t)-i;
        memset(block->bytes, 0, SHAKE256_RATE);
        for (int i = 0; i < 2 * SHAKE256_RATE; i++) {
            const int b = (int)(lowest + random_below(limit - lowest));
            write_field(block->bytes, i, 4, b);
            if (count < MLDSA_N && b < (MLDSA_ETA == 2 ? 15 : 9))
                expected[count++] = (int16_t)(MLDSA_ETA == 2 ? 2 - b % 5 : 4 - b);
        }
        const size_t got = sample_bounded(accepted, start, block);
        CHECK(count == MLDSA_N ? got >= count : got == count);
        poly_widen(f, accepted);
        for (size_t i = 0; i < count; i++)
            CHECK(f->coeffs[i] == expected[i]);
        record_bytes((const uint8_t *)accepted, count * sizeof *accepted);
    }
    print_record("sample_bounded");
}

/* Large bytes at the start make the sampler go on to later blocks, which no known seed does. */
static void test_in_ball(void) {
    poly *f = new_polys(1);
    for (int trial = 0; trial < 400; trial++) {
        uint8_t bytes[4 * SHAKE256_RATE];
        challenge_seed seed;
        for (size_t i = 0; i < C_TILDE_BYTES; i++)
            seed.c_tilde[i] = (uint8_t)random_below(256);
        sponge_hash(SHAKE256, bytes, sizeof bytes, seed.c_tilde, C_TILDE_BYTES);
        const uint32_t spread = 1u << trial % 9;
        for (size_t i = 8; i < sizeof seed.bytes; i++)
            bytes[i] = (uint8_t)(255 - random_below(spread));
        memcpy(seed.bytes, bytes, sizeof seed.bytes);

        const int sign = trial % 2 ? 1 : -1;
        poly expected = {0};
        for (int i = MLDSA_N - MLDSA_TAU, k = 0, next = 8; i < MLDSA_N; i++, k++, next++) {
            while (bytes[next] > i)
                next++;
            expected.coeffs[i] = expected.coeffs[bytes[next]];
            expected.coeffs[bytes[next]] = read_field(bytes, k, 1) ? -sign : sign;
        }
        challenge c;
        sample_in_ball(&c, &seed);
        challenge_to_poly(f, &c, sign);
        CHECK(memcmp(f, &expected, sizeof *f) == 0);
        record_mod_q(f, 1);
    }
    print_record("sample_in_ball");
}

void test_sampling(void) {
    test_uniform();
    test_bounded();
    test_in_ball();
}
