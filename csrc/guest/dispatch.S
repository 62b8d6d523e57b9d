/* Counts a run of a block and enters its copy. The flags are left alone. Registers are kept below
 * sp, which is free: Arm's Linux ABI has no red zone, and the guest handles no signals. */
#include "guest.h"

.macro keep value, name
    adrp x17, \name
    str \value, [x17, :lo12:\name]
.endm

/* All that a C function may change, but for x14 to x17. */
.macro each_pair move
    \move x0, x1, [sp]
    \move x2, x3, [sp, 16]
    \move x4, x5, [sp, 32]
    \move x6, x7, [sp, 48]
    \move x8, x9, [sp, 64]
    \move x10, x11, [sp, 80]
    \move x12, x13, [sp, 96]
    \move x18, x30, [sp, 112]
.endm

    .text
    .globl counted_call, dispatch
    .hidden counted_call, dispatch
counted_call:
    keep x30, return_address
    mov x16, sp
    keep x16, entry_stack
    keep x16, lowest_stack
    adrp x16, counted_function
    ldr x16, [x16, :lo12:counted_function]
dispatch:
    stp x14, x15, [sp, -32]
    adrp x14, lowest_stack
    ldr x15, [x14, :lo12:lowest_stack]
    sub x17, sp, x15
    and x17, x17, x17, asr 63
    add x15, x15, x17 /* the lower of the two */
    str x15, [x14, :lo12:lowest_stack]

    adrp x17, table
    add x17, x17, :lo12:table
    ubfx x15, x16, 2, TABLE_BITS
    add x17, x17, x15, lsl 5
    ldr x15, [x17]
    eor x15, x15, x16
    cbnz x15, 2f
1:  ldp x16, x15, [x17, 8]
    add x15, x15, 1
    str x15, [x17, 16]
    ldp x14, x15, [sp, -32]
    br x16

2:  sub sp, sp, 176
    each_pair stp
    mrs x15, nzcv
    str x15, [sp, 128]
    mov x0, x16
    bl find_block
    mov x17, x0
    ldr x15, [sp, 128]
    msr nzcv, x15
    each_pair ldp
    add sp, sp, 176
    b 1b

    .section .note.GNU-stack, "", %progbits
