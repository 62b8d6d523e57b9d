/* What every function in assembly needs. Its own section lets the linker shuffle it. */

#ifdef __APPLE__

.macro function name
    .text
    .globl _\name
    .private_extern _\name
    .p2align 5
_\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
.endm

#else

.macro function name
    .section .text.\name, "ax", @progbits
    .globl \name
    .hidden \name
    .type \name, @function
    .p2align 5
\name:
    .cfi_startproc
.endm

.macro end_function name
    .cfi_endproc
    .size \name, . - \name
.endm

    .hidden keccak_round_constants
    .section .note.GNU-stack, "", @progbits

#endif
