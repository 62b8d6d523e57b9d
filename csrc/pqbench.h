/* The only exported ABI. Python gives cffi the text between the two "cdef" markers. */
#ifndef PQBENCH_H
#define PQBENCH_H

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)
/* cdef begin */

/* ---- ML-KEM: one library for each variant and parameter set (-DMLKEM_K=2, 3 or 4). ----
 *
 * Argument orders follow the pq-crystals convention, so one harness times our code and anyone's.
 * A polynomial is 256 int16_t, aligned to 64 bytes; a vector is k of them, a matrix k * k by rows.
 * Byte strings need no alignment. mlkem/kernels.h states the coefficient ranges and orders. */

void pqb_mlkem_ntt(int16_t *poly);
void pqb_mlkem_invntt(int16_t *poly);
void pqb_mlkem_basemul(int16_t *product, const int16_t *vector_a, const int16_t *vector_b);
void pqb_mlkem_frommsg(int16_t *poly, const uint8_t *message);
void pqb_mlkem_tomsg(uint8_t *message, const int16_t *poly);
void pqb_mlkem_poly_compress(uint8_t *bytes, const int16_t *poly);
void pqb_mlkem_poly_decompress(int16_t *poly, const uint8_t *bytes);
void pqb_mlkem_polyvec_compress(uint8_t *bytes, const int16_t *vector);
void pqb_mlkem_polyvec_decompress(int16_t *vector, const uint8_t *bytes);
void pqb_mlkem_gen_a(int16_t *matrix, const uint8_t *rho, int transposed);
void pqb_mlkem_noise(int16_t *poly, const uint8_t *seed, uint8_t nonce);
void pqb_mlkem_noise_eta2(int16_t *poly, const uint8_t *seed, uint8_t nonce);
/* y, e1 and e2 of one encryption: 2k + 1 polynomials, with nonces from 0. */
void pqb_mlkem_noise_batch(int16_t *polys, const uint8_t *seed);
/* s and e of one key generation: 2k polynomials, with nonces from 0. */
void pqb_mlkem_noise_keygen(int16_t *polys, const uint8_t *seed);
/* One Keccak-f[1600] permutation, as the variant runs it for a hash on its own. */
void pqb_mlkem_keccak(uint64_t *state);
/* One permutation of all the variant's lanes: word i of lane j is at rows[i * lanes + j]. */
void pqb_mlkem_keccak_batch(uint64_t *rows);

void pqb_mlkem_indcpa_keygen(uint8_t *ek, uint8_t *dk_pke, const uint8_t *d);
void pqb_mlkem_indcpa_enc(uint8_t *c, const uint8_t *m, const uint8_t *ek, const uint8_t *r);
void pqb_mlkem_indcpa_dec(uint8_t *m, const uint8_t *c, const uint8_t *dk_pke);

/* These return 0, or -1 where a _checked call refuses the key (FIPS 203, 7.2 and 7.3). */
int pqb_mlkem_keygen(uint8_t *ek, uint8_t *dk, const uint8_t *d_and_z);
int pqb_mlkem_encaps(uint8_t *c, uint8_t *secret, const uint8_t *ek, const uint8_t *m);
int pqb_mlkem_decaps(uint8_t *secret, const uint8_t *c, const uint8_t *dk);
int pqb_mlkem_encaps_checked(uint8_t *c, uint8_t *secret, const uint8_t *ek, const uint8_t *m);
int pqb_mlkem_decaps_checked(uint8_t *secret, const uint8_t *c, const uint8_t *dk);

/* Prepared keys hold the matrix, the decoded vectors and H(ek), made once for many calls. One is
 * aligned to 64 bytes, holds no pointers, and is private to its library. Preparing makes the key's
 * check: after -1 the result must not be used. The other two calls return 0. */
