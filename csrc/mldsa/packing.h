/* The packing kernels, from a back end's two general ones, which it defines before including this:
 *
 *   pack(bytes, f, bits, top, sign)    writes the fields top + sign * x;
 *   unpack(f, bytes, bits, top, scale) gives top + scale * field. */
#ifndef MLDSA_PACKING_H
#define MLDSA_PACKING_H

#include "mldsa/kernels.h"

#define T0_TOP (1 << (MLDSA_D - 1))

void poly_pack_eta(uint8_t bytes[PACKED_BYTES(ETA_BITS)], const poly *s) {
    ASSERT_BELOW(s, 1, MLDSA_ETA + 1);
    pack(bytes, s, ETA_BITS, MLDSA_ETA, -1);
}

void poly_pack_t1(uint8_t bytes[PACKED_BYTES(T1_BITS)], const poly *t1) {
    ASSERT_RANGE(t1, 1, 0, 1 << T1_BITS);
    pack(bytes, t1, T1_BITS, 0, 1);
}

void poly_pack_t0(uint8_t bytes[PACKED_BYTES(MLDSA_D)], const poly *t0) {
    ASSERT_RANGE(t0, 1, 1 - T0_TOP, T0_TOP + 1);
    pack(bytes, t0, MLDSA_D, T0_TOP, -1);
}

void poly_pack_z(uint8_t bytes[PACKED_BYTES(Z_BITS)], const poly *z) {
    ASSERT_RANGE(z, 1, 1 - MLDSA_GAMMA1, MLDSA_GAMMA1 + 1);
    pack(bytes, z, Z_BITS, MLDSA_GAMMA1, -1);
}

void poly_pack_w1(uint8_t bytes[PACKED_BYTES(W1_BITS)], const poly *w1) {
    ASSERT_RANGE(w1, 1, 0, HIGH_VALUES);
    pack(bytes, w1, W1_BITS, 0, 1);
}

void poly_unpack_eta(poly *s, const uint8_t bytes[PACKED_BYTES(ETA_BITS)]) {
    unpack(s, bytes, ETA_BITS, MLDSA_ETA, -1);
}

void poly_unpack_t1(poly *t1, const uint8_t bytes[PACKED_BYTES(T1_BITS)]) {
    unpack(t1, bytes, T1_BITS, 0, 1 << MLDSA_D);
}

void poly_unpack_t0(poly *t0, const uint8_t bytes[PACKED_BYTES(MLDSA_D)]) {
    unpack(t0, bytes, MLDSA_D, T0_TOP, -1);
}

void poly_unpack_z(poly *z, const uint8_t bytes[PACKED_BYTES(Z_BITS)]) {
    unpack(z, bytes, Z_BITS, MLDSA_GAMMA1, -1);
}

void poly_unpack_w1(poly *w1, const uint8_t bytes[PACKED_BYTES(W1_BITS)]) {
    unpack(w1, bytes, W1_BITS, 0, 1);
}

#endif
