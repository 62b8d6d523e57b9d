/* What every function in assembly needs. Its own section lets the linker shuffle it. */

#ifdef __APPLE__

/* Mach-O has no such sections, and puts an underscore before each name of C. */
#define keccak_round_constants _keccak_round_constants
#define READ_ONLY_DATA(name) .const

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

#define READ_ONLY_DATA(name) .section .rodata.name, "a"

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
