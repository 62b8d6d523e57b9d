/* Compile-time traits of the NEON back end. */
#ifndef BACKEND_H
#define BACKEND_H

/* Apple's cores run the SHA3 instructions in all four vector units, and Neoverse cores in one. */
#if defined(__ARM_FEATURE_SHA3) && (defined(__APPLE__) || defined(PQB_SHA3_IN_EVERY_UNIT))
#define SHA3_IN_EVERY_UNIT 1
#else
#define SHA3_IN_EVERY_UNIT 0
#endif

#if SHA3_IN_EVERY_UNIT
#define KECCAK_LANES 2
#define KECCAK_CHEAP_LANES 2
#define KECCAK_LANE_INDICES ((keccak_row){0, 1})
#else
/* Two in vector registers, and beside them two in general registers, one after the other. */
#define KECCAK_LANES 4
#define KECCAK_CHEAP_LANES 3
#define KECCAK_LANE_INDICES ((keccak_row){0, 1, 2, 3})
#endif

#ifndef __ASSEMBLER__
#include <stdint.h>

typedef uint64_t keccak_row __attribute__((vector_size(8 * KECCAK_LANES)));
#endif

#endif
