/* Keccak on one to four states. One state fits in the general registers, and two in the halves of
 * 25 vector registers. keccak.c has the prototypes; x1 always points to the round constants. */
#include "backend.h"
#include "backend/assembly.inc"

#define ROW_BYTES (8 * KECCAK_LANES)

/* The frame. A scalar round needs every general register, so its pointers wait here. */
#define PARKED 0
#define CONSTANTS 16 /* the next one, and their end */
#define STATE 32     /* and the return address */
#define SAVED_GENERAL 48
#define PAIR 128
#define PAIR_CONSTANT 136
#define SAVED_VECTOR 144
#define ROTATE_BY_8 208
#define ROTATE_BY_56 224
#define FRAME_BYTES 240

#include "round_hybrid.inc"
#include "round_scalar.inc"
#include "round_vector.inc"

.macro save first, second, at
    stp \first, \second, [sp, #\at]
    .cfi_rel_offset \first, \at
    .cfi_rel_offset \second, \at + 8
.endm

.macro restore first, second, at
    ldp \first, \second, [sp, #\at]
.endm

.macro general_registers action
    \action x19, x20, SAVED_GENERAL
    \action x21, x22, (SAVED_GENERAL + 16)
    \action x23, x24, (SAVED_GENERAL + 32)
    \action x25, x26, (SAVED_GENERAL + 48)
    \action x27, x28, (SAVED_GENERAL + 64)
.endm

.macro vector_registers action
    \action d8, d9, SAVED_VECTOR
    \action d10, d11, (SAVED_VECTOR + 16)
    \action d12, d13, (SAVED_VECTOR + 32)
    \action d14, d15, (SAVED_VECTOR + 48)
.endm

#define WORDS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24

.macro move_pair action, base
.irp i, WORDS
    \action q\i, [\base, #\i * ROW_BYTES]
.endr
.endm

.macro move_word low, high, i
    \low d\i, [x0, #\i * ROW_BYTES]
    \high {v\i\().d}[1], [x3], x4
.endm

/* Any two lanes, at x0 and x2. */
.macro move_lanes low, high
    mov x3, x2
    mov x4, #ROW_BYTES
.irp i, WORDS
    move_word \low, \high, \i
.endr
.endm

.macro begin name
function \name
    sub sp, sp, #FRAME_BYTES
    .cfi_def_cfa_offset FRAME_BYTES
.endm

.macro finish name
    add sp, sp, #FRAME_BYTES
    .cfi_def_cfa_offset 0
    ret
end_function \name
.endm

/* For the state at x0. */
.macro begin_scalar
    stp x0, x30, [sp, #STATE]
    .cfi_rel_offset x30, STATE + 8
    general_registers save
    add x3, x1, #8 * 24
    stp x1, x3, [sp, #CONSTANTS]
.endm

/* Leaves the constant in x1, and the next one's address and the end in x0 and x30. */
.macro scalar_iota
    ldp x0, x30, [sp, #CONSTANTS]
    ldr x1, [x0], #8
    str x0, [sp, #CONSTANTS]
    iota_from_x1
.endm

/* For the pair at x2. Without SHA3, rounds rotate by whole bytes with tbl, which needs indices. */
.macro begin_vector
    vector_registers save
    move_pair ldr, x2
#ifndef __ARM_FEATURE_SHA3
    movz x3, #0x0007
    movk x3, #0x0201, lsl #16
    movk x3, #0x0403, lsl #32
    movk x3, #0x0605, lsl #48
    orr x4, x3, #0x0808080808080808
    stp x3, x4, [sp, #ROTATE_BY_8]
    ror x3, x3, #16
    ror x4, x4, #16
    stp x3, x4, [sp, #ROTATE_BY_56]
#endif
.endm

.macro vector_rounds round
    mov x3, #24
1:
    \round
    subs x3, x3, #1
    b.ne 1b
.endm

.macro scalar_permutation name, load, store
begin \name
    begin_scalar
    \load
1:
    round_without_iota
    scalar_iota
    cmp x0, x30
    b.ne 1b

    ldp x0, x30, [sp, #STATE]
    \store
    general_registers restore
finish \name
.endm

#if SHA3_IN_EVERY_UNIT

begin keccak_permute_pair
    vector_registers save
    move_pair ldr, x0
    vector_rounds sha3_round
    move_pair str, x0
    vector_registers restore
finish keccak_permute_pair

#else

scalar_permutation keccak_permute_one, load_state, store_state
scalar_permutation keccak_permute_lane, load_lane, store_lane

#ifdef __ARM_FEATURE_SHA3
begin keccak_permute_two
    vector_registers save
    move_lanes ldr, ld1
    vector_rounds mixed_round
    move_lanes str, st1
    vector_registers restore
finish keccak_permute_two
#endif

begin keccak_permute_three
    str x2, [sp, #PAIR]
    begin_vector
    begin_scalar
    load_lane
1:
    round_of_three
    scalar_iota
    dup v30.2d, x1
    eor v0.16b, v0.16b, v30.16b
    cmp x0, x30
    b.ne 1b

    ldp x0, x30, [sp, #STATE]
    store_lane
    general_registers restore
    ldr x0, [sp, #PAIR]
    move_pair str, x0
    vector_registers restore
finish keccak_permute_three

/* Lanes 0 and 1 pass through the general registers in turn, each beside twelve rounds of lanes 2
 * and 3. */
begin keccak_permute_four
    add x2, x0, #16
    stp x2, x1, [sp, #PAIR]
    begin_vector
    begin_scalar
1:
    load_lane
2:
    round_of_four
    ldr x0, [sp, #PAIR_CONSTANT]
    ld1r {v30.2d}, [x0], #8
    str x0, [sp, #PAIR_CONSTANT]
    eor v0.16b, v0.16b, v30.16b
    scalar_iota
    cmp x0, x30
    b.ne 2b

    sub x1, x30, #8 * 24
    str x1, [sp, #CONSTANTS]
    ldr x0, [sp, #STATE]
    store_lane
    add x0, x0, #8
    str x0, [sp, #STATE]
    ldr x1, [sp, #PAIR]
    cmp x0, x1
    b.ne 1b

    move_pair str, x0
    ldr x30, [sp, #STATE + 8]
    general_registers restore
    vector_registers restore
finish keccak_permute_four

#endif
