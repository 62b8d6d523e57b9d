/* What the C test programs share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef MLKEM_K
#include "mlkem/kernels.h"
#define Q MLKEM_Q
#else
#include "mldsa/kernels.h"
#define Q MLDSA_Q
#endif

#define CHECK(condition)                                                                           \
    ((condition)                                                                                   \
         ? (void)0                                                                                 \
         : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1)))

/* The same sequence in every run, so that two back ends see the same inputs. */
uint32_t random_below(uint32_t bound);

/* Blocks of exactly the size asked for, so that one byte too many meets ASan, or on Arm a guard
 * page. Byte strings are random, and but for Arm start at an odd address. All last until
 * release_all. */
uint8_t *new_bytes(size_t length);
void *new_aligned(size_t size);
poly *new_polys(size_t count);
void release_all(void);

#define KINDS 4
/* SHAKE128, SHAKE256, SHA3-256 and SHA3-512. */
sponge_kind kind_of(unsigned index);

int mod_q(int64_t x);

/* Field `index` of a string of d-bit fields, bit by bit. Writing only sets bits. */
int read_field(const uint8_t *bytes, int index, int d);
void write_field(uint8_t *bytes, int index, int d, int value);

/* The transcript: one line a name, with a digest of all that was recorded since the last line.
 * Back ends that agree print the same transcript. */
void record_bytes(const uint8_t *bytes, size_t length);
void record_mod_q(const poly *f, size_t count);
void print_record(const char *name);

void test_arithmetic(void);
void test_codecs(void);
void test_hashes(void);
void test_schedule(void);
void test_sampling(void);
void test_scheme(void);
/* For the test that the range assertions are really compiled in. */
void break_a_bound(void);

#endif