size_t pqb_mlkem_encaps_key_size(void);
size_t pqb_mlkem_decaps_key_size(void);
int pqb_mlkem_prepare_encaps(void *prepared, const uint8_t *ek);
int pqb_mlkem_prepare_decaps(void *prepared, const uint8_t *dk);
int pqb_mlkem_encaps_prepared(uint8_t *c, uint8_t *secret, const void *prepared, const uint8_t *m);
int pqb_mlkem_decaps_prepared(uint8_t *secret, const uint8_t *c, const void *prepared);

/* ---- ML-DSA, likewise (-DMLDSA_K=4, 6 or 8). A polynomial is 256 int32_t; a vector is l of them,
 * the matrix k * l by rows. mldsa/kernels.h states the ranges. ---- */

void pqb_mldsa_ntt(int32_t *poly);
void pqb_mldsa_invntt(int32_t *poly);
void pqb_mldsa_pointwise(int32_t *product, const int32_t *vector_a, const int32_t *vector_b);
void pqb_mldsa_power2round(int32_t *r1, int32_t *r0, const int32_t *r);
void pqb_mldsa_decompose(int32_t *r1, int32_t *r0, const int32_t *r);
unsigned pqb_mldsa_make_hint(int32_t *h, const int32_t *r0, const int32_t *r1);
void pqb_mldsa_use_hint(int32_t *r1, const int32_t *r, const int32_t *h);
void pqb_mldsa_pack_z(uint8_t *bytes, const int32_t *z);
void pqb_mldsa_unpack_z(int32_t *z, const uint8_t *bytes);
void pqb_mldsa_pack_w1(uint8_t *bytes, const int32_t *w1);
void pqb_mldsa_expand_a(int32_t *matrix, const uint8_t *rho);
/* s1, then s2: l + k polynomials. */
void pqb_mldsa_expand_s(int32_t *polys, const uint8_t *seed);
void pqb_mldsa_expand_mask(int32_t *vector, const uint8_t *seed, uint16_t attempt);
void pqb_mldsa_challenge(int32_t *c, const uint8_t *c_tilde);
void pqb_mldsa_keccak(uint64_t *state);
void pqb_mldsa_keccak_batch(uint64_t *rows);

/* These return 0, or -1 for a context over 255 bytes, or a signature that is not valid. An `rnd` of
 * 32 zero bytes gives the deterministic signature. */
int pqb_mldsa_keygen(uint8_t *pk, uint8_t *sk, const uint8_t *xi);
int pqb_mldsa_sign(uint8_t *signature, size_t *signature_length, const uint8_t *m, size_t m_length,
                   const uint8_t *ctx, size_t ctx_length, const uint8_t *sk, const uint8_t *rnd);
int pqb_mldsa_verify(const uint8_t *signature, size_t signature_length, const uint8_t *m,
                     size_t m_length, const uint8_t *ctx, size_t ctx_length, const uint8_t *pk);
/* The same with a prepared key, which has the matrix, the transforms and the hash of the key. It
 * takes the given size, is aligned to 64 bytes, holds no pointers, and suits only the library that
 * made it. Any bytes are a key, so preparing returns 0. */
size_t pqb_mldsa_sign_key_size(void);
size_t pqb_mldsa_verify_key_size(void);
int pqb_mldsa_prepare_sign(void *prepared, const uint8_t *sk);
int pqb_mldsa_prepare_verify(void *prepared, const uint8_t *pk);
int pqb_mldsa_sign_prepared(uint8_t *signature, size_t *signature_length, const uint8_t *m,
                            size_t m_length, const uint8_t *ctx, size_t ctx_length,
                            const void *prepared, const uint8_t *rnd);
int pqb_mldsa_verify_prepared(const uint8_t *signature, size_t signature_length, const uint8_t *m,
                              size_t m_length, const uint8_t *ctx, size_t ctx_length,
                              const void *prepared);
/* FIPS 204's internal functions, which NIST's test vectors call. They are not timed. */
int pqb_mldsa_sign_internal(uint8_t *signature, const uint8_t *m, size_t m_length,
                            const uint8_t *sk, const uint8_t *rnd);
int pqb_mldsa_verify_internal(const uint8_t *signature, size_t signature_length, const uint8_t *m,
                              size_t m_length, const uint8_t *pk);

