/* keccak_permute_one(state, constants): one state, in general registers. */
#include "backend/assembly.inc"

/* The frame, below the saved registers. */
#define PARKED 0
#define CONSTANTS 16 /* the next one, and their end */
#define STATE 32
#include "round.inc"

.macro save first, second, at
    stp \first, \second, [sp, #\at]
    .cfi_rel_offset \first, \at
    .cfi_rel_offset \second, \at + 8
.endm

function keccak_permute_one
    sub sp, sp, #128
    .cfi_def_cfa_offset 128
    stp x0, x30, [sp, #STATE]
    .cfi_rel_offset x30, STATE + 8
    save x19, x20, 48
    save x21, x22, 64
    save x23, x24, 80
    save x25, x26, 96
    save x27, x28, 112
    add x2, x1, #8 * 24
    stp x1, x2, [sp, #CONSTANTS]
    load_state
1:
    round_without_iota
    ldp x0, x30, [sp, #CONSTANTS]
    ldr x1, [x0], #8
    str x0, [sp, #CONSTANTS]
    iota_from_x1
    cmp x0, x30
    b.ne 1b

    ldp x0, x30, [sp, #STATE]
    store_state
    ldp x19, x20, [sp, #48]
    ldp x21, x22, [sp, #64]
    ldp x23, x24, [sp, #80]
    ldp x25, x26, [sp, #96]
    ldp x27, x28, [sp, #112]
    add sp, sp, #128
    .cfi_def_cfa_offset 0
    ret
end_function keccak_permute_one
