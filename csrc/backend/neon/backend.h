/* Compile-time traits of the NEON back end. */
#ifndef BACKEND_H
#define BACKEND_H

/* Apple's cores run the SHA3 instructions in all four vector units, and Neoverse cores in one. */
#if defined(__ARM_FEATURE_SHA3) && (defined(__APPLE__) || defined(PQB_SHA3_IN_EVERY_UNIT))
#define SHA3_IN_EVERY_UNIT 1
#else
#define SHA3_IN_EVERY_UNIT 0
#endif

#ifndef __ASSEMBLER__
#include <stdint.h>

#define KECCAK_LANES 2
#define KECCAK_CHEAP_LANES 2
#define KECCAK_LANE_INDICES ((keccak_row){0, 1})
typedef uint64_t keccak_row __attribute__((vector_size(16)));
#endif

#endif