/* ---- The harness: one library, built once, that times functions of any other. ---- */

/* On x86 only: the CPU's name, and the instruction sets that both it and the system support,
 * space-separated. */
void pqb_cpu_name(char *name, size_t size);
void pqb_cpu_features(char *features, size_t size);
/* On x86 only: its maker, family, model and stepping, space-separated. */
void pqb_cpu_identity(char *identity, size_t size);

/* Switches the timer to the core's cycle counter. Returns 0, or an errno if it cannot be read.
 * `pmu` is the perf type of this core's PMU, or 0 to leave the choice to the kernel. */
int pqb_timer_use_cycles(uint32_t pmu);
void pqb_timer_use_ticks(void);
/* Whether the kernel has taken the cycle counter away, after which the timer stands still. */
int pqb_timer_lost_cycles(void);
uint64_t pqb_timer_read(void);
/* Times `count` spins; spin i has i % period iterations. A period of 1 gives the overhead. */
void pqb_timer_probe(uint64_t *elapsed, size_t count, size_t period);

/* The state of the core on one side of a visit's samples. */
typedef struct {
    uint64_t clock;     /* the time of a chain of 12,000 cycles; 0 where there is no such probe */
    uint64_t front_end; /* the time of 38,000 no-ops, which another thread on the core slows */
    int64_t wall_ns, thread_ns;
} pqb_probe;

void pqb_probe_before(pqb_probe *probe);
void pqb_probe_after(pqb_probe *probe);
/* The time of another chain of 12,000 cycles, to check the first. */
uint64_t pqb_probe_additions(void);

typedef struct {
    uintptr_t start;
    size_t size;
} pqb_span;

/* One function, and the calls to make to it. */
typedef struct pqb_cell {
    void (*function)(void);
    const uintptr_t *arguments; /* `slots` rows of `arity` words; calls rotate through the rows */
    size_t arity;
    size_t slots;
    /* In-place calls only, else slot_bytes is 0. Before each sample, the slots that it will work
     * in are filled from the next of the pristine inputs; `slots` must be at least the batch. */
    void *overwritten;
    const void *pristine;
    size_t pristine_slots;
    size_t slot_bytes;
    size_t stack_offset;
    /* Untimed, once a sample's inputs are ready: one call of `preceding`, unless it is NULL; then,
     * if there are any spans, they and the stack are flushed from every cache. */
    const struct pqb_cell *preceding;
    const pqb_span *spans;
    size_t span_count;
    /* For the planted control: rounds of a busy loop that each sample adds to its calls. */
    size_t delay;
} pqb_cell;

/* Warms up for `warm_up` timer units, then takes `count` samples of `batch` calls each, from
 * `first_slot` on. Returns the OR of the calls' results, which means nothing for void functions.
 * It probes the core into `before` and `after`, unless they are NULL. */
int pqb_sample(const pqb_cell *cell, size_t first_slot, size_t batch, uint64_t warm_up,
               uint64_t *elapsed, size_t count, pqb_probe *before, pqb_probe *after);
/* One untimed call. */
int pqb_call(void (*function)(void), const uintptr_t *arguments, size_t arity);

/* Opens a perf event for this thread's user code: in the group of `leader`, or for -1 as the
 * leader of a new, disabled group. Returns its descriptor, or minus an errno. */
int pqb_counter_open(uint32_t type, uint64_t config, int leader);
/* pqb_sample, with a reading of the group after the warm-up and another at the end. Each has
 * `words` words: the number of events (0 if the read failed), the nanoseconds enabled and running,
 * and the counts. */
int pqb_count(const pqb_cell *cell, size_t first_slot, size_t batch, uint64_t warm_up,
              uint64_t *elapsed, size_t count, int leader, uint64_t *readings, size_t words);

/* Functions to time for comparison. The second reads a byte of each cache line. */
void pqb_nothing(void);
void pqb_read_lines(const volatile uint8_t *bytes, size_t size);

/* cdef end */
#pragma GCC visibility pop

#endif
