/* Runs every kernel that may see a secret, on data made from the standard input. An emulator's log
 * of the blocks executed must then be the same for all inputs of one length. With an argument, it
 * runs a rejection sampler too, whose path must depend on the input. */
#include <stdio.h>

#include "pqbench.h"

#ifdef MLKEM_K
#include "mlkem/kernels.h"
#else
#include "mldsa/kernels.h"
#endif

static uint8_t secret[4096], bytes[2048];
static poly f[16], g[16];

#ifdef MLKEM_K

/* The public seed is fixed. The secret vector, z, m and the second ciphertext vary. */
static void run_on_secrets(void) {
    static uint8_t ek[EK_BYTES], dk[DK_BYTES], c[CIPHERTEXT_BYTES];
    static poly prepared[32];
    pqb_mlkem_keygen(ek, dk, (const uint8_t[2 * SEED_BYTES]){0});
    pqb_mlkem_encaps(c, bytes, ek, secret);
    for (size_t i = 0; i < sizeof c; i++)
        c[i] ^= secret[i]; /* accepted if the input is all zeros, and else rejected */
    pqb_mlkem_decaps(bytes, c, dk);
    memcpy(dk, secret, VECTOR_BYTES);
    memcpy(dk + DK_BYTES - SEED_BYTES, secret, SEED_BYTES);
    pqb_mlkem_decaps(bytes, c, dk);
    pqb_mlkem_prepare_decaps(prepared, dk);
    pqb_mlkem_decaps_prepared(bytes, c, prepared);
    pqb_mlkem_prepare_encaps(prepared, ek);
    pqb_mlkem_encaps_prepared(c, bytes, prepared, secret);
    poly_frombytes(f, secret);
    poly_to_montgomery(f);
    poly_reduce(f);
    poly_tobytes(bytes, f);
}

static void sample_publicly(void) {
    for (size_t i = 0; i < 32; i++)
        pqb_mlkem_gen_a(g->coeffs, secret + i, 0);
}

#else

static volatile unsigned result;
static rotations table;
static challenge c;

static void run_on_secrets(void) {
    poly_unpack_eta(&f[0], secret);
    poly_unpack_t0(&f[1], secret);
    poly_unpack_z(&f[2], secret);
    poly_pack_eta(bytes, &f[0]);
    poly_rotations(&table, &f[0], -1);
    poly_add_product(&g[0], &c, &table);
    poly_pack_t0(bytes, &f[1]);
    poly_pack_z(bytes, &f[2]);
    result = poly_exceeds(&f[2], MLDSA_GAMMA1 / 2);
    for (size_t i = 0; i < 3; i++)
        poly_ntt(&f[i]);
    poly_dot(g, f, f, MLDSA_L, 2);
    poly_dot(&g[1], f, &f[1], 1, 1);
    poly_invntt(&g[0]);
    poly_power2round(&f[0], &f[1], &g[0]);
    poly_pack_t1(bytes, &f[0]);
    poly_decompose(&f[2], &f[3], &g[0]);
    poly_pack_w1(bytes, &f[2]);
    poly_add(&f[3], &f[1]);
    poly_unpack_w1(&f[2], bytes);
    result = poly_make_hint(&g[0], &f[3], &f[2]);
    pqb_mldsa_expand_mask(g->coeffs, secret, 0);
}

static void sample_publicly(void) {
    pqb_mldsa_expand_s(g->coeffs, secret);
}

#endif

int main(int argc, char **argv) {
    (void)argv;
    if (fread(secret, sizeof secret, 1, stdin) != 1)
        return 2;
    run_on_secrets();
    if (argc > 1)
        sample_publicly();
    return 0;
}
