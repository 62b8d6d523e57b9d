/* Each packing against bit-by-bit coding: the ends of its range in every position, and anything. */
#include "support.h"

typedef struct {
    const char *name;
    int bits, values, top, sign, unpacked_scale;
    void (*pack)(uint8_t *, const poly *);
    void (*unpack)(poly *, const uint8_t *);
} codec;

static int some_field(int values) {
    const int choices[] = {0, values - 1, (int)random_below((uint32_t)values)};
    return choices[random_below(3)];
}

static void test_codec(const codec *c) {
    const size_t length = (size_t)PACKED_BYTES(c->bits);
    uint8_t *bytes = new_bytes(length), *expected = new_bytes(length);
    poly *f = new_polys(1);
    for (int trial = 0; trial < 300; trial++) {
        memset(expected, 0, length);
        for (int i = 0; i < MLDSA_N; i++) {
            const int field = some_field(c->values);
            write_field(expected, i, c->bits, field);
            f->coeffs[i] = c->top + c->sign * field;
        }
        c->pack(bytes, f);
        CHECK(memcmp(bytes, expected, length) == 0);
        record_bytes(bytes, length);
        /* A damaged key has fields that packing never writes. */
        bytes[random_below((uint32_t)length)] = 0xff;
        c->unpack(f, bytes);
        for (int i = 0; i < MLDSA_N; i++)
            CHECK(f->coeffs[i] == c->top + c->unpacked_scale * read_field(bytes, i, c->bits));
    }
    print_record(c->name);
}

void test_codecs(void) {
    const codec codecs[] = {
        {"eta", ETA_BITS, 2 * MLDSA_ETA + 1, MLDSA_ETA, -1, -1, poly_pack_eta, poly_unpack_eta},
        {"t1", T1_BITS, 1 << T1_BITS, 0, 1, 1 << MLDSA_D, poly_pack_t1, poly_unpack_t1},
        {"t0", MLDSA_D, 1 << MLDSA_D, 1 << (MLDSA_D - 1), -1, -1, poly_pack_t0, poly_unpack_t0},
        {"z", Z_BITS, 2 * MLDSA_GAMMA1, MLDSA_GAMMA1, -1, -1, poly_pack_z, poly_unpack_z},
        {"w1", W1_BITS, HIGH_VALUES, 0, 1, 1, poly_pack_w1, poly_unpack_w1},
    };
    for (size_t i = 0; i < sizeof codecs / sizeof *codecs; i++)
        test_codec(&codecs[i]);
}
