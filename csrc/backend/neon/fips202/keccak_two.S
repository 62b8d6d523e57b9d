/* keccak_permute_two(batch, constants): two states, one in each half of 25 registers. */
#include "backend.h"
#include "backend/assembly.inc"
#include "round_two.inc"

.macro save first, second, at
    stp \first, \second, [sp, #\at]
    .cfi_rel_offset \first, \at
    .cfi_rel_offset \second, \at + 8
.endm

.macro move_state four, one
    mov x2, x0
    \four {v0.2d, v1.2d, v2.2d, v3.2d}, [x2], #64
    \four {v4.2d, v5.2d, v6.2d, v7.2d}, [x2], #64
    \four {v8.2d, v9.2d, v10.2d, v11.2d}, [x2], #64
    \four {v12.2d, v13.2d, v14.2d, v15.2d}, [x2], #64
    \four {v16.2d, v17.2d, v18.2d, v19.2d}, [x2], #64
    \four {v20.2d, v21.2d, v22.2d, v23.2d}, [x2], #64
    \one q24, [x2]
.endm

function keccak_permute_two
    sub sp, sp, #64
    .cfi_def_cfa_offset 64
    save d8, d9, 0
    save d10, d11, 16
    save d12, d13, 32
    save d14, d15, 48
    move_state ld1, ldr
    mov x2, #24
1:
#if SHA3_IN_EVERY_UNIT
    sha3_round
#elif defined(__ARM_FEATURE_SHA3)
    mixed_round /* plain instructions keep the other units busy */
#else
    plain_round
#endif
    subs x2, x2, #1
    b.ne 1b

    move_state st1, str
    ldp d8, d9, [sp]
    ldp d10, d11, [sp, #16]
    ldp d12, d13, [sp, #32]
    ldp d14, d15, [sp, #48]
    add sp, sp, #64
    .cfi_def_cfa_offset 0
    ret
end_function keccak_permute_two
